"""Python's garbage collector, set for work that comes in batches."""

import gc

# More than one batch holds, so that the collector seldom walks objects that are about to go.
YOUNG_OBJECTS = 50_000


def calm_collector() -> None:
    """Call once the code is imported, which the collector then need not walk again and again."""
    gc.freeze()
    gc.set_threshold(YOUNG_OBJECTS)
