"""How soon a step runs: the log of the answers that it is expected to gain a second, as a sum of fitted weights."""

import math

from kernel.fit.bitsets import count
from kernel.fit.cell_rules import BLANK
from kernel.goals.goal import Facts, Goal
from kernel.goals.methods import Step
from kernel.prior.fitted import fitted

PLUGIN_WEIGHT = 4.0
"""No study task has a plugin, so this is set by hand: where there is one, whole images and enumeration come early."""
DELAY_WEIGHT = -1.18
"""Nor has any a hint or an earlier round, so the steps that come from those name their own delay."""


def goal_facts(goal: Goal) -> Facts:
    """What kind of change a goal asks for."""
    problem = goal.problem
    if not goal.aligned:
        before, after = problem.shapes([problem.canvas, problem.outputs])[:, : problem.pairs]
        growth = math.log2(after.prod(axis=1).sum() / before.prod(axis=1).sum())
        return {
            "resized": 1,
            "growth": max(growth, -6) / 3,
            "larger": growth > 0,
            "one size": (after == after[0]).all(),
        }
    layout = goal.layout
    (blank,), _ = layout.compare(layout.rows([problem.scope.value(BLANK)], False))
    wrong, cells = max(count(layout.wrong), 1), count(layout.everything)
    on_figure, erased = count(layout.wrong & layout.figure) / wrong, count(layout.wrong & blank) / wrong
    return {
        "aligned": 1,
        "changed": math.log2(wrong / cells) / 2 + 1.5,
        "cells": math.log2(cells) / 2 - 4.5,
        "crowded": 2 * count(layout.figure) / cells - 0.5,
        "only adds": not on_figure,
        "only recolours": on_figure == 1 and not erased,
        "erases": erased > 0,
        "moves": 0.3 < erased < 0.7,
    }


def step_features(goal: Goal, facts: Facts, method: str, step: Step) -> Facts:
    """Each weight is shared by many steps, so that a rare or a new one takes after its kin."""
    last = goal.route[-1] if goal.route else "task"
    features = {"any": 1.0, f"method {method}": 1.0, f"step {step.name}": 1.0, f"{last}: {step.name}": 1.0}
    for name, value in step.facts.items():
        features[f"with {name}"] = features[f"{step.name} with {name}"] = value
    for name, value in facts.items():
        features[f"goal {name}"] = features[f"{method} if {name}"] = features[f"{last} if {name}"] = value
    for name, value in goal.facts.items():
        features[f"{last} with {name}"] = value
    for before, reduction in zip(("task", *goal.route), goal.route, strict=False):
        features[f"route {reduction}"] = features.get(f"route {reduction}", 0) + 1
        features[f"{reduction} after {before}"] = 1.0
    return features | {"depth": len(goal.route), "nested": max(len(goal.route) - 1, 0), "bits": goal.bits / 20}


def priority(features: Facts) -> float:
    weights = fitted("agenda")
    total = math.fsum([weights.get(name, 0.0) * value for name, value in features.items()])
    return float(total + PLUGIN_WEIGHT * features.get("with plugins", 0) + DELAY_WEIGHT * features.get("with delay", 0))
