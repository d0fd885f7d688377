"""What a search may do and spend."""

import pkgutil
from dataclasses import dataclass

from kernel.evolution.settings import EvolutionSettings
from kernel.goals import reductions

METHODS = ("full", "ge", "random")
_REDUCTIONS = [module.name for module in pkgutil.iter_modules(reductions.__path__)]
_FITTERS = ("enumeration", "families", "tables", "selection", "objects", "coats")
_EVOLUTION = ("evolution", "breeding", "residual", "cell-island", "object-island", "image-island")
_ALWAYS_OFF = ("flips", "ties")
"""Commands written for 0.1.0 may name these."""
PARTS = (*_REDUCTIONS, *_FITTERS, *_EVOLUTION, *_ALWAYS_OFF)
"""The parts of the full method that can be switched off. Without breeding, evolution draws random individuals."""

DEFAULT_SECONDS = 2.0


@dataclass(frozen=True)
class Settings:
    """The first budget reached ends the search; with neither, it gets `DEFAULT_SECONDS`."""

    method: str = "full"
    seconds: float | None = None
    """CPU seconds."""
    evaluations: int | None = None
    """Units of work. With this budget alone a search repeats exactly."""
    seed: int = 0
    without: tuple[str, ...] = ()
    evolution: EvolutionSettings = EvolutionSettings()
    confidence: float = 0.0
    """The full method does not stop early while a first guess has less confidence than this."""
    hints: tuple[str, ...] = ()
    """Texts for the full method to fill in, repair and build on."""
    guesses: int = 3
    """For each test input, at most."""
