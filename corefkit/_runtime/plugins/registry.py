"""Finding the plugins, checking what each offers, and looking up components by name."""

import hashlib
import inspect
import logging
import re
import sys
import traceback
from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from types import ModuleType

import attrs
import pluggy
from attrs import field, frozen

from corefkit import hookspecs
from corefkit.errors import CorefkitError, PluginError, unknown, warn
from corefkit.hookspecs import HOOKS

_NAME = re.compile(r"\w[\w+-]*")  # dots, commas, colons and = have a meaning on the command line


@frozen
class Entry:
    """A component, with the plugin that offers it."""

    kind: str
    name: str
    component: type
    plugin: str
    distribution: str | None

    @property
    def summary(self) -> str:
        """The first line of the component's docstring."""
        return (inspect.getdoc(self.component) or "").partition("\n")[0]

    @property
    def owner(self) -> str:
        """The plugin and its distribution, for messages."""
        return _owner(self.plugin, self.distribution)


@frozen
class Registry:
    """Every component on offer."""

    entries: tuple[Entry, ...] = field(repr=False)

    def names(self, kind: str) -> list[str]:
        """The names of one kind, sorted."""
        return sorted({entry.name for entry in self.entries if entry.kind == kind})

    def find(self, kind: str, name: str) -> Entry:
        """The one component of this kind and name."""
        found = [entry for entry in self.entries if (entry.kind, entry.name) == (kind, name)]
        if not found:
            raise unknown(kind, name, self.names(kind))
        if len(found) > 1:
            owners = " and ".join(entry.owner for entry in found)
            raise PluginError(f"the {kind} {name!r} is claimed by both {owners}")
        return found[0]

    def with_component(self, kind: str, name: str, component: type) -> "Registry":
        """This registry and one more component, which needs no plugin.

        It takes the place of one that was added under that name before, so that a notebook's cell
        can be run again. The name of an installed component is refused.
        """
        if kind not in HOOKS:
            raise unknown("kind", kind, HOOKS)
        if fault := _fault_of(kind, name, component):
            raise PluginError(fault)
        kept = [e for e in self.entries if e.distribution or (e.kind, e.name) != (kind, name)]
        registry = Registry((*kept, Entry(kind, name, component, component.__module__, None)))
        registry.find(kind, name)
        return registry


def load_registry(plugins: Iterable[object] = ()) -> Registry:
    """The components of the installed plugins, and of any further objects that have hooks.

    An installed plugin's faults are named in one warning, and what they touch is left out. A fault
    in one of `plugins` is an error, since it was asked for.
    """
    entries: list[Entry] = []
    for point in sorted(entry_points(group="corefkit"), key=lambda point: point.value):
        entries += _installed(point)
    for plugin in plugins:
        found, faults = _entries(plugin, _name_of(plugin), None)
        if faults:
            raise PluginError(f"plugin {_name_of(plugin)}: {'; '.join(faults)}")
        entries += [entry for entry in found if entry not in entries]
    return Registry(tuple(entries))


def _installed(point: EntryPoint) -> list[Entry]:
    name, distribution = point.value.partition(":")[0], point.dist.name if point.dist else None
    try:
        entries, faults = _entries(point.load(), name, distribution)
    except (Exception, SystemExit) as error:
        logging.getLogger("corefkit").debug("a plugin failed to load", exc_info=True)
        entries, faults = [], [cause_of(error)]
    if faults:
        extent = "partly left out" if entries else "left out"
        warn(f"plugin {_owner(name, distribution)} is {extent}: {'; '.join(faults)}")
    return entries


def _name_of(plugin: object) -> str:
    if isinstance(plugin, ModuleType) and not plugin.__spec__ and hasattr(plugin, "__file__"):
        return Path(str(plugin.__file__)).name  # it was run as a file, and cannot be imported
    return str(getattr(plugin, "__name__", type(plugin).__name__))


def _owner(plugin: str, distribution: str | None) -> str:
    return f"{plugin} (from {distribution})" if distribution else plugin


def _entries(plugin: object, owner: str, distribution: str | None) -> tuple[list[Entry], list[str]]:
    """A plugin's sound components, and its faults. One fault costs no other component."""
    manager = pluggy.PluginManager("corefkit")  # its own, so that its faults stay its own
    manager.add_hookspecs(hookspecs)
    try:
        manager.register(plugin, "plugin")
    except pluggy.PluginValidationError as error:
        return [], [" ".join(str(error).split())]
    found: list[Entry] = []
    faults = list(_misnamed(plugin, manager))
    for kind, hook in HOOKS.items():
        try:
            answers = getattr(manager.hook, hook)()
        except (Exception, SystemExit) as error:
            faults.append(f"{hook} raised {cause_of(error)}")
            continue
        for answer in answers:
            if not isinstance(answer, Mapping):
                faults.append(f"{hook} must return a mapping of names to attrs classes")
                continue
            for name, component in answer.items():
                if fault := _fault_of(kind, name, component):
                    faults.append(fault)
                else:
                    found.append(Entry(kind, name, component, owner, distribution))
    return found, faults


def _fault_of(kind: str, name: object, component: object) -> str | None:
    """Why this cannot be a component of that name, if it cannot."""
    if not isinstance(name, str) or not _NAME.fullmatch(name):
        return f"the name of a {kind} is letters, digits, '-' and '_', not {name!r}"
    if not isinstance(component, type) or not attrs.has(component):
        return f"the {kind} {name!r} must be a class made with @attrs.frozen, not {component!r:.80}"
    for option in attrs.fields(component):
        if option.init and option.name == "name":
            return f"the {kind} {name!r} has an option called 'name', which recipes use to name it"
        if option.init and option.type is None:
            return f"the option {option.name!r} of the {kind} {name!r} needs a type annotation"
        if option.init and (
            option.alias != option.name or getattr(option.default, "takes_self", 0)
        ):
            advice = "give it init=False, or a public name and a default of its own"
            return f"the field {option.name!r} of the {kind} {name!r} cannot be an option; {advice}"
    return None


def cause_of(error: BaseException) -> str:
    """An exception from a plugin's code, in a line."""
    if isinstance(error, CorefkitError):
        return str(error)
    return f"{type(error).__name__}: {getattr(error, 'msg', None) or error}"


def _misnamed(plugin: object, manager: pluggy.PluginManager) -> Iterator[str]:
    """The hooks that pluggy would pass over in silence."""
    marks = {key: manager.parse_hookimpl_opts(plugin, key) for key in dir(plugin)}
    marked = {key: mark for key, mark in marks.items() if mark is not None}
    for key, mark in marked.items():
        hook = mark.get("specname") or key
        if hook not in HOOKS.values() and not mark.get("optionalhook"):
            close = get_close_matches(hook, HOOKS.values(), n=1, cutoff=0)[0]
            yield f"unknown hook {hook!r}; did you mean {close!r}?"
    if not marked:
        yield "it has no function marked with @corefkit.hookimpl"
        return
    for hook in HOOKS.values():
        if hook not in marked and callable(getattr(plugin, hook, None)):
            yield f"{hook} is not marked with @corefkit.hookimpl"


def load_plugin_file(path: Path) -> ModuleType:
    """Run a plugin that is one Python file, and give the module that holds its hooks."""
    try:
        source = path.read_bytes()
    except OSError as error:
        raise PluginError(f"cannot read the plugin: {error.strerror}", path) from error
    # A name of its own, so that a file called `random.py` does not take the place of that module.
    name = f"{path.stem.replace('.', '_')}_{hashlib.sha256(source).hexdigest()[:8]}"
    if name in sys.modules:
        return sys.modules[name]
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    try:
        exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        del sys.modules[name]
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(path)]
        line = lines[-1] if lines else getattr(error, "lineno", None)
        raise PluginError(f"the plugin fails to load: {cause_of(error)}", path, line) from error
    return module
