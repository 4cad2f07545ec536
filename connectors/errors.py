class ConnectorError(Exception):
    """A source or the broker cannot be used. The message is one sentence with the cause and the mend."""
