"""`arc-evolve grammar`: the language in BNF, or its reference."""

from argparse import Namespace

from kernel.evolution.grammar import bnf
from kernel.files.plugins import load_plugins
from kernel.report.reference import reference


def run(arguments: Namespace) -> int:
    load_plugins(arguments.plugin)
    print((reference() if arguments.reference else bnf()).rstrip())
    return 0
