"""`geohex trade`."""

import json
from typing import TYPE_CHECKING, Annotated

import typer

from geohex.cli.arguments import AsJson, AtlasPath
from geohex.cli.play_options import PartyName, RulesFile

if TYPE_CHECKING:
    from geohex.play.results import Trade

Lots = Annotated[list[str] | None, typer.Option(metavar="GOOD=N", help="May be given again.")]


def trade(
    atlas_path: AtlasPath,
    buy: Lots = None,
    sell: Lots = None,
    party: PartyName = None,
    rules: RulesFile = None,
    as_json: AsJson = False,
) -> None:
    """Buy and sell where the party is. With neither, list the prices.

    geohex trade a.gpkg --sell salt=10 --buy horses=2 --buy food=5
    """
    import geohex

    told = geohex.trade(atlas_path, buy=buy or (), sell=sell or (), party=party, rules=rules)
    if as_json:
        print(json.dumps(told, indent=2))
        return
    print(*(told["done"] or _price_list(told)), sep="\n")
    owned = ", ".join(f"{name} {n:,}" for name, n in (told["mounts"] | told["cargo"]).items())
    load = f"{told['pounds']:,.0f} of {told['most_pounds']:,.0f} lb"
    print(f"Money {told['money']:,.0f} ({told['purse']} here). Goods: {owned or 'none'} ({load}).")


def _price_list(told: "Trade") -> list[str]:
    """Return a table of what is for sale, what is wanted and what the party owns."""
    from geohex.play.campaign.calendar import in_words

    owned = told["cargo"] | told["mounts"]
    rows = [("Good", "Stock", "To buy", "To sell", "lb", "")]
    rows += [
        (
            x["good"],
            f"{x['stock']:,}",
            x["buy_told"] if x["stock"] else "",
            x["sell_told"],
            f"{x['pounds']:g}" if x["pounds"] else "",
            x["what"] + " (wanted)" * x["is_wanted"],
        )
        for x in told["prices"]
        if x["stock"] or x["is_wanted"] or x["good"] in owned
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    heading = f"The market of {told['place']}, on {in_words(told['date'])}:"
    return [heading, *(f"  {line}" for line in lines)]


def register(app: typer.Typer) -> None:
    app.command()(trade)
