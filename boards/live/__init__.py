"""Live tables: hints.py hears of changes, feeds.py reads each watched view once, consumer.py serves a socket."""
