"""Enumeration: the whole language, cheapest first, one expression for each value, at any later time."""

import numpy as np
from made_tasks import exemplar, made

from kernel.bank.enumeration import Allowance, Enumeration
from kernel.dsl.arena import Arena
from kernel.dsl.parser import parse_term
from kernel.dsl.store import DIGEST
from kernel.dsl.terms import VARIABLES, walk
from kernel.fit.problem import Definitions, Examples, Problem, backgrounds
from kernel.prior.parts import Part, Role
from kernel.prior.productions import productions


def started(allowance=None):
    examples = Examples.of(made(exemplar, pairs=2)[0])
    problem = Problem.of(Arena(), examples, Definitions(backgrounds(examples.inputs)[0]), lambda _: None)
    return Enumeration(Role.FEATURE, problem.bank(), allowance or Allowance()), problem.scope


def listed(enumeration, scope, applications):
    """Each new expression, with the digest of the value that it came with."""
    with scope.arena.temporary():
        found, _ = enumeration.advance(scope, applications, lambda _: None)
        digests = scope.arena.words[found.values + DIGEST].tolist()
        return [(found.term(at), digest) for at, digest in enumerate(digests)]


def test_each_expression_has_a_value_of_its_own_and_the_cheap_ones_come_first():
    enumeration, scope = started()
    terms, digests = zip(*listed(enumeration, scope, 20_000), strict=True)
    assert len(set(digests)) == len(digests) > 2000
    for term, digest in zip(terms[::20], digests[::20], strict=True):
        assert scope.arena.words[scope.value(term) + DIGEST] == digest
    bits = [productions().part_bits(Part(Role.FEATURE, term)) for term in terms]
    assert np.median(bits[:200]) + 3 < np.median(bits[-200:])


def test_it_reaches_loops_lists_and_computed_arguments():
    enumeration, scope = started()
    terms, digests = zip(*listed(enumeration, scope, 60_000), strict=True)
    assert {"for_each", "objects", "pick", "colour_of", "measure"} <= {part.op for term in terms for part in walk(term)}
    boxes = scope.value(parse_term("place(grid, map(objects(figure, corners), outline(around)))", VARIABLES)[0])
    assert scope.arena.words[boxes + DIGEST] in digests


def test_going_on_after_its_values_were_dropped_changes_nothing():
    whole, (enumeration, scope) = listed(*started(), 9000), started()
    in_parts = [each for _ in range(9) for each in listed(enumeration, scope, 1000)]
    assert in_parts[: len(whole)] == whole


def test_it_ends_when_its_allowance_is_spent():
    enumeration, scope = started(Allowance(3000))
    assert 0 < len(listed(enumeration, scope, 10**6)) < 3000
    assert enumeration.ended
