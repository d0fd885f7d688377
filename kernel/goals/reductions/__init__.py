"""Methods that turn a goal into others. Every file here is found by itself, and `--without` takes its name."""
