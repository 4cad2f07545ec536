"""Indonesian: the hybrid networks, and the shipped bundle."""
