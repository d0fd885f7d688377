"""Evolution inside the full method: expressions of the whole language, bred for what they explain of the outputs."""
