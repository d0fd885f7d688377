"""`python -m kernel` is `arc-evolve`."""

import sys

from kernel.cli import main

if __name__ == "__main__":
    sys.exit(main())
