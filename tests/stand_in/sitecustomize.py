"""With this folder on PYTHONPATH, every Python process imports the stand-in in place of the real search."""

import importlib.util
import os
import sys


class StandInFinder:
    @staticmethod
    def find_spec(name, path=None, target=None):
        if name != "kernel.solver.search":
            return None
        return importlib.util.spec_from_file_location(name, os.path.join(os.path.dirname(__file__), "stand_in.py"))


sys.meta_path.insert(0, StandInFinder)
