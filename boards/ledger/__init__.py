"""Every write. Each runs inside `write.writing`, which locks the game, and reaches Redis by a signal after commit."""
