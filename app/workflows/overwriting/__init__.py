"""What an output may replace: an earlier project is kept, and a camera's own files are refused."""
