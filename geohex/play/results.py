"""What the functions of play return. Each is a plain dict, and is what `--json` prints.

`took` is a sentence that says which place a name was taken to mean.
"""

from typing import Any, NotRequired, TypedDict

Row = dict[str, Any]
"""A row of a layer, with the columns that docs/layers.md lists."""


class Roll(TypedDict):
    """The `detail` is its when, its where or its how many."""

    result: str | None
    detail: str | None
    odds: dict[str, float]


class ChanceStep(TypedDict):
    reason: str
    factor: float


class Weather(TypedDict):
    """One day. `temp_c` is its mean, `rain_mm` counts snow as water, and `snow_cm` is what lies."""

    date: str
    temp_c: float
    low_c: float
    high_c: float
    rain_mm: float
    snow_cm: int
    wind_m_s: float
    wind_from_deg: int
    daylight_hours: float
    moon: str
    conditions: list[str]
    text: str


class Forecast(TypedDict):
    """From `weather`."""

    hex_id: str
    label: str
    took: str | None
    days: list[Weather]


class Arrival(TypedDict):
    """Our additions to a key. docs/arrival.md lists the keys of each."""

    landmark: str | None
    ruin: dict[str, Any] | None
    hideout: dict[str, Any] | None
    dungeons: list[dict[str, Any]]
    lairs: list[dict[str, Any]]
    creatures: list[dict[str, Any]]
    plight: dict[str, Any] | None
    places: list[dict[str, Any]]


class Link(TypedDict):
    """A name as a key spells it, and the hex that it points to."""

    name: str
    kind: str
    hex_id: str
    label: str


class Ruler(TypedDict):
    """One who is not on record is invented, and has no year `since` which they rule."""

    name: str
    title: str
    since: int | None
    is_recorded: bool


class RealmKey(TypedDict):
    """A realm in a `year`. Its `population`, `towns`, `neighbours` and `vassals` are of this map."""

    name: str
    year: int
    is_recorded: bool
    form: str
    government: str | None
    ruler: Ruler | None
    regent: Ruler | None
    culture: str
    faith: str
    coin: dict[str, Any]
    population: int | None
    capital: str | None
    overlord: str | None
    towns: list[dict[str, Any]]
    neighbours: list[str]
    vassals: list[str]
    ways: dict[str, Any] | None
    past: list[dict[str, Any]]
    wars: list[dict[str, Any]]


class HexKey(TypedDict):
    """From `show`. It also has every column of `hexes`."""

    hex_id: str
    label: str
    lon: float
    lat: float
    surface: str
    vegetation: str | None
    took: str | None
    season: str
    date: str | None
    sky: Weather | None
    flows_to_label: str | None
    flows_to_river: str | None
    is_tideless: bool
    river: Row | None
    realm_capital: str | None
    realm_overlord: str | None
    realms_beside: list[str | None]
    realm_ruler: Ruler | None
    realm_regent: Ruler | None
    realm_key: RealmKey | None
    coin: dict[str, Any] | None
    outfit: dict[str, str] | None
    staples: list[dict[str, Any]]
    town_peoples: list[dict[str, Any]]
    town_landmarks: list[dict[str, Any]]
    settlements: list[Row]
    features: list[Row]
    sites: list[Row]
    resources: list[Row]
    crossings: list[Row]
    notes: list[str]
    own_columns: Row
    chance_steps: list[ChanceStep]
    rolls: dict[str, Roll]
    arrival: Arrival
    links: list[Link]
    key: dict[str, list[str]]
    ours: list[str]
    """The headings of the `key` that are in none of the posts."""


class Marked(TypedDict):
    """From `mark`. `done` holds any of "noted", "revealed", "hidden" and "pinned".

    `spot` is the hex in words or, on a plan, the room or the town.
    """

    hex_id: str
    label: str
    spot: str
    took: str | None
    done: list[str]


class Edited(TypedDict):
    """From the edits and `undo`. `rebuilt` says whether the map was."""

    done: str
    took: list[str]
    rebuilt: bool
    notes: list[str]


class History(TypedDict):
    """From `history`."""

    undo: list[str]
    redo: list[str]


class Navigation(TypedDict):
    """From `navigate`. `minutes` is None if there is no way across."""

    label: str
    took: str | None
    district: str | None
    """In the plan of a town."""
    sectors: int
    navigator_die: int
    sector_die: int
    navigator_roll: int
    sector_roll: int
    bonus: int
    lead: int
    least_minutes: int
    minutes: int | None
    omen: str
    omen_text: str | None
    date: str | None
    encounter: str | None


class PartyOptions(TypedDict, total=False):
    """Who travels and how. None leaves an option as it was."""

    by: str | None
    pace: int | None
    people: int | None
    load: int | None
    pack_animals: bool | None
    evasive: bool | None
    carpenter: bool | None
    navigator: int | str | None
    directions: bool | None
    map: bool | None
    prefer: str | None


class Supplies(TypedDict):
    """Days of food, water and fodder for the whole party, its money, and the days gone without."""

    food: float
    water: float
    fodder: float
    money: float
    hungry_days: int
    thirsty_days: int
    unfed_days: int


class PartyState(TypedDict):
    """The position is the true one. If they are astray, they believe in `thinks_label`."""

    name: str
    hex_id: str
    label: str
    place: str
    lon: float
    lat: float
    thinks_label: str | None
    goal: str | None
    miles_left: float | None
    whereabouts: str
    """Such as "near Ribe" or "aboard a cog off Ribe"."""
    is_at_sea: bool
    date: str
    season: str
    day: int
    fatigue: int
    options: PartyOptions
    supplies: Supplies | None
    goods: dict[str, int]
    purse: str | None
    """What their money is worth in that of the land."""
    sky: Weather | None


class Parties(TypedDict):
    """From `party`."""

    took: list[str]
    parties: list[PartyState]


class Leg(TypedDict):
    """A stretch by one means. Its `days` include the wait, and the `fare` is for them all."""

    by: str
    from_name: str
    to_name: str
    miles: float
    days: float
    wait_days: float
    fare: int
    hired: str | None
    """What `by` is called where it is hired, such as "camels" or "junk"."""
    fare_told: str | None
    """The fare in local money."""


class Way(TypedDict):
    """From `ways`. `cost` is fares and food, and a `risk` of 1 is that of a day on a road."""

    by: str
    prefer: str
    days: float
    miles: float
    cost: int
    cost_told: str
    risk: float
    legs: list[Leg]
    line: list[list[float]]
    notes: list[str]
    """What the party would leave behind to take it."""
    is_begun: bool
    """The party is on this way already, and all else is of what is left of it."""


class JournalDay(TypedDict):
    day: int
    date: str
    lines: list[str]


class Journal(TypedDict):
    """From `journal`."""

    party: str
    days: list[JournalDay]
    markdown: str


class NewsItem(TypedDict):
    """The `date` is when the place heard it, and the `hex_id` is where it is said to have happened."""

    date: str
    hex_id: str
    text: str
    is_true: NotRequired[bool]
    """Left out for the players."""


class News(TypedDict):
    """From `news`."""

    place: str
    took: str | None
    since: str
    date: str
    news: list[NewsItem]


class Waited(TypedDict):
    """From `wait`. The `lines` are the game master's page."""

    party: str
    place: str
    since: str
    date: str
    spent: float
    supplies: Supplies | None
    news: list[NewsItem]
    lines: list[str]


class Price(TypedDict):
    """What the party pays for one, and gets for the first that it sells, in days' food.

    The `kind` is supply, mount, gear or cargo.
    """

    good: str
    kind: str
    buy: float
    sell: float
    stock: int
    what: str
    pounds: float
    is_wanted: bool
    buy_told: str
    sell_told: str


class Trade(TypedDict):
    """From `trade`. `done` tells the deal, and all else is as it stands afterwards."""

    party: str
    place: str
    date: str
    done: list[str]
    money: float
    purse: str
    cargo: dict[str, int]
    mounts: dict[str, int]
    pounds: float
    most_pounds: float
    prices: list[Price]


class Day(TypedDict):
    """Each of the `moves` has a `kind`: "qhex", "river", "lost" or "delay"."""

    day: int
    date: str
    season: str
    weather: str | None
    sky: Weather | None
    event: str | None
    rest_roll: int | None
    moves: list[dict[str, Any]]
    miles: float
    hex_id: str
    label: str
    thinks_label: str | None
    fatigue: int
    slots_filled: int
    slots: int
    burden: str
    has_evening: bool
    camp: list[str]
    news: list[NewsItem]
    supplies: Supplies | None
    purse: str | None
    line: list[list[float]]
    thinks_line: list[list[float]] | None


Route = TypedDict(
    "Route",
    {
        "from": str,
        "to": str,
        "took": list[str],
        "party": PartyOptions,
        "party_name": str | None,
        "miles": float,
        "qhexes": int,
        "miles_left": float,
        "has_arrived": bool,
        "notes": list[str],
        "ways": list[Way],
        "days": list[Day],
    },
)


class ResourceGroup(TypedDict):
    label: str
    kind: str
    state: str
    count: int
    people: int


class CitySeason(TypedDict):
    season: str
    begins: str
    harvest: int
    food: float
    ratio: float
    score: int
    grade: str
    store: float


class CityYear(TypedDict):
    year: int
    seasons: list[CitySeason]
    tax: float


class Economy(TypedDict):
    """From `economy`."""

    city: str
    took: str | None
    date: str | None
    season: str | None
    population: int
    refugees: int
    land_feeds: int
    resources: list[ResourceGroup]
    years: list[CityYear]
