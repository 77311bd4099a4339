import pytest

from boards.models.countries import country_code, names
from boards.rules.errors import Invalid

SPELLINGS = {
    "BS": ["Bahamas", "The Bahamas"],
    "DE": ["de", "DEU", "ger", " GERMANY "],
    "CI": ["Côte d'Ivoire", "Cote d’Ivoire", "Ivory Coast"],
    "GB": ["UK", "GBR", "Great Britain", "United Kingdom"],
    "KR": ["South Korea", "Republic of Korea", "Korea, Republic of", "Korea (South)"],
    "LC": ["St. Lucia"],
    "NL": ["The Netherlands"],
    "SG": ["SIN", "SGP"],
    "ST": ["st"],
    "VG": ["British Virgin Islands"],
    "NA": ["NA", "NAM"],
    "RU": ["Russia", "Russian Federation"],
    "TT": ["Trinidad & Tobago"],
    "US": ["USA", "U.S.A.", "United States of America"],
    "VN": ["Vietnam", "Viet Nam", "VIE"],
    "XK": ["xk", "KOS", "Kosovo"],
}


@pytest.mark.parametrize("code", SPELLINGS)
def test_codes_and_names_in_any_case(code):
    assert set(map(country_code, SPELLINGS[code])) == {code}


def test_every_name_that_is_shown_reads_back():
    assert [country_code(name) for name in names().values()] == list(names())


def test_a_code_that_iso_and_the_ioc_use_differently_is_not_guessed():
    with pytest.raises(Invalid, match="BH for Bahrain or BN for Brunei"):
        country_code("BRN")


@pytest.mark.parametrize("spelling", ["", "ZZ", "Atlantis", "Korea", "?"])
def test_an_unknown_country_is_refused(spelling):
    with pytest.raises(Invalid, match="ISO or IOC"):
        country_code(spelling)
