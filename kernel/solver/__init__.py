"""One task in, guesses out."""
