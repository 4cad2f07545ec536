"""Builds bundles. Nothing here is imported when serving."""
