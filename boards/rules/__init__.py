"""Pure functions: values, sort keys, keep rules, ranks and schedules. No Django, no Redis."""
