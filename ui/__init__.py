"""The editor's window. Widgets read the session and report intent to it, and slow work runs in workers."""
