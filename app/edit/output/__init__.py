"""The cut as writers and monitors need it: its pieces, captions and crops."""
