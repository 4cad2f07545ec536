"""Sources of posts, and their way into Kafka."""
