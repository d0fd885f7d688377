"""When a search stops, with a ranking and a budget that stand still."""

from types import SimpleNamespace

import pytest

from kernel.solver.stopping import StopRule


class Held:
    """A ranking with one guess."""

    def __init__(self, score, confidence):
        self.shortest_exact, self.confidence, self.looks = score, confidence, 0

    def settled(self, enough):
        return self.shortest_exact <= enough

    def guesses(self):
        self.looks += 1
        return [[SimpleNamespace(confidence=self.confidence)]]


def rule(ranking, used, spent=1000, asked=0.0):
    return StopRule(ranking, SimpleNamespace(spent=spent, used_share=used), asked)


@pytest.mark.parametrize(
    ("score", "confidence", "used", "reason"),
    [
        (50, 0.99, 0.3, "seconds"),
        (50, 0.75, 0.3, None),
        (50, 0.75, 0.6, "seconds"),
        (25, 0.75, 0.3, "seconds"),
        (110, 0.75, 0.99, None),
        (25, 0.99, 0.0, None),
    ],
)
def test_a_better_answer_gets_a_smaller_share_of_the_seconds(score, confidence, used, reason):
    assert rule(Held(score, confidence), used).reason() == reason


def test_a_short_and_trusted_program_is_solved_whatever_the_budget():
    assert rule(Held(25, 0.98), used=0.0, spent=50_000).reason() == "solved"


def test_a_search_that_asks_for_confidence_uses_all_its_seconds():
    assert rule(Held(25, 0.85), used=0.99, spent=50_000, asked=0.9).reason() is None


def test_an_answer_in_doubt_is_not_ranked_again_at_every_step():
    ranking = Held(25, 0.1)
    stop = rule(ranking, used=0.2, spent=50_000)
    assert [stop.reason() for _ in range(5)] == [None] * 5
    assert ranking.looks == 1
