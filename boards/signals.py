from django.dispatch import Signal

# Sent after a write has committed, with `changes` (a list of mirror.items.Change), `settings_changed` and `awaited`.
committed = Signal()

# Sent once Redis has those changes, with `streams`, a set of stream ids.
mirrored = Signal()
