"""Tasks, programs and runs, drawn for people: in the terminal, in a notebook and as a page."""
