"""Fitting the files in `prior/` on tasks with known answers."""
