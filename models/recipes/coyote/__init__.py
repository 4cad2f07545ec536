"""Coyote feature selection, and a deep belief network tuned by a salp swarm."""
