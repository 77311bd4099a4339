"""Jobs that load and undo imports."""
