"""What is said in a place of the sites near it. The way there is always true; the tale may not be."""

import numpy as np

from geohex.core.units import Bools, Floats
from geohex.play.arrival import sites
from geohex.play.arrival.setting import Setting, setting_of
from geohex.play.arrival.wording import Teller
from geohex.play.rows import Facts
from geohex.play.session import Session
from geohex.play.times.haunts import haunt, tenancy
from geohex.play.times.spells import opening_day

_KINDS = ("dungeon", "lair", "ruin", "hideout")
_TRIES = 8


def rumours(
    setting: Setting, row: int, number: int, count: int, teller: Teller, date: int
) -> list[Facts]:
    """Return the rumours of a hex's place. Each has a `kind`, `name`, `says` and `is_true`.

    Every site in reach rolls for a hearing by itself, so one that comes or goes moves no other.
    Each rolls again on a day of its own, so rumours go stale one by one.
    """
    session, rules = setting.session, setting.session.rules.arrival
    rows, widths = setting.near(row, max(rules.rumour_hexes, rules.dungeon_hexes))
    reach = np.array([rules.dungeon_hexes, *[rules.rumour_hexes] * 3]) + 0.1
    index, kinds = np.nonzero(session.once(_subjects)[rows] & (widths[:, None] <= reach))
    keys = session.keys[row], number, session.keys[rows[index]], kinds
    days = (date - opening_day(session, session.hexes[row]["lat"])) * session.rules.campaign.time
    spells = np.floor(days / session.rules.times.rumour_days + session.dice.uniform("stale", *keys))
    luck = session.dice.uniform("rumour", *keys, spells.astype(np.int64))
    # The near is talked of more than the far, and a dungeon from as far again.
    turns = -np.log1p(-luck) * (1 + widths[index] * np.where(kinds == 0, 0.25, 1))
    start, heard = setting.spot("settlements", row, number), []
    for turn in np.argsort(turns)[:count]:
        there, kind = int(rows[index[turn]]), _KINDS[kinds[turn]]
        own = teller.about(f"rumour of {kind} {session.keys[there]} {int(spells[turn])}")
        if rumour := _rumour(setting, start, there, kind, own, date):
            heard.append(rumour)
    return heard


def _rumour(
    setting: Setting, start: Floats, row: int, kind: str, teller: Teller, date: int
) -> Facts | None:
    if (held := tenancy(setting.session, row, kind, date)).cleared:
        return None
    is_true = teller.luck.random() < setting.session.rules.arrival.true_share
    # A lie is rolled on the same table as the truth, and for the same ground, so that it sounds alike.
    liar = setting.teller(row, f"lie {teller.luck.random()}", is_wild=True)
    end, name, truth, table = None, None, None, ""
    if kind == "ruin" and (found := sites.ruin(setting, row, date)):
        name, truth, table = found["title"], found["secret"], "ruin_secrets"
    elif kind == "hideout" and (found := sites.band(setting, row, date)):
        row = haunt(setting, row, date)
        name, truth, table = f"{found['leader']}'s band", found["plan"], "band_plans"
    elif kind in ("dungeon", "lair"):
        there = enumerate(setting.session.held("sites", row))
        number, site = next((n, site) for n, site in there if site["kind"] == kind)
        name, end = site["name"], setting.spot("sites", row, number)
        if kind == "lair":
            truth, table = setting.teller(row, "lair", held.number).roll("lair_truths"), "lair_lies"
        else:
            truth, table = setting.teller(row, "dungeon").about("lure").roll("lures"), "lures"
    lies = (lie for _ in range(_TRIES) if (lie := liar.roll(table)) and _differs(lie, truth or ""))
    if not (name and truth):
        return None
    says = truth if is_true else next(lies, truth)
    told = {"kind": kind, "name": name, "says": says, "is_true": says == truth}
    return told | setting.pointer(start, row, end)


def _differs(lie: str, truth: str) -> bool:
    """Tell whether two tales differ by more than a name or a number."""
    words, others = set(lie.split()), set(truth.split())
    return len(words & others) < len(words) / 3


def _subjects(session: Session) -> Bools:
    """Mark each hex's kinds of site. The game master's own are theirs to spread word of."""
    setting = session.once(setting_of)
    held = np.zeros((len(session.keys), len(_KINDS)), bool)
    table = session.atlas["sites"]
    homes = session.rows_of(table["hex_id"])
    is_own = (table["text"].notna() | table["subkind"].notna()).to_numpy()
    for column, kind in enumerate(_KINDS[:2]):
        is_kind = table["kind"].isin([kind]).to_numpy() & (homes >= 0)
        held[homes[is_kind], column] = True
        held[homes[is_kind & is_own], column] = False
    held[np.isin(session.keys, [key for _, key in session.atlas.record.place_rows]), 0] = False
    held[:, 2], held[:, 3] = setting.has_ruin, setting.has_hideout
    return held
