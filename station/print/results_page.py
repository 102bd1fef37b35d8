"""The results as one HTML file, to put on a club's site or send round. It has no script and loads nothing."""

from collections.abc import Mapping

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from station.bridge import Results, Seat, Side, Strain, Suit
from station.bridge.analysis import Makeable, par
from station.print import wording
from station.print.ranking_lists import Bulletin, session_bulletin
from station.print.report import SessionReport
from station.scoring import Scores


def _with_red_suits(text: str) -> Markup:
    marked = escape(text)
    for sign in "♥♦":
        marked = marked.replace(sign, Markup('<span class="red">{}</span>').format(sign))
    # Without the selector, a phone draws a suit sign as an emoji.
    for sign in "♠♥♦♣":
        marked = marked.replace(sign, f"{sign}\ufe0e")
    return marked


_TEMPLATES = Environment(
    loader=PackageLoader("station.print"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters["suits"] = _with_red_suits
_TEMPLATES.globals.update(Seat=Seat, Side=Side, Strain=Strain, Suit=Suit, par=par, wording=wording)


def bulletin_page(title: str, details: str, bulletin: Bulletin) -> str:
    """Make one HTML page of a competition's or a ladder's lists."""
    return _TEMPLATES.get_template("bulletin.html").render(title=title, details=details, bulletin=bulletin)


def results_page(results: Results, scores: Scores, makeable: Mapping[int, Makeable]) -> str:
    """Make one HTML page of the ranking, travellers and scorecards.

    It shows every hand record in `results`. Save it as UTF-8.
    """
    # A pair's number is a user's text, so it is not fit to be an anchor.
    anchors = {each.pair: f"pair-{place}" for place, each in enumerate(scores.ranking, 1)}
    cards = {}
    if scores.matches:
        cards = {each.contestant: f"card-{place}" for place, each in enumerate(scores.matches.ranking, 1)}
        anchors = {pair: cards[one] for pair, one in results.contestants_by_pair().items()}
    return _TEMPLATES.get_template("results.html").render(
        report=SessionReport(results, scores),
        further=session_bulletin(results, scores),
        results=results,
        makeable=makeable,
        anchors=anchors,
        cards=cards,
    )
