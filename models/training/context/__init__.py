"""Trains the cascade: two teachers label a wide pool of posts, and every served model learns from those labels."""
