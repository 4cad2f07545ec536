"""The HTTP API: everything that the console does, and scoring and ingesting."""
