class UsageError(Exception):
    """The flags do not fit together. The message is one sentence with the cause and the mend."""
