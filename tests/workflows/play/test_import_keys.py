from station.bridge import Pair, PassedOut, Side, TravellerLine
from station.workflows.play.import_keys import BRIDGEMATE_MOVEMENT, row_keys, section_of


def test_the_stored_spellings_never_change():
    ns, ew = Pair("3", Side.NS, "B"), Pair("9", Side.EW, "B")
    plain = TravellerLine(7, ns, ew, PassedOut())
    seated = TravellerLine(7, ns, ew, PassedOut(), section="B", table=2, round=4)
    keys = list(row_keys([plain, seated, plain]))
    assert keys == ["|7|3 v 9|1", "B|7|round 4 table 2|1", "|7|3 v 9|2"]
    assert [section_of(key) for key in keys] == ["", "B", ""]
    assert BRIDGEMATE_MOVEMENT == "Bridgemate movement"
