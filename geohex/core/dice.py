"""Dice keyed by (seed, hex, purpose), so that order, threads and the region change no roll."""

from dataclasses import dataclass
from hashlib import blake2b

import numpy as np

from geohex.core.units import Floats, Ints


@dataclass(frozen=True)
class Dice:
    """Rolls that depend only on the seed, the purpose and the keys given."""

    seed: int

    def uniform(self, purpose: str, *keys: Ints | int) -> Floats:
        """Return numbers from 0 up to 1, one for each element of the broadcast `keys`."""
        digest = blake2b(f"{self.seed}:{purpose}".encode(), digest_size=8).digest()
        state: Ints = np.array(int.from_bytes(digest, "little"), dtype=np.uint64)
        with np.errstate(over="ignore"):
            for key in keys:
                state = _mix(state ^ _mix(np.asarray(key).astype(np.uint64)))
        return (state >> np.uint64(11)) / 2.0**53

    def between(self, least: Ints | int, most: Ints | int, purpose: str, *keys: Ints | int) -> Ints:
        """Return whole numbers from `least` to `most`, both included."""
        return least + (self.uniform(purpose, *keys) * (most - least + 1)).astype(np.int64)


def _mix(bits: Ints) -> Ints:
    """The SplitMix64 finaliser (Steele, Lea and Flood 2014). Changing it changes every atlas."""
    bits = bits + np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))
