"""What training any small model needs: the training loop, and measures of agreement."""
