"""What the players may read of the record: nothing that names a town which they do not know by it."""

from geohex.core.aliases import disguised
from geohex.model.atlas import Atlas
from geohex.model.communities import QUARTER
from geohex.model.terms import CTV_KINDS
from geohex.outputs.hidden_names import aliases_of
from geohex.play.keys.phrases import one
from geohex.play.rows import Facts
from geohex.play.session import Session


class Censor:
    """Takes facts of the game master's atlas, and returns them as a players' copy may tell them."""

    def __init__(self, players: Session, master: Atlas) -> None:
        places = players.atlas["settlements"]
        self._aliases = aliases_of(master, {"settlements": places})
        self._new_names = {*self._aliases.values(), *(new for *_, new in master.record.renamed)}
        self._towns = set(places["name"][places["kind"].isin(CTV_KINDS)].dropna())
        self._realms = players.atlas["realms"].set_index("name")["overlord"]

    def life(self, life: Facts, seen: Facts) -> Facts:
        """Return a hex's `life_facts`. `seen` are the players' own facts of it.

        A renamed town would be known by its landmarks and quarters, so only their kinds are told.
        """
        town = next((x["name"] for x in seen["settlements"] if x["kind"] in CTV_KINDS), None)
        is_renamed = town in self._new_names

        def named(thing: Facts, plainly: str) -> Facts:
            name = None if is_renamed else disguised(thing["name"] or "", self._aliases)
            return thing | {"name": plainly if name is None else name}

        landmarks = [named(x, one(x["kind"])) for x in life["town_landmarks"]]
        peoples = [
            named(x, f"the {x['culture']} quarter")
            if x["standing"] == QUARTER
            else x | {"name": disguised(x["name"] or "", self._aliases) or x["culture"]}
            for x in life["town_peoples"]
        ]
        return life | {
            "town_landmarks": landmarks if town else [],
            "town_peoples": peoples if town else [],
            **{role: self._ruler(life[role]) for role in ("realm_ruler", "realm_regent")},
        }

    def realm(self, realm: Facts, name: str) -> Facts:
        """Return a `realm_key` under the `name` that the players know it by."""

        def known(names: list[str]) -> list[str]:
            return [*filter(None, (disguised(x, self._aliases) for x in names))]

        wars = [
            war
            | {
                "name": disguised(war["name"], self._aliases) or "a war",
                "enemies": known(war["enemies"]) or ["a foreign power"],
                "allies": known(war["allies"]),
            }
            for war in realm["wars"]
        ]
        overlord = self._realms[name]
        return realm | {
            "name": name,
            "population": None,
            "capital": realm["capital"] if realm["capital"] in self._towns else None,
            "overlord": overlord if isinstance(overlord, str) else None,
            "towns": [town for town in realm["towns"] if town["name"] in self._towns],
            "wars": wars,
            "ways": realm["ways"] and realm["ways"] | {"kin": []},
            "past": [],  # It names realms that they may not have found.
            **{role: self._ruler(realm[role]) for role in ("ruler", "regent")},
            **{
                kind: [x for x in known(realm[kind]) if x in self._realms]
                for kind in ("neighbours", "vassals")
            },
        }

    def _ruler(self, ruler: Facts | None) -> Facts | None:
        """A name such as John of Ghent is told as the players know the town, or not at all."""
        if ruler is None:
            return None
        name, title = (disguised(ruler[part], self._aliases) for part in ("name", "title"))
        known = {part: ruler[part] for part in ("since", "is_recorded")}
        return known | {"name": name, "title": title} if name and title else None
