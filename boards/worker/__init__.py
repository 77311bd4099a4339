"""The background worker. Any number may run at once: each duty takes a lock or can safely be repeated."""
