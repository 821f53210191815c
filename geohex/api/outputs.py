"""The public functions that write maps, books and other programs' files."""

from geohex.api.calls import asks
from geohex.outputs import journal as journals
from geohex.outputs import publish

render = asks(publish.render)
export = asks(publish.export)
journal = asks(journals.journal)
