"""The fast base models: linear heads over one shared pass of the text."""
