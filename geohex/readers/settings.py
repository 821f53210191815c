"""Settings files, and checking settings against a model."""

import tomllib
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from geohex.errors import GeohexError, did_you_mean

Model = TypeVar("Model", bound=BaseModel)


def read_toml(path: str | Path) -> dict[str, Any]:
    """Return the contents of a TOML file."""
    try:
        return tomllib.loads(Path(path).read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise GeohexError(f"{path}: {error.strerror}. Check the path.") from None
    except ValueError as error:
        raise GeohexError(f"{path} is not valid TOML: {error}.") from None


def validate(model: type[Model], data: dict[str, Any], source: str = "") -> Model:
    """Return `data` as a `model`, or name the first key that is wrong. `source` is its file."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        fault = error.errors()[0]
    prefix = f"{source}: " if source else ""
    key = ".".join(str(part) for part in fault["loc"])
    if fault["type"] == "extra_forbidden":
        section: Any = model
        for part in fault["loc"][:-1]:
            section = section.model_fields[part].annotation
        hint = did_you_mean(str(fault["loc"][-1]), section.model_fields)
        raise GeohexError(f"{prefix}unknown key {key}.{hint}")
    cause = fault["msg"].removeprefix("Value error, ")
    raise GeohexError(
        f"{prefix}{key} = {fault['input']!r}: {cause}." if key else f"{prefix}{cause}."
    )
