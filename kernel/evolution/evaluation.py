"""The values of a population's programs. What two individuals share is computed once."""

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np

from kernel.dsl.arena import Value, gather, scatter
from kernel.dsl.piece import Ints, zeros
from kernel.dsl.scope import Scope
from kernel.dsl.store import SPAN_COUNT, mix
from kernel.dsl.terms import Term
from kernel.evolution.genome import ARITY, CALL, GENES, KIND, LEAF, MAX_GENES, PRODUCTIONS, Population, Tables
from kernel.evolution.grammar import Production
from kernel.jit import compiled

_SLOTS = 1 << 17
_PENDING = -1


def _mapped(kernel: Callable[..., Value], arena: Ints, layers: Value, *others: Value) -> Value:
    examples = arena[layers + SPAN_COUNT]
    members = scatter(arena, layers, examples, True)
    results = kernel(arena, members, *(members if other == layers else other for other in others))
    return gather(arena, results, layers, examples, True)


def _kernel(production: Production) -> Callable[..., Value]:
    if production.primitive is None:
        return NotImplemented
    return partial(_mapped, production.primitive.kernel) if production.mapped else production.primitive.kernel


class Evaluator:
    """Remembers every application, so it must not outlive the values that it made."""

    def __init__(self, tables: Tables, scope: Scope, known: Mapping[Term, Value]) -> None:
        leaves = (production.leaf for production in tables.productions)
        self._leaves = np.array([0 if leaf is None else known.get(leaf) or scope.value(leaf) for leaf in leaves])
        self._kernels = list(map(_kernel, tables.productions))
        self._rules, self._arena = tables.rules, scope.arena
        self._memo = np.zeros((_SLOTS, 2), np.int64)
        self.applications = 0

    @property
    def full(self) -> bool:
        return self.applications > _SLOTS // 2 or self._arena.filled > 0.8

    def __call__(self, population: Population) -> Ints:
        values, requests = np.zeros(len(population), np.int64), np.empty((4096, 6), np.int64)
        words, kernels = self._arena.words, self._kernels
        while count := _advance(population, self._rules, self._leaves, self._memo, values, requests):
            todo = requests[:count, 1:].tolist()
            self._memo[requests[:count, 0], 1] = [kernels[k](words, a, b, c, d) for k, a, b, c, d in todo]
            self.applications += count
            if self.applications > _SLOTS - 2 * len(requests):
                self._memo[:], self.applications = 0, _SLOTS // 2 + 1
        return values


@compiled("i8(i8[:, :, ::1], i8[:, ::1], i8[::1], i8[:, ::1], i8[::1], i8[:, ::1])")
def _advance(population: Population, rules: Ints, leaves: Ints, memo: Ints, values: Ints, requests: Ints) -> int:
    """Evaluate as far as `memo` allows; list the applications that are needed next, as slot, production, arguments."""
    stack, count = zeros(MAX_GENES), 0
    for index in range(len(population)):
        depth = 0
        for at in range(population[index, GENES, MAX_GENES] - 1 if values[index] <= 0 else -1, -1, -1):
            production = population[index, PRODUCTIONS, at]
            if rules[production, KIND] == LEAF:
                stack[depth] = leaves[production]
                depth += 1
            elif rules[production, KIND] == CALL:
                arity = rules[production, ARITY]
                depth -= arity - 1
                key, ready = mix(7, production), True
                for k in range(arity):
                    key, ready = mix(key, stack[depth - 1 + k]), ready and stack[depth - 1 + k] > 0
                slot = key & (len(memo) - 1)
                while memo[slot, 0] and memo[slot, 0] != key:
                    slot = (slot + 1) & (len(memo) - 1)
                if ready and not memo[slot, 0] and count < len(requests):
                    memo[slot, 0], memo[slot, 1] = key, _PENDING
                    requests[count, 0], requests[count, 1] = slot, production
                    for k in range(4):
                        requests[count, 2 + k] = stack[depth - 1 + (k if k < arity else 0)]
                    count += 1
                stack[depth - 1] = memo[slot, 1] if ready else _PENDING
        if depth:
            values[index] = stack[0]
    return count
