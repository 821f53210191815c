"""A journey played a day at a time: rivers, getting lost, encounters and fatigue."""

import re
from dataclasses import asdict, dataclass, field, replace
from itertools import takewhile
from typing import cast

import numpy as np

from geohex.core.units import Floats
from geohex.geo.sphere import normalised
from geohex.model.hex_tags import Tags
from geohex.play.arrival.setting import lasting, setting_of
from geohex.play.arrival.sites import findable
from geohex.play.campaign.calendar import iso_date, season_of
from geohex.play.keys.scenery import country
from geohex.play.results import Day, NewsItem, Supplies, Weather
from geohex.play.rows import Facts
from geohex.play.session import Session, roll
from geohex.play.times.earshot import chief_place
from geohex.play.times.news import hear
from geohex.play.travel.hindrance import FLOODED, halt, has_effects, slowness
from geohex.play.travel.log import hire_words
from geohex.play.travel.moves import cross_river, ferryman, places_passed, realm_news
from geohex.play.travel.navigation import find_way, help_from, omen_text, sectors_out
from geohex.play.travel.overland import ground_of
from geohex.play.travel.party import (
    JourneyState,
    Party,
    Ride,
    burden,
    encounter_die,
    fatigue_change,
    meets,
)
from geohex.play.travel.paths import Step, in_degrees, stand_in
from geohex.play.travel.planning import plan
from geohex.play.travel.straying import displaced, wrong_turn
from geohex.play.travel.supplies import Camp, is_weak, most_carried, pay, purse_at
from geohex.play.travel.wayfarers import Road
from geohex.play.weather.day_tags import event_of, sky_of, tags_in_qhex, tags_on, weather_words

_EFFECT = re.compile(r"\[([-+][0-9]{1,6}) (food|water|fodder|money|hours?|fatigue)\]")
_MOST_NEWS, _OMEN_TRIES = 4, 6
_BLINDING = {"fog", "snow", "sandstorm"}


@dataclass
class Journey:
    """A party on its way. Each roll is keyed by the day, so stopping and going on changes none."""

    session: Session
    party: Party
    steps: list[Step]
    progress: JourneyState
    row: int
    at: Floats
    """Where they truly are."""
    _sky: Weather | None = None
    _line: list[Floats] = field(default_factory=list)
    _taken: list[Step] = field(default_factory=list)
    _thought: list[Floats] = field(default_factory=list)
    """These four are the day's. The last is its line as they believe it."""

    @property
    def has_arrived(self) -> bool:
        return self.progress.steps_done == len(self.steps) and self.progress.aim.astray is None

    @property
    def goal(self) -> int:
        return self.steps[-1].row if self.steps else self.row

    @property
    def thinks(self) -> int | None:
        """The hex in which they believe they are, if they are wrong."""
        if self.progress.aim.astray is None:
            return None
        done = self.progress.steps_done
        return self.steps[done - 1].row if done else self.session.row_of(self.progress.aim.start)

    @property
    def believed_at(self) -> Floats:
        centres = self.session.centres
        return (
            self.at
            if self.thinks is None
            else normalised(self.at + centres[self.thinks] - centres[self.row])
        )

    @property
    def ahead(self) -> list[Step]:
        return self.steps[self.progress.steps_done :]

    def _ride(self) -> Ride | None:
        """Return their craft or hired horses, if the last step left them on those."""
        if not self.progress.steps_done:
            return self.progress.ride if self.steps else self.progress.afloat
        last = self.steps[self.progress.steps_done - 1]
        rest = [*takewhile(lambda x: (x.water or x.hired) and not x.passage, self.ahead)]
        is_ashore = not last.water or self.session.hexes[self.row]["surface"] == "land"
        if not (last.water or last.hired) or (is_ashore and not rest):
            return None
        passages = [x.passage for x in self.steps[: self.progress.steps_done] if x.passage]
        return {
            "by": last.hired or self.party.by,
            "water": last.water,
            "hired": passages[-1]["hired"] if last.hired else None,
            "miles_paid": round(sum(step.miles for step in rest), 1) if last.hired else 0,
        }

    def play_day(self, *, search: bool = False) -> Day:
        """Travel, rest or search the hex for a day, and return its log."""
        session, progress, party, travel = (
            self.session,
            self.progress,
            self.party,
            self.session.rules.travel,
        )
        progress.day += 1
        progress.lately = {
            x: until for x, until in progress.lately.items() if until > progress.date
        }
        date, season = progress.date, season_of(progress.date, session.hexes[self.row]["lat"])
        woke_in = self.row
        self._sky, self._line, self._taken = sky_of(session, self.row, date), [self.at], []
        self._thought = [self.believed_at]
        is_moving = party.pace > 0 and progress.steps_done < len(self.steps) and not search
        water = self.steps[progress.steps_done].water if is_moving else None
        weather = weather_words(session, self._tags(), self._sky, self._keys(0))
        event = event_of(session, self._tags(water), self._sky, self._keys(0))
        event = event if event and progress.is_new(event) else None
        is_exhausted = progress.fatigue > 0 and party.load + progress.fatigue >= sum(
            travel.slots[:2]
        )
        moves: list[Facts] = []
        shed, spent, change = None, 0, 0
        if search:
            moves.append(self._search())
        elif party.pace == 0 or is_exhausted:
            is_civil = self._tags()["settled"][0]
            shed = roll(
                session.dice,
                travel.rest_die["civilised" if is_civil else "wild"],
                "rest",
                *self._keys(0),
            )
            change = -shed
        else:
            spent = self._march(moves)
            means = self._means(self._taken[-1]) if self._taken else self._means(None)
            change = fatigue_change(means, min(max(spent, 1), 3), travel)
        progress.fatigue = min(max(progress.fatigue + change, 0), sum(travel.slots) - party.load)
        has_evening = spent <= travel.evening_qhexes or party.is_by_boat
        progress.ride = self._ride()
        left = round(sum(step.miles for step in self.ahead), 1)
        progress.miles_left = None if self.has_arrived else left
        foraging = session.rules.supplies.forage_day if search or shed else float(has_evening)
        camp = self._camp(woke_in, foraging, is_moving=is_moving)
        news = self._news(is_moving=bool(self._taken))
        progress.date += 1
        thinks = self.thinks
        return {
            "day": progress.day,
            "date": iso_date(date),
            "season": season,
            "weather": weather,
            "sky": self._sky,
            "event": event,
            "rest_roll": shed,
            "moves": moves,
            "miles": round(sum(move.get("miles", 0) for move in moves), 1),
            "hex_id": session.hexes[self.row]["hex_id"],
            "label": session.hexes[self.row]["label"],
            "thinks_label": None if thinks is None else session.hexes[thinks]["label"],
            "fatigue": progress.fatigue,
            "slots_filled": party.load + progress.fatigue,
            "slots": travel.slots[0],
            "burden": burden(party.load + progress.fatigue, travel),
            "has_evening": has_evening,
            "camp": camp,
            "news": news,
            "purse": purse_at(session, self.row if thinks is None else thinks, progress),
            "supplies": cast(Supplies, asdict(progress.stores))
            if session.rules.campaign.supplies
            else None,
            "line": in_degrees(self._line),
            "thinks_line": None if thinks is None else in_degrees(self._thought),
        }

    def _news(self, *, is_moving: bool) -> list[NewsItem]:
        """Return what they hear in the towns that they pass, and in any settlement where they stop."""
        world, progress = self.session.once(lasting), self.progress
        if self.thinks is not None:
            return []
        passed = (row for step in self._taken if step.water != "sea" for row in step.reaches)
        rows = [row for row in passed if (place := chief_place(world, row)) and place.is_town]
        has_stopped = (self.has_arrived or not is_moving) and not progress.is_at_sea
        if has_stopped and chief_place(world, self.row):
            rows.append(self.row)
        return [
            x
            for row in dict.fromkeys(rows)
            for x in hear(world, row, progress.date, progress, _MOST_NEWS)
        ]

    def _march(self, moves: list[Facts]) -> int:
        """Add the day's moves, and return the qhexes' worth of time that they took."""
        progress, party, spent, won = self.progress, self.party, 0, 0
        allowed = party.pace
        if party.is_by_boat:
            travel = self.session.rules.travel
            allowed = max(travel.boats[party.by].qhexes_a_day * party.pace // travel.usual_pace, 1)
        while spent < allowed and not self.has_arrived:
            if progress.qhexes_owed >= 1:
                progress.qhexes_owed -= 1
                spent += 1
                moves.append({"kind": "delay"})
                continue
            if self.thinks is not None and not self._may_stay_astray():
                spent += 1
                moves.append({"kind": "delay", "finds_way": self._find_the_way()})
                continue
            if why := self._halt(step := self.steps[progress.steps_done]):
                moves.append({"kind": "delay", "halt": why})
                break
            if step.river:
                move = cross_river(
                    self.session,
                    step,
                    self._means(step),
                    progress,
                    tags_on(self.session, step.row, progress.date, self._sky),
                    self._keys(0)[-1],
                )
                move |= {"unpaid": self._pay(move["fare"])} if move.get("fare") else {}
                progress.steps_done += 1
            else:
                move = self._enter(step, spent + won)
            moves.append(move | self._board(step))
            spent += move["kind"] != "river" or move["crossing"] in ("ford", "built", "boat")
            # A fair wind or fresh horses win back time, a move's worth at once.
            while progress.qhexes_owed <= -1:
                progress.qhexes_owed += 1
                spent, won = spent - 1, won + 1
        return spent

    def _means(self, step: Step | None) -> Party:
        """Return the party as it travels on a step."""
        if self.party.by != "any":
            return self.party
        return replace(self.party, by=step.hired if step and step.hired else "foot")

    def _halt(self, step: Step) -> str | None:
        session, date = self.session, self.progress.date
        if (
            step.passage
            and session.dice.uniform(f"{step.hired} leaves", date, session.keys[self.row])
            >= step.passage["chance"]
        ):
            return f"They wait for {hire_words(step.passage)} bound for {step.passage['to_name']}."
        if self._sky and has_effects(session.rules):
            here = self.row if self.thinks is None else step.row
            why = halt(session, step, self._means(step).by, here, date, self._sky, self.goal)
            is_ferried = (
                why
                and why.startswith(FLOODED)
                and step.river
                and ferryman(session, step.river, self._means(step))
            )
            return None if is_ferried else why
        return None

    def _board(self, step: Step) -> Facts:
        if not step.passage:
            return {}
        told = ("by", "hired", "from_name", "to_name", "fare", "fare_told", "in", "is_aboard")
        passage = {name: step.passage[name] for name in told}
        return {"passage": passage | {"unpaid": self._pay(passage["fare"])}}

    def _pay(self, owed: float) -> float:
        return pay(self.progress.stores, owed) if self.session.rules.campaign.supplies else 0

    def _enter(self, step: Step, turn: int) -> Facts:
        session, progress, means = self.session, self.progress, self._means(step)
        meant, test = step, None
        if progress.aim.astray is not None:
            step = displaced(session, meant, self.row, progress.aim.astray) or meant
        if not (step.on_road or step.is_guided or means.is_by_boat):
            test = self._test(step, turn)
            if test["minutes"] is None:
                return {"kind": "lost", "navigation": test}
            progress.qhexes_owed += test["minutes"] / 60 / session.rules.travel.qhex_hours
            step = self._stray(meant, test, turn) or step
        cost, cause = self._cost(step, means)
        progress.qhexes_owed += cost - 1
        progress.steps_done += 1
        left, self.row, self.at = self.row, step.row, step.at
        self._line += [*step.via, step.at]
        self._thought += [*meant.via, meant.at]
        self._taken.append(step)
        move = self._arrive(step, left, turn) | {"navigation": test, "pace_set_by": cause}
        if step is not meant:
            # The players' map must not show where they are before they know it.
            move |= {"thinks_label": session.hexes[meant.row]["label"], "seen": []}
            is_plain = session.hexes[step.row]["has_road"] or self._tags()["settled"][0]
            if is_plain or (test and test["lead"] >= session.rules.wayfinding.found_lead):
                move |= {"finds_way": self._find_the_way(), "seen": [move["hex_id"]]}
        return move

    def _cost(self, step: Step, means: Party) -> tuple[float, str | None]:
        """Return the moves that a step takes, and what makes it more or fewer than usual."""
        rules, cost, cause = self.session.rules, step.cost, None
        if self._sky:
            factor, cause = slowness(
                self.session, step, means.by, self.at, self.progress.date, self._sky
            )
            cost *= factor
        if step.hired == "horse":
            cost *= rules.choosing.relay_cost
        elif step.hired:
            cost *= self.party.pace / rules.travel.boats[step.hired].qhexes_a_day
        elif rules.campaign.supplies and is_weak(self.progress.stores, rules):
            cost, cause = cost * rules.supplies.weak_cost, cause or "weakness"
        return cost, cause

    def _arrive(self, step: Step, left: int, turn: int) -> Facts:
        """Return what is found on entering a qhex."""
        session, means, keys = self.session, self._means(step), self._keys(turn)
        die = encounter_die(means, session.rules.travel)
        rolled = roll(session.dice, die, "encounter", *keys)
        kind = meets(rolled, step.cell["person_density"], step.cell["beast_density"])
        news = realm_news(session, left, step, means, self.progress.date)
        self.progress.qhexes_owed += news["passes_lines"]
        for toll in news["tolls"]:
            toll["unpaid"] = self._pay(toll["owed"])
        return step.cell | {
            "kind": "qhex",
            "by": means.by,
            "hex_id": session.hexes[step.row]["hex_id"],
            "label": session.hexes[step.row]["label"],
            "miles": round(step.miles, 1),
            "on_road": step.on_road,
            "country": country(session.hexes[step.row]),
            "seen": [
                session.hexes[row]["hex_id"] for row in dict.fromkeys([*step.reaches, step.row])
            ],
            "places": places_passed(session, step),
            **news,
            "encounter_die": die,
            "encounter_roll": rolled,
            "encounter": Road(session, step.row, self.progress, keys).meeting(
                kind, self._tags(step.water), on_road=step.on_road
            ),
        }

    def _test(self, step: Step, turn: int) -> Facts:
        """Roll the navigator's die, and let its omen take effect."""
        session, party, progress, rules = (
            self.session,
            self.party,
            self.progress,
            self.session.rules.navigation,
        )
        keys = progress.day, turn, int(session.keys[step.row])
        test = find_way(
            session,
            keys,
            int(sectors_out(session, step.at[None])[0]),
            party.navigator or rules.navigator_die,
            help_from(party.directions, party.map, rules),
            rules.least_minutes.get(step.cell["vegetation"], 0),
        )
        tags = tags_in_qhex(
            session, tags_on(session, step.row, progress.date, self._sky), step.cell
        )
        omens = (
            omen_text(session, test["omen"], tags, (*keys, *range(n))) for n in range(_OMEN_TRIES)
        )
        # An omen must take effect, so a table too short for a week's travel repeats itself.
        test["omen_text"] = next(
            (x for x in omens if x is None or progress.is_new(x)), None
        ) or omen_text(session, test["omen"], tags, keys)
        for amount, what in _EFFECT.findall(test["omen_text"] or ""):
            if what.startswith("hour"):
                progress.qhexes_owed += int(amount) / session.rules.travel.qhex_hours
            elif what == "fatigue":
                progress.fatigue = max(progress.fatigue + int(amount), 0)
            elif session.rules.campaign.supplies and (
                what != "fodder" or most_carried(party, session.rules)[what]
            ):
                change = int(amount) * (party.people if what == "money" else 1)
                setattr(progress.stores, what, max(getattr(progress.stores, what) + change, 0))
        return test

    def _stray(self, step: Step, test: Facts, turn: int) -> Step | None:
        """Return the wrong step, if a failed test begins to lead them astray."""
        session, progress = self.session, self.progress
        can_stray = (
            self._means(step).by in ("foot", "horse")
            and not step.passage
            and not progress.aim.spots
        )
        if not (session.rules.campaign.getting_lost and can_stray) or self.thinks is not None:
            return None
        is_blind = bool(self._sky and _BLINDING.intersection(self._sky["conditions"]))
        ahead = self.ahead
        side = wrong_turn(session, ahead, self.row, test["lead"], is_blind, self._keys(turn))
        if side is None:
            return None
        progress.aim = replace(progress.aim, astray=side)
        return displaced(session, step, self.row, side)

    def _may_stay_astray(self) -> bool:
        """They find out when a road, a river or their goal is not where it should be."""
        side, ahead = self.progress.aim.astray, self.ahead
        if side is None or len(ahead) < 2:
            return False
        if (step := ahead[0]).river or step.on_road or step.passage or step.water:
            return False
        return displaced(self.session, step, self.row, side) is not None

    def _find_the_way(self) -> Facts:
        """Plan again from where they truly are, and return the two hexes."""
        progress, hexes = self.progress, self.session.hexes
        assert self.thinks is not None
        found = {"label": hexes[self.row]["label"], "thought": hexes[self.thinks]["label"]}
        done = self.steps[: progress.steps_done]
        progress.aim = replace(
            progress.aim.from_here(hexes[self.row]["hex_id"], progress.date),
            miles_before=progress.aim.miles_before + sum(step.miles for step in done),
            qhexes_before=progress.aim.qhexes_before + sum(step.river is None for step in done),
        )
        self.steps, progress.steps_done = (
            plan(self.session, progress.aim, self.party, progress.fords),
            0,
        )
        self._thought.append(self.at)
        return found

    def _search(self) -> Facts:
        """Return a day spent going over the hex, with what it `finds`."""
        session, row = self.session, self.row
        cell = stand_in(session, row, ground_of(session, row))
        places = session.held("settlements", row)
        sites = [site for site in session.held("sites", row) if site["name"]]
        sites += findable(session.once(lasting).once(setting_of), row, self.progress.date)
        sites += [place for place in places if place["is_secret"]]
        known = session.held("my_finds", row)
        is_new = [
            x.get("is_secret", True) and all(x["name"] != y["name"] for y in known) for x in sites
        ]
        luck = session.dice.uniform(
            "search", self.progress.date, session.keys[row], np.arange(len(sites))
        )
        found = [
            (x, new)
            for x, new, p in zip(sites, is_new, luck, strict=True)
            if not new or p < session.rules.wayfinding.search_chance
        ]
        finds = [
            {"name": x["name"], "kind": x.get("subkind") or x["kind"], "was_hidden": bool(new)}
            for x, new in (*((place, False) for place in places if not place["is_secret"]), *found)
        ]
        move = self._arrive(Step(row, self.at, cell=cell), row, 0)
        move |= {
            "navigation": None,
            "pace_set_by": None,
            "finds": finds,
            "unfound": len(sites) - len(found),
        }
        if (thinks := self.thinks) is not None:
            move |= {"thinks_label": session.hexes[thinks]["label"], "seen": []}
        return move

    def _camp(self, woke_in: int, foraging: float, *, is_moving: bool) -> list[str]:
        session, afloat = self.session, self.progress.afloat
        if not session.rules.campaign.supplies:
            return []
        if afloat and afloat["hired"] and is_moving:
            self.progress.stores.hungry_days = self.progress.stores.thirsty_days = 0
            return []  # The fare pays for the meals of the passage, and not for those of a halt.
        rows = [row for step in self._taken if step.water != "sea" for row in step.reaches]
        rows = rows if self.progress.is_at_sea else [woke_in, *rows]
        ashore = [row for row in (*rows, self.row) if session.hexes[row]["surface"] == "land"]
        is_fresh = bool(afloat and afloat["water"] in ("river", "lake"))
        sky = sky_of(session, self.row, self.progress.date)
        return Camp(
            session,
            self.party,
            self.progress.stores,
            self.progress.date,
            ashore,
            sky,
            is_fresh,
            foraging,
            self._days_to_market(),
        ).make()

    def _days_to_market(self) -> float:
        """Return how long it may be, with delays, before food can be bought again."""
        is_settled, ahead = self.session.tags("summer")["settled"], self.ahead
        markets = (
            n
            for n, step in enumerate(ahead)
            if step.water != "sea" and any(is_settled[step.reaches])
        )
        return 1.5 * next(markets, len(ahead))

    def _keys(self, turn: int) -> tuple[int, int, int]:
        return self.progress.day, turn, int(self.session.keys[self.row])

    def _tags(self, water: str | None = None) -> Tags:
        return tags_on(self.session, self.row, self.progress.date, self._sky, water)
