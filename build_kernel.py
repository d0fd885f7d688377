"""Bundle the solver as one script for Kaggle, with the metadata that `kaggle kernels push` needs."""

import base64
import json
import os
import re
import sys
import zlib
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from kernel.cli import Parser, add_plugin_option, add_search_options
from kernel.errors import UserError, warn
from kernel.files.competitions import COMPETITIONS, LAYOUTS
from kernel.files.output import write_files
from kernel.files.plugins import Plugins, load_plugins
from kernel.pipeline.digest import LEFT_OUT, digest, package_sources

MAX_SCRIPT_BYTES = 1_000_000
NO_USER = "your-kaggle-name"
LINE_LENGTH = 120

STUB = """\
from kernel.errors import UserError

raise UserError(f"{__name__} is not in the Kaggle script, which only solves and merges: install arc-evolve for it")
"""

TEMPLATE = '''\
"""arc-evolve, a CPU solver for the Abstraction and Reasoning Corpus, as one script. Made by build_kernel.py.

With no arguments, or in a notebook, it solves the competition's test tasks into the working directory.
With arguments it is `arc-evolve solve`. Imported, it runs nothing, and offers `solve_set`, `merge` and `load`.
The package's source follows, file by file; the code that runs it is last.
To save room, the recipes and the fitted weights are compressed, in PACKED.
"""

import base64
import functools
import json
import os
import sys
import tempfile
import zlib
from pathlib import Path
from typing import Any

COMPETITION = {competition}
OPTIONS = {options}
DIGEST = {digest}

SOURCES = {{}}

{sources}
PACKED = """
{packed}
"""

SOURCES |= json.loads(zlib.decompress(base64.b85decode("".join(PACKED.split()))))

LEFT_OUT = {left_out}
STUB = {stub}


def unpack() -> list[Path]:
    """Make the package importable, and return the plugins. numba needs real files to cache its code."""
    if not hasattr(os, "getuid"):
        sys.exit("arc-evolve: this script does not run on Windows itself: use WSL")
    private = Path(tempfile.gettempdir()) / f"arc-evolve-{{os.getuid()}}"
    private.mkdir(mode=0o700, exist_ok=True)
    if private.lstat().st_uid != os.getuid():
        private = Path(tempfile.mkdtemp())
    for name, text in (SOURCES | dict.fromkeys(LEFT_OUT, STUB)).items():
        path = private / DIGEST / name
        if not path.exists() or path.read_bytes() != text.encode():  # numba's cache goes by a file's time.
            path.parent.mkdir(parents=True, exist_ok=True)
            draft = path.with_suffix(f".{{os.getpid()}}")
            draft.write_bytes(text.encode())
            draft.replace(path)
    os.environ.setdefault("ARC_EVOLVE_CACHE", str(private / "cache"))
    sys.path.insert(0, str(private / DIGEST))
    return [private / DIGEST / name for name in SOURCES if name.startswith("plugins/")]


@functools.cache
def load() -> Any:
    """The `kernel` package, with the plugins that were built in."""
    plugins = unpack()
    import kernel

    for plugin in plugins:
        kernel.load_plugin(plugin)
    return kernel


def solve_set(source: Any = None, *arguments: Any, **options: Any) -> Any:
    """`kernel.solve_set`: solve a set of tasks, by default those of COMPETITION, into a folder."""
    package = load()
    from kernel.files.competitions import mounted_folder

    return package.solve_set(source or mounted_folder(COMPETITION), *arguments, **options)


def merge(*arguments: Any, **options: Any) -> Any:
    """`kernel.merge`: combine that folder with another solver's submission."""
    return load().merge(*arguments, **options)


def main(arguments: list[str]) -> int:
    try:
        plugins = [f"--plugin={{path}}" for path in unpack()]
    except OSError as error:
        print(f"arc-evolve: cannot unpack to a temporary folder; set TMPDIR to another: {{error}}", file=sys.stderr)
        return 2
    from kernel import kaggle

    if arguments:
        return kaggle.solve_command(COMPETITION, plugins + arguments)
    return kaggle.main(COMPETITION, OPTIONS + plugins)


if __name__ == "__main__":
    # A notebook cell has no __file__, and its sys.argv belongs to the notebook.
    if status := main(sys.argv[1:] if "__file__" in globals() else []):
        sys.exit(status)
'''


def literal(source: str) -> str:
    """A string literal in ASCII that keeps the source's lines, so that it stays readable."""
    escaped = source.replace("\\", "\\\\").replace("'''", "\\'\\'\\'").encode("ascii", "backslashreplace").decode()
    return f"'''\\\n{escaped}\\\n'''" if escaped.endswith("'") else f"'''\\\n{escaped}'''"


def compact(source: str) -> str:
    """An expression for `source`. Indenting by tabs makes it an eighth smaller, and as readable."""
    tabbed = re.sub(r"^(?:    )+", lambda indent: "\t" * (len(indent[0]) // 4), source, flags=re.MULTILINE)
    return f"{literal(tabbed)}.expandtabs(4)" if tabbed.expandtabs(4) == source else literal(source)


def packed(value: object) -> str:
    """As compressed JSON, in lines of ASCII without quotes or backslashes."""
    text = base64.b85encode(zlib.compress(json.dumps(value).encode(), level=9)).decode()
    return "\n".join(text[at : at + LINE_LENGTH] for at in range(0, len(text), LINE_LENGTH))


def script_text(competition: str, options: Sequence[str], plugins: Plugins = ()) -> str:
    """It unpacks to the package's files byte for byte, as the solver's digest and numba's cache go by their text."""
    package = package_sources()
    added = {f"plugins/{number}/{Path(each.name).name}": each.source for number, each in enumerate(plugins, 1)}
    data = {name: text for name, text in package.items() if not name.endswith(".py")}
    code = {name: text for name, text in (package | added).items() if name not in data}
    stubs = [f"kernel/{name}" if name.endswith(".py") else f"kernel/{name}/__init__.py" for name in LEFT_OUT]
    return TEMPLATE.format(
        competition=json.dumps(competition),
        options=json.dumps(list(options)),
        digest=json.dumps(digest(package | added)),
        sources="\n".join(f"SOURCES[{name!a}] = {compact(text)}\n" for name, text in code.items()),
        packed=packed(data),
        left_out=json.dumps(stubs, indent=4),
        stub=literal(STUB),
    )


def metadata(competition: str, user: str, title: str) -> dict[str, object]:
    slug = re.sub(r"[^a-z0-9]+", "-", title.lower()).strip("-")
    if not re.fullmatch(r"[A-Za-z0-9 -]{5,50}", title) or len(slug) < 5:
        raise UserError("--title must have 5 to 50 characters: letters, digits, spaces and hyphens")
    if not re.fullmatch(r"[A-Za-z0-9_.-]+", user):
        raise UserError(f"--user {user!r} is not a Kaggle user name, as it appears in the address of your profile")
    return {
        "id": f"{user}/{slug}",
        "title": title,
        "code_file": "script.py",
        "language": "python",
        "kernel_type": "script",
        "is_private": True,
        "enable_gpu": False,
        "enable_internet": False,
        "competition_sources": [competition],
        "dataset_sources": [],
        "kernel_sources": [],
    }


def check_competition(slug: str, time_limit: float | None) -> None:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]*", slug):
        raise UserError(f"--competition {slug!r} is not a slug, the last part of a competition's address")
    if slug not in COMPETITIONS and time_limit is None:
        raise UserError(f"--competition {slug} needs its --time-limit, as it is none of {', '.join(COMPETITIONS)}")


def search_options(arguments: Namespace) -> list[str]:
    """The search options that differ from their defaults, as `solve` takes them."""
    parser = ArgumentParser()
    add_search_options(parser)
    options = []
    for name, default in vars(parser.parse_args([])).items():
        if (value := getattr(arguments, name)) != default:
            for each in value if isinstance(value, list) else [value]:
                options += [f"--{name.replace('_', '-')}", f"{each:f}" if isinstance(each, float) else str(each)]
    return options


def main(argv: Sequence[str] | None = None) -> int:
    parser = Parser(prog="build_kernel.py", description=__doc__)
    add = parser.add_argument
    slugs = f"{', '.join(COMPETITIONS)}, or another with its --time-limit (default: %(default)s)"
    add("--competition", default=LAYOUTS["2020"], metavar="SLUG", help=slugs)
    add("--user", default=os.environ.get("KAGGLE_USERNAME") or NO_USER, help="default: $KAGGLE_USERNAME")
    add("--title", default="arc-evolve", help="the kernel's title on Kaggle (default: %(default)s)")
    add("--out", type=Path, default=Path("submission"), metavar="DIR", help="default: %(default)s")
    add_plugin_option(parser)
    add_search_options(parser)
    arguments = parser.parse_args(argv)
    try:
        check_competition(arguments.competition, arguments.time_limit)
        about = metadata(arguments.competition, arguments.user, arguments.title)
        script = script_text(arguments.competition, search_options(arguments), load_plugins(arguments.plugin))
        if len(script) >= MAX_SCRIPT_BYTES:
            raise UserError(f"the script has {len(script):,} bytes, over Kaggle's limit of {MAX_SCRIPT_BYTES:,}")
        write_files(arguments.out, {"script.py": script, "kernel-metadata.json": json.dumps(about, indent=2) + "\n"})
    except UserError as error:
        warn(f"build_kernel.py: {error}")
        return 2
    print(f"Wrote script.py ({len(script) // 1000} kB) and kernel-metadata.json to {arguments.out}")
    if arguments.user == NO_USER:
        warn("Build it with --user and your Kaggle name before you push it.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
