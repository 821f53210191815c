"""The public functions about parties: their journeys, news and trade."""

from geohex.api.calls import asks, plays
from geohex.play.campaign import parties, waiting
from geohex.play.campaign import trade as markets
from geohex.play.times import news as tidings
from geohex.play.travel import navigation, routing

route = plays(routing.route, nearby=True)
ways = asks(routing.ways, nearby=True)
navigate = asks(navigation.navigate, nearby=True)
party = plays(parties.party)
wait = plays(waiting.wait, nearby=True)
trade = plays(markets.trade, nearby=True)
news = asks(tidings.news, nearby=True)
