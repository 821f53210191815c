"""Who is on the road: travellers from real places, the bands that hide nearby, and soldiers. Ours."""

import re
from dataclasses import dataclass

from geohex.model.arrival import groups
from geohex.model.hex_tags import Tags
from geohex.play.arrival import sites
from geohex.play.arrival.setting import lasting, setting_of
from geohex.play.arrival.wording import Teller, weighted
from geohex.play.rows import Facts
from geohex.play.session import Session, roll
from geohex.play.times.earshot import Place, chief_place, discreetly
from geohex.play.times.events import side_name
from geohex.play.times.news import earshot, hear
from geohex.play.times.wars import war_in
from geohex.play.travel.encounters import roll_encounter
from geohex.play.travel.party import WEEK_DAYS, JourneyState

_BANDITS = "outlaws"
"""The row of `tables.people` that is the band of a hideout."""
_BAND_HEXES, _HOME_HEXES = 2, 2
_TRIES = 4


@dataclass(frozen=True)
class Road:
    """One qhex of a party's way, on one day. `keys` are those of its dice."""

    session: Session
    row: int
    progress: JourneyState
    keys: tuple[int, ...]

    @property
    def _world(self) -> Session:
        return self.session.once(lasting)

    def meeting(self, kind: str | None, tags: Tags, *, on_road: bool) -> Facts | None:
        """Return what is met, if the encounter die gave a `kind`. Nothing comes twice in a week."""
        is_ours = self.session.rules.campaign.time and self.session.rules.arrival.encounters
        if is_ours and on_road and (soldiers := self._soldiers()):
            return soldiers
        if not kind:
            return None
        band = self._band() if is_ours and kind == "people" else None
        barred = {
            x.removeprefix(f"{kind} ")
            for x, until in self.progress.lately.items()
            if until > self.progress.date
        }
        barred |= {_BANDITS} if is_ours and not band else set()
        met = roll_encounter(self.session, self.row, kind, tags, self.keys, barred)
        if met["row"] is None:
            return None
        self.progress.lately[f"{kind} {met['row']}"] = self.progress.date + WEEK_DAYS
        if band and met["row"] == _BANDITS:
            what = f"{band['band']}, of {band['leader']}'s band, {met['what'].partition(', ')[2]}".rstrip(
                ", "
            )
            return met | {
                "what": what,
                "number": min(met["number"], band["number"]),
                "hideout": band["label"],
            }
        has_story = is_ours and kind == "people" and met["number"]
        return (
            met | {"traveller": self._traveller(groups("roamers").get(met["row"]))}
            if has_story
            else met
        )

    def _teller(self, place: Place | None) -> Teller:
        """The party's dice, with the names of a place."""
        setting, what = self.session.once(setting_of), f"wayfarer {[*map(int, self.keys)]}"
        if place is None:
            return setting.teller(self.row, what)
        return setting.teller(
            place.row, what, culture=place.facts["culture"], faith=place.facts["faith"]
        )

    def _band(self) -> Facts | None:
        setting = self._world.once(setting_of)
        for row in setting.near(self.row, _BAND_HEXES)[0].tolist():
            if (band := sites.hideout(setting, row, self.progress.date)) and not band["cleared"]:
                return band | {"label": self.session.hexes[row]["label"]}
        return None

    def _soldiers(self) -> Facts | None:
        session = self.session
        war = war_in(self._world, self.row, self.progress.date)
        if (
            not war
            or session.dice.uniform("soldiers", *self.keys) >= session.rules.times.soldier_chance
        ):
            return None
        teller, home = self._teller(None), war.side_of(session.hexes[self.row]["realm"]) or 0
        side = side_name(war, home if teller.luck.random() < 0.65 else 1 - home)
        side = discreetly(self._world, side, "a far realm")
        teller = teller.about("war", side=side)
        tries = (teller.roll("war_meetings") for _ in range(_TRIES))
        if not (
            what := next(
                (x for x in tries if x and self.progress.is_new(x.replace(side, ""))), None
            )
        ):
            return None
        number = re.match(r"\d+", what)
        return {
            "kind": "people",
            "row": "war",
            "hour": roll(session.dice, session.rules.travel.qhex_hours, "hour", *self.keys),
            "what": what,
            "number": int(number[0]) if number else 1,
            "yards": 20 * roll(session.dice, 12, "yards", *self.keys),
            "mood": teller.roll("moods") or None,
            "doing": None,
            "traveller": self._traveller(None, has_errand=False),
        }

    def _traveller(self, errands: str | None, *, has_errand: bool = True) -> Facts | None:
        """Return a `name`, the place that they are `from`, their `errand`, and that place's `news`.

        One with a table of `errands` comes from a town and is bound for another. Others live close by.
        """
        world, luck = self._world, self._teller(None).luck
        ear = earshot(world, self.row)
        towns = [x for x in ear.places if x.is_town]
        near = (
            chief_place(world, x)
            for x in world.once(setting_of).near(self.row, _HOME_HEXES)[0].tolist()
        )
        home, goal = next(filter(None, near), None), None
        if towns and (errands or not home):
            # Those from afar are met less often than their towns are heard of.
            home = weighted(towns, [ear.pull(x) * (1 + ear.days[x.row]) for x in towns], luck)
            here = world.centres[self.row]
            ahead = [
                x
                for x in towns
                if (world.centres[x.row] - here) @ (world.centres[home.row] - here) <= 1e-9
            ]
            goal = next((x for x in ahead if x != home), None)
        if home is None:
            return None
        teller = self._teller(home).about("who", place=goal.name if goal else "")
        name, table = teller.person()[0], errands if errands and goal else "local_errands"
        left = self.progress.date - int(ear.days.get(home.row, 0))
        return {
            "name": name,
            "from": home.name,
            "hex_id": world.hexes[home.row]["hex_id"],
            "errand": f"{'on the way' if table == errands else 'out'} {teller.roll(table)}"
            if has_errand
            else None,
            "news": hear(world, home.row, left, self.progress, 1),
        }
