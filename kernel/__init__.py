"""A CPU solver for the Abstraction and Reasoning Corpus."""
