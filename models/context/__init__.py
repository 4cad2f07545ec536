"""The context models: a small gate that reads every post, and a transformer for those that it cannot settle."""
