"""The words that head columns, and finding the row that has them."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from unicodedata import normalize

from boards.files.reading.source import Row

NOT_LETTERS = re.compile(r"[\W_]+")
NUMERIC = re.compile(r"\s*[-+]?\d[\d\s.,:/+TZ-]*")


def key(heading: str) -> str:
    """'Player ID', 'player_id' and 'playerId' are one heading."""
    return NOT_LETTERS.sub("", normalize("NFKC", heading).casefold()) or heading.strip()


def _keys(words: str) -> list[str]:
    return [key(word) for word in words.split(",")]


# In each list the likelier heading comes first.
IDS = _keys("player id,user id,uid,steam id,member id,athlete id,runner id,team id,bib,bib no,bib number,race no")
IDS += _keys("race number,startnummer,startnr,dossard,dorsal")
# These hold an id where another column has the name, and a name where another has the id.
HANDLES = _keys("player,username,user,handle,gamertag,login,nickname")
WEAK_IDS = _keys("id,key,email,email address,mail")
NAMES = _keys("name,full name,display name,player name,athlete,runner,rider,driver,participant,competitor")
NAMES += _keys("contestant,student,spieler,nom,nombre,nome,naam")
TEAMS = _keys("team name,team,team noc,club,school")
FIRST_NAMES = _keys("first name,given name,forename,first,vorname,prénom,voornaam")
LAST_NAMES = _keys("last name,surname,family name,last,nachname,apellidos,cognome,achternaam")
COUNTRIES = _keys("country,country code,nationality,nation,nat,noc,iso,land,pays,país")
DATES = _keys("reached at,reached at utc,at,at utc,date,datetime,timestamp,played at,submitted at,achieved at,datum")
POINTS = _keys("score,points,pts,total points,total score,high score,best score,total,result,rating,elo,xp,punkte")
TIMES = _keys("official time,official,chip time,net time,finish time,time,gun time,best lap,lap time,best time")
TIMES += _keys("duration,result,zeit,temps,tiempo,score")
STATUSES = _keys("status,state,rank,pos,position,place,platz")
SEGMENTS = {
    "gender": _keys("gender,sex,geschlecht"),
    "age_group": _keys("age group,age category,ag,altersklasse"),
    "category": _keys("category,cat,class"),
    "division": _keys("division,div"),
}
KNOWN = {*IDS, *HANDLES, *WEAK_IDS, *NAMES, *TEAMS, *FIRST_NAMES, *LAST_NAMES, *COUNTRIES, *DATES, *POINTS, *TIMES}
KNOWN |= {*STATUSES, *(word for words in SEGMENTS.values() for word in words)}


def find_header(rows: Sequence[Row], expected: Collection[str]) -> tuple[int, int | None]:
    """How many known headings the header has, and its index among these rows: None if they start with data."""
    filled = [[cell for cell in cells if cell.strip()] for _, cells in rows]
    usual = max(Counter(map(len, filled)).items(), key=lambda pair: pair[0] * pair[1], default=(0, 0))[0]
    known = KNOWN | {key(heading) for heading in expected}
    best: tuple[int, int] = (0, 0)
    found, data_began = None, False
    for index, cells in enumerate(filled):
        if len(cells) < max(min(2, usual), usual / 2):
            continue
        words = len(known.intersection(key(cell[:100]) for cell in cells))
        numeric = any(NUMERIC.fullmatch(cell) for cell in cells)
        plausible = words >= 2 or (not numeric and (words or not data_began) and not (data_began and found is not None))
        if plausible and (words, len(cells)) > best:
            best, found = (words, len(cells)), index
        data_began |= numeric and len(cells) >= usual
        if data_began and best[0] >= 2:
            break
    return best[0], found
