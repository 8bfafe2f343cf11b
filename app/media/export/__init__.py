"""Writing video: what to copy and what to encode, and the proxies."""
