"""Invented languages. Those of a family share most of their words, under regular changes of sound."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import TypeVar

_Thing = TypeVar("_Thing")
_KEPT_SOUNDS = 0.9
_SHIFTS = 3
_OWN_WORDS = 0.2
"""The share of its family's words that a language has replaced."""
_CLOSED = 0.55
"""The chance that a word ends in a consonant, in a language where any does."""

Word = list[str]
"""Its sounds, in order."""


def some(things: Sequence[_Thing], count: int, luck: Random) -> list[_Thing]:
    """Return a few things. It uses only `random()`, whose numbers Python keeps the same for ever."""
    return sorted(things, key=lambda _: luck.random())[:count]


def one(things: Sequence[_Thing], luck: Random) -> _Thing:
    return things[int(luck.random() * len(things))]


@dataclass(frozen=True)
class Sounds:
    """What a family's syllables are made of."""

    onsets: list[str]
    vowels: list[str]
    codas: list[str]

    @classmethod
    def drawn_from(cls, sets: Sequence[str], luck: Random) -> "Sounds":
        lists = [text.split() for text in sets]
        return cls(*(some(x, round(_KEPT_SOUNDS * len(x)), luck) for x in lists))

    def word(self, syllables: int, luck: Random, *, is_open: bool = False) -> Word:
        """Return a word. One that `is_open` ends in a vowel."""
        word: Word = []
        for _ in range(syllables):
            word += [one([x for x in self.onsets if x not in word], luck), one(self.vowels, luck)]
        is_closed = self.codas and not is_open and luck.random() < _CLOSED
        return [*word, one(self.codas, luck)] if is_closed else word


class Language:
    """One language of a family, each of which is known by its number."""

    def __init__(
        self, family: int, branch: int, sounds: Sounds, shifts: Sequence[str], rude: str
    ) -> None:
        self._family, self._sounds, self._rude = family, sounds, re.compile(rude)
        self._luck = Random(f"language {family} {branch}")
        heard = {*sounds.onsets, *sounds.vowels, *sounds.codas}
        possible = [pair for shift in shifts if (pair := shift.split(">"))[0] in heard]
        self._shifts: dict[str, str] = {}
        for old, new in some(possible, _SHIFTS, self._luck):
            # Two sounds change places and do not merge, or too many names would sound alike.
            if not {old, new} & self._shifts.keys():
                self._shifts |= {old: new, new: old}

    def words(self, topic: str, count: int, syllables: int, *, is_open: bool = False) -> list[str]:
        """Return different words. At each position, most of the family has the same one or its like."""
        words: list[str] = []
        onsets = self._sounds.onsets
        openings = some(onsets, len(onsets), Random(f"openings {self._family} {topic}"))
        for number in range(count):
            is_own = self._luck.random() < _OWN_WORDS
            luck = self._luck if is_own else Random(f"word {self._family} {topic} {number}")
            for attempt in range(100):
                # A language with few sounds runs out of short words.
                sounds = self._sounds.word(syllables + attempt // 20, luck, is_open=is_open)
                if not attempt:  # A list opens with each sound in turn.
                    sounds[0] = openings[number % len(openings)]
                word = "".join(self._shifts.get(sound, sound) for sound in sounds)
                if word not in words and not self._rude.search(word):
                    break
            words.append(word)
        return words

    def word(self, topic: str, syllables: int) -> str:
        return self.words(topic, 1, syllables)[0]
