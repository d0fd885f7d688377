"""The distinct values of expressions on all of a task's inputs at once: from recipes, and by enumeration."""
