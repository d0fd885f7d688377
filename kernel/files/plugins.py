"""Files of a user's own primitives and recipes. They travel as text, since a worker's machine may lack them."""

import sys
import traceback
from collections.abc import Iterable
from dataclasses import dataclass
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec
from pathlib import Path

from kernel.errors import UserError, warn
from kernel.files.disk import read_text


@dataclass(frozen=True)
class Plugin:
    name: str
    source: str


type Plugins = tuple[Plugin, ...]


def load_plugins(paths: Iterable[str | Path]) -> Plugins:
    """Read the files, and add their primitives and recipes to this process."""
    plugins = tuple(Plugin(str(path), read_text(path)) for path in map(Path, paths))
    for plugin in plugins:
        install(plugin)
    return plugins


def install(plugin: Plugin) -> None:
    """Run a plugin's source. A mistake in it is a UserError that names the line."""
    from kernel.bank.cookbook import cookbook

    name = f"arc-evolve plugin {Path(plugin.name).resolve()}"
    module = module_from_spec(ModuleSpec(name, SourceFileLoader(name, plugin.name)))
    vars(module).update(__plugin__=plugin, __file__=plugin.name)
    sys.modules[module.__name__] = module
    cookbook().forget(module.__name__)
    try:
        exec(compile(plugin.source, plugin.name, "exec"), vars(module))
    except SyntaxError as error:
        raise UserError(f"{plugin.name}, line {error.lineno}: {error.msg}") from error
    except (Exception, SystemExit) as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == plugin.name]
        cause = str(error) if isinstance(error, UserError) else f"{type(error).__name__}: {error}"
        raise UserError(f"{plugin.name}, line {lines[-1] if lines else 1}: {cause}") from error
    if module.__name__ not in _homes():
        raise UserError(f"{plugin.name}: no function in it is marked with @kernel.primitive, and it adds no recipe")


def installed_plugins() -> Plugins:
    """The files that this process's own primitives and recipes came from."""
    plugins = []
    for module, what in _homes().items():
        if not (plugin := getattr(sys.modules.get(module), "__plugin__", None)):
            raise UserError(f"the workers cannot get {what}: put it in a file, and call load_plugin on that")
        plugins.append(plugin)
    return tuple(plugins)


def _homes() -> dict[str, str]:
    """The modules that have added something, each with one such thing. Those with primitives come first."""
    from kernel.bank.cookbook import cookbook
    from kernel.dsl.registry import PRIMITIVES

    homes = {each.function.__module__: f"the primitive {name}" for name, each in PRIMITIVES.items() if each.custom}
    return homes | {module: f"the recipe from {module}" for module in cookbook().homes if module not in homes}


def warn_of_uncalled(names: Iterable[str]) -> None:
    if listed := ", ".join(sorted(names)):
        warn(f"arc-evolve: no search called {listed}. A longer budget may reach a primitive, and a recipe does sooner.")
