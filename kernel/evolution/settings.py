"""The knobs of grammatical evolution."""

from dataclasses import dataclass


@dataclass(frozen=True)
class EvolutionSettings:
    """The defaults won the grid search in docs/results.md."""

    population: int = 50
    mutation_rate: float = 0.9
    """The chance that an offspring mutates."""
    mutation_strength: float = 0.3
    """The share of its used codons that a mutation redraws."""
