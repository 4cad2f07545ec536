"""The review queue in Redis, and the desk that moderators work at."""
