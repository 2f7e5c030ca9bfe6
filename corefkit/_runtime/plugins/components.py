"""From a component's spec to the component: checking options, changing them, and building."""

import types
import typing
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

import attrs

from corefkit._io.plain_data import parse_toml, structured
from corefkit._runtime.plugins.registry import Registry
from corefkit.errors import PluginError, UsageError, unknown
from corefkit.options import Spec

FullSpec = dict[str, Any]
"""A spec with every option spelt out, so that a later change of a default cannot alter it."""
_LISTS = (tuple, list, Sequence)


def complete(registry: Registry, kind: str, spec: Any) -> FullSpec:
    """The spec, checked, with its defaults filled in."""
    given = {"name": spec} if isinstance(spec, str) else spec
    if not isinstance(given, Mapping) or not isinstance(given.get("name"), str):
        raise UsageError(
            f"a {kind} is a name, or a table with a name and options, not {spec!r:.80}"
        )
    name = given["name"]
    entry = registry.find(kind, name)
    options = options_of(entry.component)
    for key in sorted(given.keys() - options.keys() - {"name", "version"}):
        raise unknown(f"option of the {kind} {name}:", key, options)
    try:
        full, hints = {"name": name}, typing.get_type_hints(entry.component)
    except NameError as error:
        fault = f"has a type annotation that cannot be resolved when it runs ({error})"
        raise PluginError(f"the {kind} {name} of {entry.owner} {fault}") from error
    for key, option in options.items():
        value = given[key] if key in given else default_of(option)
        if value is attrs.NOTHING:
            raise UsageError(f"the {kind} {name} needs the option {key!r}")
        if inner := option.metadata.get("kind"):
            full[key] = _complete_nested(registry, inner, default_of(option), value)
        else:
            full[key] = checked(value, hints[key], f"{name}'s {key}")
    offered = options["version"].metadata.get("versions") if "version" in options else (1,)
    if offered and (version := full.get("version", given.get("version", 1))) not in offered:
        there = " and ".join(map(str, offered))
        raise UsageError(f"the {kind} {name} has no version {version!r} here, only {there}")
    return full


def build(registry: Registry, kind: str, spec: Spec) -> Any:
    """The component that a spec describes."""
    values = complete(registry, kind, spec)
    name = values.pop("name")
    component = registry.find(kind, name).component
    for key, option in options_of(component).items():
        inner = option.metadata.get("kind")
        if inner and isinstance(values[key], list):
            values[key] = tuple(build(registry, inner, item) for item in values[key])
        elif inner and values[key] is not None:
            values[key] = build(registry, inner, values[key])
    try:
        return component(**values)
    except ValueError as error:
        # The validators of attrs add further arguments to their message.
        message = error.args[0] if type(error) is ValueError and error.args else error
        raise UsageError(f"the {kind} {name}: {message}") from error


def change(
    registry: Registry, kind: str, spec: Any, path: Sequence[str], value: Any, trained: bool
) -> Any:
    """A full spec, or a list of them, with the option at a dotted path set to a value.

    In a list, the path goes on with a component's name. With `trained`, an option that shaped
    what was learned is refused.
    """
    if not path:
        if trained:
            raise UsageError(f"changing the {kind} needs retraining")
        if isinstance(spec, list):
            return [complete(registry, kind, item) for item in _listed(value)]
        if value in (None, "none"):
            return None
        same = spec is not None and value == spec["name"]
        return spec if same else complete(registry, kind, value)
    if spec is None:
        raise UsageError(f"there is no {kind} to set {'.'.join(path)} on; name one first")
    key, *rest = path
    if isinstance(spec, list):
        if key not in (names := [item["name"] for item in spec]):
            raise unknown(f"{kind} of this recipe:", key, names)
        return [
            change(registry, kind, item, rest, value, trained) if item["name"] == key else item
            for item in spec
        ]
    options = options_of(registry.find(kind, spec["name"]).component)
    if key not in options or (rest and "kind" not in options[key].metadata):
        raise unknown(f"option of the {kind} {spec['name']}:", ".".join(path), options)
    if inner := options[key].metadata.get("kind"):
        value = change(registry, inner, spec[key], rest, value, trained)
    changed = complete(registry, kind, {**spec, key: value})
    if trained and not inner and changed != spec and options[key].metadata.get("retrain", True):
        raise UsageError(f"changing {key} of the {kind} {spec['name']} needs retraining")
    return changed


def named_in(registry: Registry, kind: str, spec: Any) -> Iterator[tuple[str, str]]:
    """The kind and name of every component in a full spec, or in a list of them."""
    for item in spec if isinstance(spec, list) else [spec] if spec else []:
        yield kind, item["name"]
        for key, option in options_of(registry.find(kind, item["name"]).component).items():
            if "kind" in option.metadata:
                yield from named_in(registry, option.metadata["kind"], item[key])


def options_of(component: type) -> dict[str, "attrs.Attribute[Any]"]:
    """A component's options, by name."""
    return {option.name: option for option in attrs.fields(component) if option.init}


def default_of(option: "attrs.Attribute[Any]") -> Any:
    """An option's default, or `attrs.NOTHING`."""
    default: Any = option.metadata.get("default", option.default)
    return default.factory() if hasattr(default, "factory") else default


def _complete_nested(registry: Registry, kind: str, default: Any, value: Any) -> Any:
    if isinstance(default, list | tuple):
        return [complete(registry, kind, item) for item in _listed(value)]
    is_left_out = default is None and value in (None, "none")
    return None if is_left_out else complete(registry, kind, value)


def checked(value: Any, annotation: Any, what: str) -> Any:
    """The value as the annotated type. A string, as the command line gives, is read as TOML."""
    is_union = typing.get_origin(annotation) in (types.UnionType, typing.Union)
    allowed = typing.get_args(annotation) if is_union else (annotation,)
    kinds = [one for one in allowed if one is not type(None)]
    # Of several types, text is tried last, since the command line gives nothing else.
    kinds.sort(key=lambda kind: kind is str)
    for kind in kinds:
        for reading in _readings(value, splits=str not in kinds):
            if reading is None and type(None) in allowed:
                return None
            if typing.get_origin(kind) in _LISTS and isinstance(reading, str | Mapping):
                continue  # its letters or keys would pass for items
            with suppress(ValueError):
                return structured(reading, kind)
    choices = typing.get_args(annotation) if typing.get_origin(annotation) is typing.Literal else ()
    plain_name = annotation.__name__ if type(annotation) is type else str(annotation)
    wanted = " or ".join(map(str, choices)) or plain_name
    raise UsageError(f"{what} takes {wanted}, not {value!r:.80}")


def is_plain(value: Any) -> bool:
    """Whether JSON holds the value, and gives it back."""
    if isinstance(value, dict):
        return all(type(key) is str and is_plain(item) for key, item in value.items())
    if isinstance(value, list | tuple):
        return all(map(is_plain, value))
    return isinstance(value, str | int | float | None)


def _listed(value: Any) -> Sequence[Any]:
    """A list as it is, the names between the commas of a string, or else the one value."""
    if isinstance(value, str):
        return [name.strip() for name in value.split(",") if name.strip()]
    return value if isinstance(value, list | tuple) else [value]


def _readings(value: Any, splits: bool) -> Iterator[Any]:
    """With `splits`, a string may also be a list that lacks its brackets."""
    if value == "none":
        yield None
    yield value
    if isinstance(value, str):
        for toml in (value, f"[{value}]") if splits else (value,):
            try:
                [reading] = parse_toml(f"value = {toml}").values()
            except ValueError:
                continue
            yield reading
        if splits:
            yield _listed(value)
