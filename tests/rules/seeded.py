from hypothesis import given, settings


def for_all(*strategies, **named):
    """`given`, with the same examples on every run."""
    quick = settings(max_examples=150, derandomize=True, deadline=None, database=None)
    return lambda test: quick(given(*strategies, **named)(test))
