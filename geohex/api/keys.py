"""The public functions about one place."""

from geohex.api.calls import asks, plays
from geohex.play import economy as cities
from geohex.play.campaign import marks
from geohex.play.keys import key
from geohex.play.weather import report

show = asks(key.show, nearby=True)
weather = asks(report.weather, nearby=True)
mark = plays(marks.mark)
economy = plays(cities.economy)
