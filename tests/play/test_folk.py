"""Personal names, and the creatures of each place."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from atlases import built, land

import geohex
from geohex.errors import GeohexError
from geohex.model.arrival import groups
from geohex.model.cultures import COMMON, bundled, load_culture
from geohex.model.folklore import FANTASY, KINDS, all_creatures, tradition_of, with_folklore
from geohex.model.hex_tags import odds, tags_at, tags_of
from geohex.model.rules import load_rules
from geohex.play.arrival.meetings import particulars
from geohex.play.arrival.wording import Names, luck_of
from geohex.play.keys.key import hex_key
from geohex.play.session import Session

PERU = {"bbox": (-75, -15.5, -70, -11.5), "year": 1450}
COMMON_LIST = r"[Dd]war[fv]|[Hh]alfling|Elven|[Gg]oblin|[Tt]roll|\b[Oo]rc|[Oo]gre|[Gg]no[ml]"


def names_of(culture, year, count, own=None):
    names, luck = Names(load_culture(culture, own or {}, year)), luck_of(1, culture)
    return [names.person(luck, ())[0] for _ in range(count)]


@pytest.mark.parametrize("year", [100, 1600])
def test_nine_in_ten_of_every_people_have_a_name_of_their_own(year):
    for culture in bundled():
        names = names_of(culture, year, 300)
        assert len(set(names)) >= 270, culture
        assert not re.search(r"[{}|+/,\d_]|  |^ | $", "\n".join(names), re.M), culture


def test_names_keep_to_their_century():
    assert not re.search("Muhammad|Ahmad", str(names_of("Arab", 100, 300)))
    assert "Muhammad" in str(names_of("Arab", 900, 300))
    assert "Ioannes" not in str(names_of("Greek", -400, 300))


def test_house_rules_can_give_forms_and_a_wrong_one_is_refused():
    own = {"people": "Al", "women": "Bo", "surnames": "Oak", "forms": "{surname} {name}"}
    rules = load_rules({"cultures": {"English": own}})
    assert set(names_of("English", 1400, 30, rules.cultures)) == {"Oak Al", "Oak Bo"}
    with pytest.raises(GeohexError, match=r"\{uncle\} is no part of a name"):
        load_rules({"cultures": {"English": {"forms": "{name} {uncle}"}}})


def test_nobody_shares_a_name_in_a_place_and_few_in_a_country():
    session, everyone = Session.of(built("Alps")), []
    for row in np.flatnonzero(session.atlas["hexes"]["habitation"].isin(["city", "town"]))[:40]:
        for place in hex_key(session, int(row), "summer")["arrival"]["places"]:
            people = [place["ruler"], *filter(None, [place["cleric"]]), *place["people"]]
            names = [place["lodging"]["host"], *(who["name"] for who in people)]
            assert len(set(names)) == len(names)
            everyone += names
    assert len(set(everyone)) > 0.9 * len(everyone) > 150


def test_every_culture_has_tales_with_each_kind_of_creature_for_any_ground():
    anywhere = {(x.tradition, x.kind) for x in all_creatures() if not x.where}
    for culture in bundled().keys() - {COMMON}:
        tradition = tradition_of(load_culture(culture, {}, 1500).lineage, "folklore")
        assert {(tradition, kind) for kind in KINDS} <= anywhere, culture


def test_peru_has_its_own_creatures_unless_a_house_rule_brings_back_the_common_list():
    atlas = built(**PERU)
    homes = atlas.sites[atlas.sites.kind.isin(["lair", "enclave"])]
    own = {x.home for x in all_creatures() if x.tradition in ("lore_andean", "lore_amazonian")}
    assert len(homes) > 5 and set(homes.name) <= own
    rows = Session.of(atlas).rows_of(atlas.sites.hex_id[atlas.sites.kind == "dungeon"]).tolist()

    def told(session):
        return json.dumps([hex_key(session, row, "summer")["arrival"]["dungeons"] for row in rows])

    session = Session.of(atlas)
    assert rows and not re.search(COMMON_LIST, told(session))
    key = hex_key(session, int(session.rows_of(homes.hex_id)[0]), "summer")
    assert key["arrival"]["creatures"][0]["what"] in " ".join(key["key"]["Secret"])
    fantasy = geohex.build(**PERU, rules={"wilds": {"creatures": FANTASY}})
    assert re.search(COMMON_LIST, str([*fantasy.sites.name]) + told(Session.of(fantasy)))
    assert not own & set(fantasy.sites.name)


def test_replacing_the_lairs_drops_folklore_too_and_adding_a_row_does_not():
    def lairs(**rows):
        table = load_rules({"tables": {"lairs": rows}}).tables["lairs"]
        return {x[2] for x in with_folklore(table, "lairs", "lore_japanese").values() if x[0]}

    assert {"Kappa's pool", "Nest"} <= lairs(nest=[1, "", "Nest"])
    assert lairs(nest=[1, "", "Nest"], replace=True) == {"Nest"}


def test_off_earth_no_beast_of_the_tropics_lives_in_a_land_of_snow():
    rules, hexes = load_rules(), pd.DataFrame(land(built(bbox=(21, 67, 29, 69.5))))
    for season in ("summer", "winter"):
        tags = tags_of(hexes, rules.tags, season, is_earth=False)
        chances = odds(rules.tables["animals"], tags).sum(axis=0)
        met = {
            name for name, chance in zip(rules.tables["animals"], chances, strict=True) if chance
        }
        assert "reindeer" in met
        assert not met & {"iguana", "peafowl", "antelope", "hippos", "peccaries", "hummingbirds"}


def test_a_mood_fits_its_animal():
    session = Session.of(built("Alps"))
    animals, row = session.rules.tables["animals"], int(land(session.atlas).index[0])
    assert groups("tempers").keys() == animals.keys() - {"tracks", "tiger"}
    tags = tags_at(session.tags("summer"), row)

    def moods(name):
        words = animals[name][2]
        return str(
            {particulars(session, row, "animals", words, tags, (n,))["mood"] for n in range(40)}
        )

    assert "fight" in moods("wolves") and "charge" in moods("boar")
    assert not re.search("fight|charge|hungry", moods("hares") + moods("ducks") + moods("owl"))


def test_the_countryside_of_roman_gaul_keeps_its_own_names_and_tales():
    atlas = built(bbox=(1.5, 46, 4, 47.5), year=100)
    heads = atlas.settlements["head"].dropna()
    assert set(land(atlas).culture) == {"Gallo-Roman"}
    assert heads.str.contains("marus|genus|gnatus|rix").mean() > 0.3
    assert tradition_of(load_culture("Gallo-Roman", {}, 100).lineage, "folklore") == "lore_gaulish"


def test_no_olives_grow_where_there_is_no_winter():
    crops = set(built(bbox=(-9, 16, -5, 17.5), year=1350).settlements["crop"].dropna())
    assert crops and "olives" not in crops
