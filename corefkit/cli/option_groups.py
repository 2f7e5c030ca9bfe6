"""Options that several commands share, declared once as the fields of an attrs class."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any

import attrs


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """The command as Typer needs it, with the fields of each such class in place of the class."""
    groups: dict[str, type] = {}
    parameters: list[inspect.Parameter] = []
    for name, parameter in inspect.signature(command).parameters.items():
        if isinstance(parameter.annotation, type) and attrs.has(parameter.annotation):
            groups[name] = parameter.annotation
            parameters += inspect.signature(parameter.annotation).parameters.values()
        else:
            parameters.append(parameter)

    @wraps(command)
    def regrouping(**values: Any) -> None:
        for name, group in groups.items():
            values[name] = group(**{key: values.pop(key) for key in attrs.fields_dict(group)})
        command(**values)

    flat = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in parameters]
    regrouping.__signature__ = inspect.Signature(flat)  # type: ignore[attr-defined]
    regrouping.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    return regrouping
