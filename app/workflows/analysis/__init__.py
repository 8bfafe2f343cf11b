"""What is measured in the footage, whatever the user asks for. It is slow, and cached for each file."""
