"""The knobs of grammatical evolution."""

from dataclasses import dataclass


@dataclass(frozen=True)
class EvolutionSettings:
    population: int = 200
    mutation_rate: float = 0.9
    """The chance that an offspring mutates."""
    mutation_strength: float = 0.1
    """The share of its used codons that a mutation redraws."""
