"""The public functions about parties and their journeys."""

from geohex.api.calls import asks, plays
from geohex.play.campaign import parties
from geohex.play.travel import navigation, routing

route = plays(routing.route, nearby=True)
ways = asks(routing.ways, nearby=True)
navigate = asks(navigation.navigate, nearby=True)
party = plays(parties.party)
