"""Many searches in parallel: the time plan, the workers and the journal."""
