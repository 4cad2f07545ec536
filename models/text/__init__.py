"""Folding: from a post as written to plain tokens that remember where they came from."""
