"""`arc-evolve grammar`: the language in BNF."""

from argparse import Namespace

from kernel.dsl.grammar import bnf


def run(arguments: Namespace) -> int:
    print(bnf().rstrip())
    return 0
