"""An arena that notes which of some values it has ever held."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from kernel.dsl.arena import Arena
from kernel.dsl.store import stored


class WatchedArena(Arena):
    """Values are only forgotten when a `temporary` block ends, so it is enough to look then."""

    def __init__(self, digests: Iterable[int]) -> None:
        super().__init__()
        self._wanted, self.held = set(digests), set[int]()

    @contextmanager
    def temporary(self) -> Iterator[None]:
        with super().temporary():
            try:
                yield
            finally:
                self.look()

    def look(self) -> None:
        self.held |= {digest for digest in self._wanted if stored(self.words, digest)}
        self._wanted -= self.held
