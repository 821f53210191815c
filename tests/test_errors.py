from geohex.errors import did_you_mean


def test_a_name_that_two_places_have_is_suggested_once():
    assert did_you_mean("Pariss", ["Paris", "Paris"]) == " Did you mean Paris?"
