"""Declaring an option as a field of a model, and making plain data and signatures from that."""

import inspect
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Generic, Literal, NamedTuple, ParamSpec, TypeVar, get_args

from pydantic import BaseModel, Field

Given = TypeVar("Given")
Kept = TypeVar("Kept")
Parameters = ParamSpec("Parameters")
FileKind = Literal["polygons", "lines", "vectors", "rasters", "maps", "rules"]
TYPES = {"flag": bool, "whole": int, "number": float}

if TYPE_CHECKING:
    from dataclasses import dataclass as for_editors
else:

    def for_editors(model: type) -> type:
        """Have editors, old ones too, take a model's fields for its arguments, as in a dataclass."""
        return model


class Parsed(Generic[Given, Kept]):
    """The type of a field that is given in one form, or as None, and kept in another.

    Type checkers take it for a descriptor, and so learn both. Pydantic sees only the second.
    """

    if TYPE_CHECKING:

        def __get__(self, instance: object, owner: object) -> Kept: ...
        def __set__(self, instance: object, value: Given | None) -> None: ...

    def __class_getitem__(cls, types: tuple[Any, Any]) -> Any:
        return types[1]


class Option(NamedTuple):
    """What a front door needs to offer an option. `_asdict()` is fit for JSON."""

    name: str
    group: str
    label: str  # For a form. Its messages use it as far as the first comma or bracket.
    help: str
    metavar: str = ""
    kind: Literal["", "text", "flag", "whole", "number", "choice", "atlas"] | FileKind = ""
    default: Any = None
    choices: dict[str, str] | None = None  # Values and labels. The first means "left out".
    least: float | None = None
    most: float | None = None
    repeats: bool = False
    common: bool = False  # A form shows it at once, and not among the advanced options.
    one_map: bool = False  # All the others describe the world, which neighbouring maps share.


def option(group: str, label: str, help: str, metavar: str = "", **more: Any) -> Any:
    """Return the field of an option. `more` holds other facts of `Option`, and pydantic's limits."""
    facts = {name: more.pop(name) for name in Option._fields if name in more}
    facts |= {"least": more.get("ge", more.get("gt")), "most": more.get("le")}
    field = Field(facts.get("default"), **more)
    field.metadata.append(Option("", group, label, help, metavar, **facts))
    return field


def described(model: type[BaseModel]) -> list[Option]:
    """Return the options of a model, with what their types and defaults add."""
    options = []
    for name, field in model.model_fields.items():
        one = next(item for item in field.metadata if isinstance(item, Option))._replace(name=name)
        types = (field.annotation, *get_args(field.annotation))
        kind: Any = next((kind for kind in TYPES if TYPES[kind] in types), "text")
        if one.choices:
            kind, one = "choice", one._replace(metavar="|".join(filter(None, one.choices)))
        options.append(
            one._replace(kind=one.kind or kind, repeats=one.repeats or one.default == ())
        )
    return options


def takes(
    model: Callable[Parameters, object], options: list[Option]
) -> Callable[[Callable[..., Kept]], Callable[Parameters, Kept]]:
    """Spell out a function's `**options`: a type checker reads `model`, and `help()` the `options`."""

    def decorate(function: Any) -> Any:
        signature = inspect.signature(function)
        first, *own, _ = signature.parameters.values()
        added = [
            own[0].replace(name=o.name, default=o.default, annotation=first.empty)
            for o in options[1:]
        ]
        function.__signature__ = signature.replace(parameters=[first, *added, *own])
        helps = (f"{one.name}: {one.help}" for one in options)
        function.__doc__ = "\n".join([inspect.getdoc(function) or "", "", *helps])
        return function

    return decorate
