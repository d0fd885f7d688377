"""Grammatical evolution and its random baseline."""
