"""Fitters: they learn the rest of a program from the training pairs, out of the parts that a bank supplies."""
