"""No number in the rules can be so large that it overflows."""

import copy

import pytest
from pydantic import ValidationError

from geohex.model.rules import Rules, load_rules

DEFAULTS = load_rules().model_dump(mode="json")


def numbers_in(value, path=()):
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from numbers_in(item, (*path, key))
    elif type(value) in (int, float):
        yield path


@pytest.mark.parametrize("absurd", [10**12, -(10**12)])
def test_every_number_has_bounds(absurd):
    accepted = []
    for section, *path, last in numbers_in(DEFAULTS):
        table = changed = copy.deepcopy(DEFAULTS[section])
        for key in path:
            table = table[key]
        table[last] = absurd
        try:
            Rules.model_validate(DEFAULTS | {section: changed})
        except ValidationError:
            continue
        accepted.append((section, *path, last))
    assert accepted == []
