"""The event feed, and its consumers: webhooks and Kafka."""
