"""Reruns the papers' experiments."""
