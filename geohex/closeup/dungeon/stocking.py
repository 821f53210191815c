"""What is in each room: what its builder left, and what those who hold it now have done.

The words are in `model/arrival/rooms.toml`.
"""

import re
from typing import NamedTuple

from geohex.closeup.dungeon.digging import Dug, Room, shuffled
from geohex.play.arrival.wording import Teller, sentence

_HOARD_DAYS, _HOARD_POWER = 150, 1.6
"""A level's treasure would buy so many days' food, times its depth to this power."""
_HOARD_SHARES = (0.55, 0.3, 0.15)
"""With its holder, behind the secret door, and lying elsewhere."""
_TRIES = 8


class Level(NamedTuple):
    """What a key says of a level. `wet_share` of its rooms have water."""

    form: str
    what: str
    holder: str
    aim: str
    wet_share: float


class Story(NamedTuple):
    """What a key says of the whole place. `prizes` are sentences for its last rooms."""

    name: str
    kind: str
    lines: list[str]
    levels: list[Level]
    prizes: list[str]
    builder: str = ""
    entrance: str = ""
    has_pit: bool = False
    is_cleared: bool = False
    """A party has been through it, and has left no treasure."""


class Stock(NamedTuple):
    """`text` is what anyone sees on entering. `treasure` is in days' food."""

    name: str
    text: str
    secret: str | None
    treasure: int
    is_wet: bool


def word_tags(prefix: str, text: str) -> list[str]:
    """Return a tag for each word, such as `holder_goblins`, by which a table's rows follow a key."""
    return [f"{prefix}_{word}" for word in re.findall(r"\w+", text.lower())]


def stock(dug: Dug, story: Story, teller: Teller) -> list[Stock]:
    """Return the contents of every room."""
    teller = teller.where(story.kind, *word_tags("builder", story.builder))
    names: set[str] = set()
    return [
        contents
        for depth in range(1, len(story.levels) + 1)
        for contents in _level(dug, story, depth, teller.about(f"level {depth}"), names)
    ]


def _new_room(place: Teller, table: str, taken: set[str]) -> list[str]:
    """Return a name that is not `taken`, and what is seen. Once the table is spent, a quirk helps."""
    for attempt in range(2 * _TRIES):
        name, *seen = place.roll(table).split(": ", 1)
        if attempt >= _TRIES and name in taken:
            word, *quirk = place.roll("room_quirks").split(": ", 1)
            name, seen = f"{word} {name[:1].lower()}{name[1:]}".strip(), seen + quirk
        if name not in taken or table == "pit_rooms":  # One pit falls through every level.
            break
    return [name, *seen]


def _level(dug: Dug, story: Story, depth: int, teller: Teller, names: set[str]) -> list[Stock]:
    """Return the contents of a level's rooms, and add their `names` to those above."""
    level, rooms = story.levels[depth - 1], [room for room in dug.rooms if room.level == depth]
    place = teller.where(level.form, *word_tags("level", level.what))
    # Holders, treasure and marks have their own dice, so that the rooms outlast any change in them.
    held = teller.about(f"held {depth}").where(*word_tags("holder", level.holder))
    rich, marks = (place.about(f"{part} {depth}") for part in ("treasure", "marks"))
    ways = [way for way in dug.ways if way.start.level == depth]
    steps = _steps_in(rooms, dug)
    *open_rooms, vault = sorted(rooms, key=lambda room: steps.get(room.number, 99))
    den, others = open_rooms[-1], shuffled(open_rooms[1:-1], teller.luck)
    secrets: dict[int, list[str]] = {room.number: [] for room in rooms}

    def warn_of(room: Room, sign: str) -> None:
        """Put a sign in the room from which this one is first reached."""
        ends = [(x.start, x.end) for x in ways if x.floor and x.kind != "secret"]
        near = [a if b is room else b for a, b in ends if room in (a, b)]
        if near := [x for x in near if x.number in steps]:
            before = min(near, key=lambda x: steps[x.number])
            secrets[before.number].append(f"Toward {room.number}: {sign}")

    if level.holder:
        secrets[den.number].append(", ".join(filter(None, [level.holder, level.aim])))
        warn_of(den, held.roll("holder_signs"))
    for room in others[: 2 if story.kind == "dungeon" else 1]:
        trap, _, sign = place.roll("traps").partition("; ")
        secrets[room.number].append(f"Trap: {trap}" + f" (clue: {sign})" * bool(sign))
    for way in ways:
        if way.kind == "secret":
            secrets[way.start.number].append(
                f"Secret way to {way.end.number}: {place.roll('secret_doors')}"
            )
    for way in [x for x in ways if x.end.level > depth and story.levels[depth].holder][:1]:
        below = teller.about(f"below {depth}")
        below = below.where(*word_tags("holder", story.levels[depth].holder))
        secrets[way.start.number].append(f"From below: {below.roll('holder_signs')}")
    if depth == len(story.levels):
        for room, prize in zip([den, vault, others[-1]], story.prizes, strict=False):
            secrets[room.number].append(prize)
    hoard = _HOARD_DAYS * depth**_HOARD_POWER * (0.95 + 0.1 * teller.luck.random())
    caches = [den, vault, others[-1]][
        : 0 if story.is_cleared else 3 if story.kind == "dungeon" else 2
    ]
    treasure = {x.number: round(hoard * n) for x, n in zip(caches, _HOARD_SHARES, strict=False)}
    rich = rich.where("deep" if depth > 2 else "shallow")
    for number, days in treasure.items():
        secrets[number].append(
            f"Treasure: {rich.roll('hoards')} {rich.roll('hoard_places')}, worth {teller.worth(days)}"
        )

    dry = [room for room in shuffled(rooms, teller.luck) if room.kind != "pit"]
    wet = {room.number for room in dry[: round(level.wet_share * len(rooms))]}
    stocks: list[Stock] = []
    for room in rooms:
        table = (
            "pit_rooms" if room.kind == "pit" else "wet_rooms" if room.number in wet else "rooms"
        )
        name, *seen = _new_room(place, table, names)
        names.add(name)
        seen += [f"The way in is {story.entrance}"] * bool(room.number == 1 and story.entrance)
        if not secrets[room.number]:
            is_used = level.holder and (not story.builder or held.luck.random() < 0.6)
            seen.append(held.roll("holder_uses") if is_used else marks.roll("builder_marks"))
        elif story.builder and room is rooms[0]:
            seen.append(marks.roll("builder_marks"))
        text, secret = (
            " ".join(map(sentence, filter(None, x))) for x in (seen, secrets[room.number])
        )
        stocks.append(
            Stock(name, text, secret or None, treasure.get(room.number, 0), room.number in wet)
        )
    return stocks


def _steps_in(rooms: list[Room], dug: Dug) -> dict[int, int]:
    """Return how many doors from the level's way in each room is, by ways that are not secret."""
    depth = rooms[0].level
    ups = [way.start.number for way in dug.ways if way.end.level < way.start.level == depth]
    pairs = [(x.start.number, x.end.number) for x in dug.ways if x.floor and x.kind != "secret"]
    steps, queue = {[*ups, rooms[0].number][0]: 0}, [[*ups, rooms[0].number][0]]
    for number in queue:
        for other in (a + b - number for a, b in pairs if number in (a, b)):
            if other not in steps:
                steps[other] = steps[number] + 1
                queue.append(other)
    return steps
