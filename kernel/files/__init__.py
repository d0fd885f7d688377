"""Tasks in, submissions out, and scores."""
