from django.dispatch import Signal

# Sent after a write has committed, with `changes` (a list of mirror.items.Change) and `settings_changed`.
committed = Signal()

# Sent once Redis has those changes, with `streams`, a set of stream ids.
mirrored = Signal()
