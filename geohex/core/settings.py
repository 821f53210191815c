"""Settings files, and checking settings against a model."""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError

from geohex.core.text import read_text
from geohex.errors import GeohexError, did_you_mean, suggesting

Model = TypeVar("Model", bound=BaseModel)

_MAX_DEPTH = 20
_MAX_BITS = 1000
_CURES = {
    r"[“”‘’]": 'Use straight quotes: "so".',
    r'"[^"]*\\': "Write a path with / or in 'single quotes'.",
    r"=\s*-?\d+[, ]\d": "Write a number as 12500 or 0.5, and a list in [brackets].",
    r"=\s*(?i:true|false|yes|no)\s*(#|$)": "Write true or false.",
    r"^\s*[\w.-]+\s*:": "Write key = value.",
    r"=\s*[^\s\d\"'\[{+.-]": 'Put text in "quotes".',
}
_PLAIN_WORDS = {
    r"^Input should be a valid dictionary.*": "should be a [table] of keys",
    r"^Input should be a valid integer.*": "should be a whole number",
    r"^Input should be a valid (number|string)": r"should be a \1",
    r"^Input should be greater than or equal to": "should be at least",
    r"^Input should be less than or equal to": "should be at most",
    r"^Value error, |^Input |, unable to parse.*": "",
}


def read_toml(path: str | Path) -> dict[str, Any]:
    """Return the contents of a TOML file."""
    text = read_text(path).replace("\xa0", " ")
    try:
        contents = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise GeohexError(f"{path}, {_toml_slip(text, error)}") from None
    except RecursionError:
        raise GeohexError(f"{path} nests brackets too deeply. Remove some.") from None
    except ValueError:
        raise GeohexError(f"{path} has a number with thousands of digits. Shorten it.") from None
    _check_sizes(contents, path)
    return contents


def _check_sizes(value: Any, path: str | Path, depth: int = 0) -> None:
    """Refuse what TOML can spell but no setting can use, such as a key with a thousand dots."""
    if depth > _MAX_DEPTH:
        raise GeohexError(f"{path} nests keys or brackets over {_MAX_DEPTH} deep. Remove some.")
    if isinstance(value, int) and value.bit_length() > _MAX_BITS:
        raise GeohexError(f"{path} has a number with hundreds of digits. Shorten it.")
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            _check_sizes(item, path, depth + 1)


def _toml_slip(text: str, error: tomllib.TOMLDecodeError) -> str:
    """Return the line that is not TOML, the cause and the cure."""
    cause, _, place = str(error).partition(" (at ")
    lines = text.rstrip().split("\n")
    found = re.match(r"line (\d+)", place)
    number = min(int(found[1]), len(lines)) if found else len(lines)
    line = lines[number - 1].strip()
    cure = next((cure for mistake, cure in _CURES.items() if re.search(mistake, line)), "")
    if cause.startswith(("Cannot overwrite", "Cannot declare")):
        cause, cure = "this is set twice", "Keep one."
    return f"line {number}: `{line[:60]}` is not valid TOML ({cause}). {cure or 'Correct it.'}"


def validate(model: type[Model], data: dict[str, Any], source: str = "") -> Model:
    """Return `data` as a `model`, or name the first key that is wrong. `source` is its file."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        # A misspelt key also leaves the right one missing, and the misspelling says more.
        fault = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
    prefix = f"{source}: " if source else ""
    parts = _given_parts(data, fault["loc"])
    key = ".".join(parts)
    if fault["type"] == "extra_forbidden":
        raise GeohexError(f"{prefix}unknown key {key}.{_nearest_key(model, parts)}")
    if fault["type"] == "missing":
        raise GeohexError(
            f"{prefix}{'.'.join([*parts, str(fault['loc'][-1])])} is missing. Add it."
        )
    cause = plain_cause(fault["msg"])
    if not key:
        raise GeohexError(f"{prefix}{cause}")
    given = repr(fault["input"])
    if "\n" in given:  # A table prints as several lines.
        given = f"<{type(fault['input']).__name__}>"
    value = "" if isinstance(fault["input"], dict) else f" = {given:.80}"
    raise GeohexError(f"{prefix}{key}{value}: {cause}")


def plain_cause(message: str) -> str:
    """Return what pydantic says of a value, in plain words.

    >>> plain_cause("Input should be a valid integer, got a number with a fractional part")
    'should be a whole number.'
    """
    cause = message.rstrip(".")
    for theirs, ours in _PLAIN_WORDS.items():
        cause = re.sub(theirs, ours, cause)
    return cause if cause.endswith("?") else f"{cause}."


def _given_parts(data: Any, location: tuple[int | str, ...]) -> list[str]:
    """Return the keys on the way to a fault, without pydantic's names for a union's members."""
    parts = []
    for part in location:
        if isinstance(data, dict) and part in data:
            parts.append(str(part))
        elif isinstance(data, list | tuple) and isinstance(part, int) and part < len(data):
            parts.append(str(part + 1))
        else:
            continue
        data = data[part]
    return parts


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models_in(argument)


def _keys(model: type[BaseModel], above: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
    for name, field in model.model_fields.items():
        path = (*above, field.alias or name)
        yield path
        for section in _models_in(field.annotation):
            yield from _keys(section, path)


def _nearest_key(model: type[BaseModel], parts: list[str]) -> str:
    keys = list(_keys(model))
    section: tuple[str, ...] = ()
    for part in parts[:-1]:
        section += (part,) if (*section, part) in keys else ()
    beside = [key[-1] for key in keys if key[:-1] == section]
    word = re.sub(r"[-\s]+", "_", parts[-1].lower())
    meant = [word] if word in beside else [".".join(key) for key in keys if key[-1] == word]
    if meant:
        return suggesting(meant[:3])
    return did_you_mean(word, beside) or f" The keys here are {', '.join(beside)}."
