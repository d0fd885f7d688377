"""Goals, and the methods that work on them: fitters close a goal, and reductions turn it into others."""
