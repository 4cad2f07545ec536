"""The web console and the HTTP API."""

DEFAULT_PORT = 8000
