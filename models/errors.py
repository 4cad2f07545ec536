class ModelError(Exception):
    """A bundle or a corpus cannot be used. The message is one sentence with the cause and the mend."""
