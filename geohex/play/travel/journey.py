"""A journey played a day at a time: rivers, getting lost, encounters and fatigue (rules §8)."""

from dataclasses import dataclass, field
from itertools import count

import numpy as np

from geohex.core.units import Floats
from geohex.geo.sphere import to_lonlat
from geohex.model.hex_tags import choose, tags_at, tags_on_water
from geohex.play.campaign.seasons import date_of, season_on
from geohex.play.realms import toll_posts
from geohex.play.results import Day
from geohex.play.rows import Facts
from geohex.play.session import Session, roll
from geohex.play.travel.navigation import find_way, help_from, sectors_out
from geohex.play.travel.overland import serves
from geohex.play.travel.party import Party, burden, encounter_die, fatigue_change, ford_die, meets
from geohex.play.travel.paths import Step


@dataclass
class JourneyState:
    """All that one day hands on to the next."""

    day_of_year: int
    day: int = 0
    fatigue: int = 0
    steps_done: int = 0
    qhexes_owed: float = 0
    """Time that was lost and is not yet made good."""
    fords: dict[frozenset[str], str] = field(default_factory=dict)


@dataclass
class Journey:
    """A party on its way. Each roll is keyed by the day, so stopping and going on changes none."""

    session: Session
    party: Party
    steps: list[Step]
    progress: JourneyState
    row: int
    at: Floats

    @property
    def has_arrived(self) -> bool:
        return self.progress.steps_done == len(self.steps)

    @property
    def _season(self) -> str:
        return season_on(self.progress.day_of_year, self.session.hexes[self.row]["lat"])

    @property
    def _water(self) -> str | None:
        """Return what the party floats on as a day of travel begins."""
        is_moving = self.party.pace > 0 and not self.has_arrived
        return self.steps[self.progress.steps_done].water if is_moving else None

    def play_day(self) -> Day:
        """Travel or rest for a day, and return its log."""
        progress, party, travel = self.progress, self.party, self.session.rules.travel
        progress.day += 1
        date, season = date_of(progress.day_of_year), self._season
        weather, event = self._draw("weather", 0), self._draw("events", 0, self._water)
        if event == self.session.rules.tables["events"]["quiet"][2]:
            event = None
        moves: list[Facts] = []
        line, shed = [self.at], None
        is_exhausted = progress.fatigue > 0 and party.load + progress.fatigue >= sum(
            travel.slots[:2]
        )
        if party.pace == 0 or is_exhausted:
            is_civil = self.session.tags(self._season)["settled"][self.row]
            shed = self._roll(travel.rest_die["civilised" if is_civil else "wild"], "rest", 0)
            change, spent = -shed, 0
        else:
            spent = self._march(moves, line)
            change = fatigue_change(party, max(spent, 1), travel)
        progress.fatigue = min(max(progress.fatigue + change, 0), sum(travel.slots) - party.load)
        progress.day_of_year += 1
        return {
            "day": progress.day,
            "date": date,
            "season": season,
            "weather": weather,
            "event": event,
            "rest_roll": shed,
            "moves": moves,
            "miles": round(sum(move.get("miles", 0) for move in moves), 1),
            "label": self.session.hexes[self.row]["label"],
            "fatigue": progress.fatigue,
            "slots_filled": party.load + progress.fatigue,
            "slots": travel.slots[0],
            "burden": burden(party.load + progress.fatigue, travel),
            "has_evening": spent <= travel.evening_qhexes or party.is_by_boat,
            "line": np.column_stack(to_lonlat(np.array(line))).round(5).tolist(),
        }

    def _march(self, moves: list[Facts], line: list[Floats]) -> int:
        """Add the day's moves, and return the qhexes' worth of time that they took."""
        progress, party, spent = self.progress, self.party, 0
        allowed = party.pace
        if party.is_by_boat:
            travel = self.session.rules.travel
            usual = travel.boats[party.by].qhexes_a_day
            allowed = max(usual * party.pace // travel.usual_pace, 1)
        while spent < allowed and not self.has_arrived:
            step = self.steps[progress.steps_done]
            if progress.qhexes_owed >= 1:
                progress.qhexes_owed -= 1
                spent += 1
                moves.append({"kind": "delay"})
                continue
            move = self._cross(step, step.river) if step.river else self._enter(step, spent)
            spent += move["kind"] != "river" or move["crossing"] in ("ford", "built")
            moves.append(move)
            if move["kind"] != "lost":
                progress.steps_done += 1
            if move["kind"] == "qhex":
                self.at = step.at
                line += [*step.via, step.at]
        return spent

    def _enter(self, step: Step, turn: int) -> Facts:
        session, party, travel = self.session, self.party, self.session.rules.travel
        test = None
        if not (step.on_road or party.is_by_boat):
            rules = session.rules.navigation
            test = find_way(
                session,
                (self.progress.day, turn, int(session.keys[step.row])),
                int(sectors_out(session, step.at[None])[0]),
                party.navigator or rules.navigator_die,
                help_from(party.directions, party.map, rules),
                rules.least_minutes.get(step.cell["vegetation"], 0),
            )
            if test["minutes"] is None:
                return {"kind": "lost", "navigation": test}
            self.progress.qhexes_owed += test["minutes"] / 60 / travel.qhex_hours
        self.progress.qhexes_owed += step.cost - 1
        left, self.row = self.row, step.row
        die = encounter_die(party, travel)
        rolled = self._roll(die, "encounter", turn)
        kind = meets(rolled, step.cell["person_density"], step.cell["beast_density"])
        encounter = kind and {
            "kind": kind,
            "hour": self._roll(travel.qhex_hours, "hour", turn),
            "what": self._draw("people" if kind == "people" else "animals", turn, step.water),
        }
        held = [x for row in step.reaches for x in session.held("settlements", row)]
        sites = [x for row in step.reaches for x in session.held("sites", row)]
        return step.cell | {
            "kind": "qhex",
            "hex_id": session.hexes[step.row]["hex_id"],
            "label": session.hexes[step.row]["label"],
            "miles": round(step.miles, 1),
            "on_road": step.on_road,
            "seen": [
                session.hexes[row]["hex_id"] for row in dict.fromkeys([*step.reaches, step.row])
            ],
            "places": [
                {"name": x["name"], "kind": x["kind"]}
                for x in held + sites
                if x["kind"] in ("city", "town", "village", "outpost", "pass", "dungeon")
            ],
            **self._realm_news(left, step),
            "navigation": test,
            "encounter_die": die,
            "encounter_roll": rolled,
            "encounter": encounter,
        }

    def _realm_news(self, left: int, step: Step) -> Facts:
        """Return the `realm` of a move, whether it `enters_realm`, and the `tolls` on the way."""
        hexes, rules = self.session.hexes, self.session.rules.realms
        realm = hexes[step.row].get("realm")
        is_new = realm != hexes[left].get("realm") and hexes[step.row]["surface"] == "land"
        owed = self.party.people * rules.toll["boat" if self.party.is_by_boat else self.party.by]
        tolls = [
            {"outpost": post["name"], "realm": hexes[row]["realm"], "owed": owed, "in": rules.coins}
            for row in step.reaches
            for post in toll_posts(self.session, row)
            if owed and step.water != "sea"
        ]
        return {"realm": realm, "enters_realm": is_new, "tolls": tolls}

    def _cross(self, step: Step, river: Facts) -> Facts:
        move = {"kind": "river", **river, "at": [float(x) for x in to_lonlat(step.at)]}
        if river["crossing"] not in ("ford", "no ford"):
            return move
        travel, border = self.session.rules.travel, frozenset(river["between"])
        tags = tags_at(self.session.tags(self._season), step.row)
        known = self.progress.fords.get(border)
        if known == "bridge":
            return move | {"crossing": "bridge"}
        if river["crossing"] == "no ford":
            days = travel.bridge_days["trees" if tags["woods"][0] else "open"]
            self.progress.qhexes_owed += days * self.party.pace - 1
            self.progress.fords[border] = "bridge"
            return move | {"crossing": "built", "found": "bridge", "days": days}
        water = int(tags["high_water"][0]) - int(tags["low_water"][0])
        die, rolls = ford_die(river["points"], water, travel), []
        finds = {rolled: kind for kind, rolled in travel.ford_rolls.items()}
        for attempt in count():
            if serves(self.progress.fords.get(border), self.party):
                break
            rolls.append(self._roll(die, f"ford {self.progress.steps_done}", attempt))
            if rolls[-1] in finds:
                self.progress.fords[border] = finds[rolls[-1]]
        hours = max(len(rolls) - 1, 0) * travel.ford_search_hours
        self.progress.qhexes_owed += hours / travel.qhex_hours
        return move | {
            "die": die,
            "rolls": rolls,
            "found": self.progress.fords[border],
            "hours_wasted": hours,
            "strength_test": water > 0 or self.session.hexes[step.row]["rapids"] != "none",
        }

    def _roll(self, sides: int, purpose: str, turn: int) -> int:
        keys = self.progress.day, turn, int(self.session.keys[self.row])
        return roll(self.session.dice, sides, purpose, *keys)

    def _draw(self, table: str, turn: int, water: str | None = None) -> str | None:
        session = self.session
        luck = session.dice.uniform(table, self.progress.day, turn, session.keys[[self.row]])
        tags = tags_at(session.tags(self._season), self.row)
        tags = tags_on_water(tags, water) if water else tags
        return choose(session.rules.tables[table], tags, luck)[0]
