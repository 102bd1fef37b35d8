"""Headings, suits and seats in Dutch, French, German, Polish, Danish, Norwegian and Swedish."""

import re
import unicodedata
from collections.abc import Sequence

_WORDS = {
    # Travellers
    "BOARD": "SPEL SPIL SPILL SPIEL DONNE ETUI BRICKA GIV ROZDANIE ROZD",
    "TABLE": "TAFEL TISCH BORD STOL STARTTAFEL STARTTISCH STARTBORD",
    "ROUND": "RONDE RUNDE RUNDA ROND TOUR",
    "SECTION": "SECTIE LIJN GROEP SEKTION SEKSJON SEKTOR GRUPPE GRUPP RAEKKE",
    "PAIR": "PAAR PAIRE PAR PARA PARY",
    "CONTRACT": "CONTRAT KONTRAKT",
    "DECLARER": "LEIDER DECLARANT ALLEINSPIELER SPELFORARE SPILFORER SPILLEFORER ROZGRYWAJACY ROZGR DOOR",
    "TRICKS": "SLAGEN LEVEES STICHE STICK STIK STIKK LEWY",
    "RESULT": "RESULTAAT RESULTAT ERGEBNIS WYNIK",
    "LEAD": "UITKOMST ENTAME AUSSPIEL UTSPEL UDSPIL UTSPILL WIST",
    "SCORE": "MARQUE ANSCHRIFT ZAPIS",
    "POINTS": "PUNTEN PUNKTE POANG POENG POINT PUNKTY",
    # Lists
    "NAME": "NAAM NAMEN NOM NOMS NAVN NAMN NAZWA",
    "FIRSTNAME": "VOORNAAM ROEPNAAM VOORLETTERS PRENOM VORNAME IMIE FORNAVN FORNAMN",
    "PREFIX": "TUSSENVOEGSEL TUSSENVOEGSELS VOORVOEGSEL VOORVOEGSELS TV TUSSENV NAMENSZUSATZ PARTICULE",
    "SURNAME": "ACHTERNAAM NACHNAME FAMILIENNAME NAZWISKO EFTERNAVN ETTERNAVN EFTERNAMN",
    "PLAYER": "SPELER SPELERS JOUEUR JOUEURS SPIELER ZAWODNIK GRACZ SPILLER SPILLERE SPELARE",
    "PARTNER": "PARTENAIRE MAKKER",
    "MEMBER": "LID LIDMAATSCHAPS BONDS NBB LICENCE FFB MEMBRE ADHERENT MITGLIED MITGLIEDS DBV PID PZBS "
    "CZLONKA CZLONKOWSKI LEGITYMACJI MEDLEM MEDLEMS MID NBF DBF",
    "NUMBER": "NUMMER NUMERO NUMER NR NO NUMBER",
    "DIRECTION": "RICHTING WINDRICHTING ORIENTATION LIGNE RICHTUNG KIERUNEK LINIA RETNING RIKTNING",
    "NORTH": "NOORD NORD NORR",
    "SOUTH": "ZUID SUD SYD SOR",
    "EAST": "OOST EST OST",
    "WEST": "OUEST VEST VAST",
    "": "DE DU LA D",
}
_ENGLISH = {word: english for english, words in _WORDS.items() for word in words.split()}
_PHRASES = {
    r"\bN ?[°º]": " NUMBER ",
    r"\bNOM DE FAMILLE\b": "SURNAME",
    r"\b(IMIE I NAZWISKO|NAZWISKO I IMIE|NOM (ET )?PRENOM|PRENOM (ET )?NOM|NOM COMPLET)\b": "NAME",
    r"\bN\W?Z\b": "NS",
    r"\b(O\W?[WV]|E\W?O|W\W?E)\b": "EW",
    r"(?<=[A-Z])-?(NUMMER|NR)\b": " NUMBER",
}
_UNACCENTED = str.maketrans({"Ø": "O", "Ł": "L", "Æ": "AE"})

_STRAIN = re.compile(r"([1-7]) ?(NT|SA|BA|UT|SP|HJ|RU|KL|KR|[A-Z])(.*)")
_NO_TRUMPS = dict.fromkeys(("SA", "BA", "UT"), "NT")
_ROMANCE = {"P": "S", "C": "H", "K": "D", "T": "C", "KR": "C"}
"""Pique, coeur, carreau and trèfle, as French, German and Polish abbreviate them."""
_NORDIC = {"R": "D", "K": "C", "SP": "S", "HJ": "H", "RU": "D", "KL": "C"}
"""Ruiten or ruter, and klaveren or kløver."""
_SEATS = {"NORTH": "N", "SOUTH": "S", "EAST": "E", "WEST": "W", "Z": "S", "V": "W"}


def in_english(heading: str) -> str:
    """Translate a heading word by word, in capitals. A word that is not known stays as it is."""
    text = _unaccented(heading.replace("º", "°"))
    for phrase, english in _PHRASES.items():
        text = re.sub(phrase, english, text)
    words = [_ENGLISH.get(word, word) for word in re.findall(r"[A-Z]+|[0-9]+", text)]
    return " ".join(filter(None, sorted(words, key=lambda word: word == "NUMBER")))


def translate_play(records: Sequence[dict[str, str]], *, foreign_headings: bool) -> list[str]:
    """Put the contracts and declarers of a sheet in another language into English. Returns warnings.

    One odd letter in an English sheet is a slip, and must not turn every club contract into hearts.
    """
    found = [(record, _STRAIN.fullmatch(record.get("contract", "")[:40].upper())) for record in records]
    used = {match[2] for _, match in found if match}
    foreign = used & (_NO_TRUMPS.keys() | _ROMANCE.keys() | _NORDIC.keys()) - {"C"}
    if not foreign_headings and (len(foreign) < 2 or "D" in used):
        return []
    suits: dict[str, str] = {}
    if used.isdisjoint("SD") and (used & {"P", "T"} or ("C" in used and used & {"K", "SA"})):
        suits = _ROMANCE
    elif used.isdisjoint("CD") and used & _NORDIC.keys():
        suits = _NORDIC
    for record, match in found:
        if match:
            record["contract"] = match[1] + (suits | _NO_TRUMPS).get(match[2], match[2]) + match[3]
        if record.get("result", "").upper() == "C":  # The Dutch for a contract that was made exactly.
            record["result"] = "="
    _translate_declarers(records)
    if not suits:
        return []
    # D is a queen in most of these languages, and K a king or a suit, so a lead would often be misread.
    leads = [record.pop("lead", "") for record in records]
    read_as = ", ".join(f"{theirs} as {ours}" for theirs, ours in suits.items() if theirs in used)
    return [f"the suits are not in English: read {read_as}" + (", and left the leads out" * any(leads))]


def _translate_declarers(records: Sequence[dict[str, str]]) -> None:
    """Replace each seat by its English letter. O is East beside a W or V, and West beside an E."""
    written = {record.get("declarer", "") for record in records}
    seats = {text: _SEATS.get(in_english(text), text.upper()) for text in written}
    seats |= {text: "E" for text in written if text.upper() in ("Ø", "Ö")}
    east_or_west = {"E", "W"} - set(seats.values())
    seats |= {text: "".join(sorted(east_or_west)) for text in written if text.upper() == "O" and east_or_west}
    for record in records:
        if record.get("declarer"):
            record["declarer"] = seats[record["declarer"]]


def _unaccented(text: str) -> str:
    apart = unicodedata.normalize("NFD", text.upper().translate(_UNACCENTED))
    return "".join(letter for letter in apart if not unicodedata.combining(letter))
