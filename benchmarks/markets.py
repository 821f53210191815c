"""Measure how alike markets are: python benchmarks/markets.py

For the first place of every settled hex in each region, it counts the good that leads the market,
and every good on sale. It prints the commonest of each, as a share of the markets.
"""

from collections import Counter

import geohex
from geohex.api.atlas import value_of
from geohex.play.keys.key import hex_key
from geohex.play.session import Session

REGIONS = {
    "The Carpathians": ((17, 45, 27, 51), 1650),
    "Japan": ((129, 31, 141, 37.5), 1600),
    "Mali": ((-12, 10.5, 1, 18), 1350),
    "Peru": ((-80, -17, -69, -7), 1450),
    "Gaul": ((-2, 43, 8, 50), 100),
    "The Baltic": ((14, 53, 26, 60), 1400),
}


def main() -> None:
    for name, (bbox, year) in REGIONS.items():
        session = Session.of(value_of(geohex.build(bbox=bbox, year=year)))
        rows = set(session.rows_of(session.atlas["settlements"]["hex_id"]).tolist())
        places = (hex_key(session, row, "summer")["arrival"]["places"][0] for row in rows)
        markets = [[good["what"] for good in place["market"]["goods"]] for place in places]
        counts = {
            "lead": Counter(goods[0] for goods in markets if goods),
            "are on sale": Counter(good for goods in markets for good in goods),
        }
        print(f"{name} in {year}: {len(markets)} markets")
        for what, count in counts.items():
            shares = (
                f"{x.partition(',')[0]} {n / len(markets):.0%}" for x, n in count.most_common(4)
            )
            print(f"  {len(count)} goods {what}: {', '.join(shares)}")


if __name__ == "__main__":
    main()
