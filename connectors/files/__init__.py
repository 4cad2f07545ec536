"""Reads the files that users bring, whatever their shape, as lists of posts."""
