"""From standings and histories to files."""
