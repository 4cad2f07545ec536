"""The flags and wiring of each recipe of `upstander train`. What is slow to import is imported inside `train`."""
