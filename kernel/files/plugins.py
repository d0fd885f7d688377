"""Files of a user's own primitives. They travel as text, since a worker may be on a machine that lacks them."""

import sys
import traceback
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from kernel.errors import UserError
from kernel.files.disk import read_text


@dataclass(frozen=True)
class Plugin:
    name: str
    source: str


Plugins = tuple[Plugin, ...]


def load_plugins(paths: Iterable[str | Path]) -> Plugins:
    """Read the files, and add their primitives to this process's language."""
    plugins = tuple(Plugin(str(path), read_text(path)) for path in map(Path, paths))
    for plugin in plugins:
        install(plugin)
    return plugins


def install(plugin: Plugin) -> None:
    """Run a plugin's source. A mistake in it is a UserError that names the line."""
    from kernel.dsl.registry import PRIMITIVES

    module = ModuleType(f"arc-evolve plugin {plugin.name}")
    vars(module).update(__plugin__=plugin, __file__=plugin.name)
    sys.modules[module.__name__] = module
    try:
        exec(compile(plugin.source, plugin.name, "exec"), vars(module))
    except SyntaxError as error:
        raise UserError(f"{plugin.name}, line {error.lineno}: {error.msg}") from error
    except (Exception, SystemExit) as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == plugin.name]
        cause = str(error) if isinstance(error, UserError) else f"{type(error).__name__}: {error}"
        raise UserError(f"{plugin.name}, line {lines[-1] if lines else 1}: {cause}") from error
    if not any(each.function.__module__ == module.__name__ for each in PRIMITIVES.values()):
        raise UserError(f"{plugin.name}: no function in it is marked with @kernel.primitive")


def installed_plugins() -> Plugins:
    """The files that this process's own primitives came from."""
    from kernel.dsl.registry import PRIMITIVES

    homes = {name: sys.modules.get(each.function.__module__) for name, each in PRIMITIVES.items() if each.custom}
    plugins = [getattr(home, "__plugin__", None) for home in homes.values()]
    if None in plugins:
        name = list(homes)[plugins.index(None)]
        raise UserError(f"the workers cannot get the primitive {name}: put it in a file, and call load_plugin on that")
    return tuple(dict.fromkeys(filter(None, plugins)))
