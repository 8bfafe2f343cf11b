"""The `cutaway` command: it parses arguments, calls a workflow, and prints the result."""
