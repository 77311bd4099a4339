"""The only code that knows Redis keys and scripts: apply, read, catch up, rebuild."""
