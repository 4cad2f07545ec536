"""The training corpora, each mapped onto the policy of what is flagged. Only training and benchmarks import this."""
