"""Smooth noise that depends only on the position and the dice."""

from itertools import product
from math import prod

import numpy as np

from geohex.core.dice import Dice
from geohex.core.units import Floats

_FEW_POINTS = 2000


def smooth_noise(at: Floats, dice: Dice, purpose: str) -> Floats:
    """Return values from -1 to 1 that change over about one unit. `at` is shaped (..., axes)."""
    corner = np.floor(at).astype(np.int64)
    t = at - corner
    shares = np.moveaxis(t * t * (3 - 2 * t), -1, 0)
    total = np.zeros(at.shape[:-1])
    primes = np.array([1, 0x9E3779B1, 0x7F4A7C159E3779])[: at.shape[-1]]
    steps = np.array(list(product((0, 1), repeat=at.shape[-1])))
    # A few points take all their corners at once, for speed; many take one at a time, for memory.
    for some in np.split(steps, 1 if total.size <= _FEW_POINTS else len(steps)):
        step = some.reshape(len(some), *[1] * total.ndim, -1)
        luck = dice.uniform(purpose, (corner + step) @ primes)
        weights = (np.where(step[..., axis], x, 1 - x) for axis, x in enumerate(shares))
        for share in prod(weights) * luck:
            total += share
    return 2 * total - 1


def rough_noise(at: Floats, octaves: int, dice: Dice, purpose: str, *, gain: float = 0.5) -> Floats:
    """Return smooth noise with finer and fainter noise on top, from about -1 to 1."""
    total = np.zeros(at.shape[:-1])
    for octave in range(octaves):
        total += gain**octave * smooth_noise(
            at * 2.03**octave + 0.37 * octave, dice, f"{purpose} {octave}"
        )
    return total
