"""Methods that look for a goal's programs, or for parts of them."""
