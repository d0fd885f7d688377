"""What is likely before a task is seen: the costs of programs, and the weights that were fitted on other tasks."""
