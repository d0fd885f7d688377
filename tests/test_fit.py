"""`arc-evolve fit`, on a few training tasks."""

import json

from harness import ROOT
from kernel.dsl.program import parse
from kernel.prior.fitted import fitted
from kernel.solver import likeness


def test_it_writes_weights_of_the_shipped_form_and_keeps_its_searches(here):
    here.write("true.jsonl", '{"program": "turn(input, flip_x) | scale(3)"}\n{"program": "strip(black) | squeeze"}\n')
    command = ("fit", "arc1-train", "--every", 25, "--seconds-per-task", 0.15, "--jobs", 1, "--programs", "true.jsonl")
    assert "Fitted on 16 tasks" in here.run(*command)
    first = {path.name: path.read_text() for path in (here.path / "fitted").glob("*.json")}
    agenda, productions, ranker = (json.loads(first[f"{name}.json"]) for name in ("agenda", "productions", "ranker"))
    assert "any" in agenda
    assert productions["scale 0"]["turn"] >= 1
    shipped = fitted("ranker")
    assert list(ranker) == list(shipped)
    assert all(list(ranker[name]) == list(shipped[name]) for name in ("order", "held", "rule"))
    assert ranker["likeness"] and {*ranker["likeness"], *shipped["likeness"]} <= set(likeness.NAMES)
    assert (here.path / "fitted" / "idioms.txt").read_text().startswith("# Written by `arc-evolve fit`")
    here.run(*command)
    assert first == {path.name: path.read_text() for path in (here.path / "fitted").glob("*.json")}


def test_a_bad_line_of_programs_is_named_before_any_search(here):
    here.write("true.jsonl", '{"program": "crop"}\n{"program": "corp"}\n')
    assert "true.jsonl, line 2" in here.run("fit", "arc1-train", "--programs", "true.jsonl", status=2)
    assert not (here.path / "fitted").exists()


def test_every_written_program_parses():
    lines = (ROOT / "corpus" / "programs.jsonl").read_text().splitlines()
    assert len({parse(json.loads(line)["program"]).term for line in lines}) > 150
