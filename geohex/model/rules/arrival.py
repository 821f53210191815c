"""The shape of our rules for arrival. The values and their meanings are in `play.toml`."""

from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from geohex.errors import did_you_mean
from geohex.model.arrival import TAGS, crop_tag, culture_tag, our_tables
from geohex.model.cultures import bundled
from geohex.model.rules.play import Table, check_tags
from geohex.model.rules.section import Amount, Count, Many, Positive, Section, Share, keys_among
from geohex.model.terms import SEASONS

PARTS = (
    *("landmarks", "ruins", "hideouts", "rulers", "lodging", "people", "troubles", "markets"),
    *("rumours", "dungeons", "encounters"),
)
"""Those that can be switched off."""
SIZES = ("hamlet", "village", "town", "city")
CARRIERS = ("track", "road", "river", "sea")
Reach = Annotated[Count, Field(le=10)]
BySize = Annotated[dict[str, Annotated[Count, Field(le=12)]], keys_among(SIZES)]


def _replacing(tables: Any) -> Any:
    """Spell out `replace = true` in a table: each of our rows gets a weight of 0."""
    if not isinstance(tables, dict):
        return tables
    spelt = dict(tables)
    for name, rows in tables.items():
        if isinstance(rows, dict) and isinstance(rows.get("replace"), bool):
            ours = our_tables().get(name, {}) if rows["replace"] else {}
            own = {row: value for row, value in rows.items() if row != "replace"}
            spelt[name] = {row: [0, "", ""] for row in ours} | own
    return spelt


def _are_used(tables: dict[str, Table]) -> dict[str, Table]:
    words = " ".join(row[2] for table in tables.values() for row in table.values())
    for name in tables:
        if name not in our_tables() and f"{{{name}}}" not in words:
            cure = did_you_mean(name, list(our_tables())) or f" Call it from a row, as {{{name}}}"
            raise ValueError(f"nothing rolls on the table {name}.{cure}")
    return tables


class ArrivalRules(Section):
    landmarks: bool
    ruins: bool
    hideouts: bool
    rulers: bool
    lodging: bool
    people: bool
    troubles: bool
    markets: bool
    rumours: bool
    dungeons: bool
    encounters: bool
    ruin_chance: Share
    hideout_chance: Share
    barren_share: Share
    people_count: BySize
    rumour_count: BySize
    goods_count: BySize
    far_miles: Annotated[dict[str, Amount], keys_among(SIZES)]
    staple_chance: Share
    women_rulers: Share
    true_share: Share
    rumour_hexes: Reach
    dungeon_hexes: Reach
    trade_hexes: Annotated[dict[str, Reach], keys_among(CARRIERS)]
    carriage: Annotated[dict[str, Amount], keys_among(CARRIERS)]
    local_price: Positive
    wanted_price: Positive
    bed_price: Annotated[dict[str, Amount], keys_among(SIZES)]
    harvests: Annotated[dict[str, tuple[Amount, Positive]], Field(min_length=1)]
    harvest_degrees: Positive
    season_prices: Annotated[dict[str, Positive], keys_among(SEASONS)]
    barren_price: Positive
    razed_price: Positive
    book_places: Many
    tables: Annotated[dict[str, Table], BeforeValidator(_replacing), AfterValidator(_are_used)]

    def check_tags(self, own_tags: list[str], own_cultures: list[str], crops: list[str]) -> None:
        """Refuse a row of the user's that asks for a tag which nothing has."""
        if self.tables:
            cultures = map(culture_tag, [*bundled(), *own_cultures])
            check_tags(self.tables, [*TAGS, *cultures, *map(crop_tag, crops), *own_tags])
