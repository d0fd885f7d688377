"""The language: its values, primitives, programs and grammar."""
