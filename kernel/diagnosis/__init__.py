"""Why the search does not find a given program."""
