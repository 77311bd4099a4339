"""The private Postgres and Redis that live in the data directory."""
