"""Who may use the console, and for which games."""
