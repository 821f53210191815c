"""An option that is given twice must not lose its first value without a word."""

from typing import Any

from geohex.errors import GeohexError


def refuse_repeats(command: Any, args: list[str]) -> None:
    """Raise if an option that takes one value is given two."""
    options = {
        flag: option
        for option in command.params
        if option.param_type_name == "option" and not option.is_flag
        for flag in option.opts
    }
    given: dict[str, str] = {}
    words = iter(args)
    for word in words:
        if word == "--":
            return
        flag, equals, value = word.partition("=")
        if option := options.get(flag):
            value = value if equals else next(words, "")
            if not option.multiple and given.setdefault(option.name, value) != value:
                raise GeohexError(
                    f"{flag} is given twice, as {given[option.name]} and as {value}. Keep one."
                )
