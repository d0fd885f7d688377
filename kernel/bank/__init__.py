"""The distinct values of expressions, on all of a task's inputs at once."""
