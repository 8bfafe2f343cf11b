"""What the use cases run on: worker processes, the cache, and fetching and importing the models."""
