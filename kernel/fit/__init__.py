"""Fitted steps: they learn the rest of a program from the training pairs."""
