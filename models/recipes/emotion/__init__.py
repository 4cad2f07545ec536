"""Bullying and emotion models, stacked."""
