"""The processes that `up` runs."""
