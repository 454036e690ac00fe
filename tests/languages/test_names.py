import hashlib
import random
import unicodedata

import pytest

from spacy_latentcoref.languages.names import parse_name
from spacy_latentcoref.languages.profile import FEMININE, MASCULINE, get_profile


@pytest.mark.parametrize(
    ("lang", "text", "titles", "given", "surname", "suffix", "gender"),
    [
        ("en", "Dr. Mrs. Ida van der Berg", "doctor mrs", "ida", "van der berg", "", FEMININE),
        ("en", "Martin Luther King , Jr. 's", "", "martin luther", "king", "junior", 0),
        ("en", "James Earl Jones", "", "james earl", "jones", "", 0),
        ("en", "Mr. King", "mister", "", "king", "", MASCULINE),
        ("en", "King Henry III", "king", "", "henry", "iii", MASCULINE),
        ("en", "J.R.R. Tolkien", "", "j r r", "tolkien", "", 0),
        ("en", "Jean - Luc O’Hara , PhD", "", "jean-luc", "o'hara", "", 0),
        ("en", "Acme CEO Dana Whitfield", "ceo", "dana", "whitfield", "", 0),
        ("en", "Goodbye Mia", "", "", "mia", "", 0),
        ("en", "Grandma", "grandmother", "", "", "", FEMININE),
        ("en", "José Sá", "", "jose", "sa", "", 0),
        ("de", "Herrn Dr. von Müller", "herr doktor", "", "von muller", "", MASCULINE),
        ("es", "la Sra. de la Cruz", "senora", "", "de la cruz", "", FEMININE),
        ("fr", "M. Jean Dupont", "monsieur", "jean", "dupont", "", MASCULINE),
        ("fr", "Jean M. Dupont", "", "jean m", "dupont", "", 0),
        ("nl", "de heer De Vries", "meneer", "", "de vries", "", MASCULINE),
        ("nb", "fru Bjørnsen", "fru", "", "bjornsen", "", FEMININE),
        ("zh", "王小明先生", "先生", "小明", "王", "", MASCULINE),
        ("zh", "欧阳 太太", "太太", "", "欧阳", "", FEMININE),
        ("zh", "总统 巴拉克·奥巴马", "总统", "巴拉克", "奥巴马", "", 0),
        ("ar", "الأمير مُحَمَّد بن سلمان", "الامير", "محمد", "بن سلمان", "", MASCULINE),
        ("fi", "Aino Virtanen Jr.", "", "aino", "virtanen", "jr", 0),
    ],
)
def test_the_parts_of_a_persons_name(lang, text, titles, given, surname, suffix, gender):
    name = parse_name(text, lang)
    assert " ".join(title.word for title in name.titles) == titles
    assert (" ".join(name.given), name.surname, name.suffix) == (given, surname, suffix)
    assert name.gender == gender


@pytest.mark.parametrize(
    ("text", "called", "core"),
    [
        ("Chief Executive Officer Dana Whitfield 's", "Dana Whitfield", "Dana Whitfield"),
        ("Chair Dr. Lund", "Dr. Lund", "Lund"),
        ("Dear Mr. Hale", "Mr. Hale", "Hale"),
        ("Prime Minister Lund", "Prime Minister Lund", "Lund"),
    ],
)
def test_the_places_of_a_name_among_its_words(text, called, core):
    words, name = text.split(), parse_name(text, "en")
    assert words[name.start : name.end] == called.split()
    assert words[name.core : name.end] == core.split()


@pytest.mark.parametrize(
    ("lang", "one", "other", "person", "is_equal"),
    [
        ("en", "ACME Corp.", "the Acme Corporation’s", True, True),
        ("en", "JOSE ALVAREZ", "José Álvarez", True, True),
        ("en", "Dr Hale", "Doctor Hale", True, True),
        ("en", "CEO Dana Whitfield", "Dana Whitfield", True, True),
        ("en", "Lund and Sons, Inc.", "Lund & Sons Inc", False, True),
        ("en", "C #", "C#", False, True),
        ("de", "Siemens AG", "Siemens Aktiengesellschaft", False, True),
        ("en", "C#", "C", False, False),
        ("en", "Mr. Hale", "Mrs. Hale", True, False),
        ("en", "General Motors", "Motors", False, False),
    ],
)
def test_keys(lang, one, other, person, is_equal):
    assert (parse_name(one, lang, person).key == parse_name(other, lang, person).key) == is_equal


@pytest.mark.parametrize(
    ("lang", "short", "full", "person", "fits"),
    [
        ("en", "Hale", "Timothy Hale", True, True),
        ("en", "Tim", "Timothy Hale", True, True),
        ("en", "T. Hale", "Timothy Hale", True, True),
        ("en", "Ezra Miller", "Ezra B. Miller", True, True),
        ("en", "Mary Ann", "Mary Ann Evans", True, True),
        ("en", "Miss Daisy", "Daisy Miller", True, True),
        ("en", "Mr. Paul", "Paul Reyes", True, False),
        ("en", "Paul Reyes", "Martin Paul Reyes", True, False),
        ("en", "Mrs. Hale", "Mr. Tom Hale", True, False),
        ("en", "Miss Hale", "Mrs. Ida Hale", True, False),
        ("en", "Hale Jr.", "Tom Hale Sr.", True, False),
        ("en", "Ezra A. Miller", "Ezra Brown Miller", True, False),
        ("en", "Acme", "Acme Tools Ltd", False, True),
        ("en", "Acme GmbH", "Acme Tools Ltd", False, False),
        ("en", "FDA", "the Food and Drug Administration", False, True),
        ("en", "B.B.C.", "British Broadcasting Corporation", False, True),
        ("en", "Portland, Maine", "Portland, Oregon", False, False),
        ("es", "señor García", "José García López", True, True),
        ("es", "Pepe García", "José García López", True, True),
        ("zh", "王先生", "王小明", True, True),
        ("zh", "李先生", "王小明", True, False),
        ("zh", "华为", "华为技术有限公司", False, True),
        ("ar", "أرامكو", "شركة أرامكو السعودية", False, True),
    ],
)
def test_shortenings(lang, short, full, person, fits):
    short, full = parse_name(short, lang, person), parse_name(full, lang, person)
    assert short.shortens(full) == short.may_be(full) == full.may_be(short) == fits
    assert not full.shortens(short)


@pytest.mark.parametrize("lang", ["en", "de", "nl", "zh", "ar", "xx"])
def test_any_words_parse_and_normalisation_does_not_matter(lang):
    pool = "Mr. Dr the de van King CEO Jr. Inc. & - # . , 's Zoë J.R. PhD Hi".split()
    pool += ["王", "先生", "公司", "بن", "شركة"]
    chance = random.Random(0)
    for _ in range(500):
        words, person = (
            chance.choices([*pool, "", "\n"], k=chance.randrange(6)),
            chance.random() < 0.7,
        )
        name = parse_name(words, lang, person)
        assert 0 <= name.start <= name.core <= name.end <= len(words), words
        assert name.may_be(name) or name.conflicts(name)
        assert not name.shortens(name)
        decomposed = [unicodedata.normalize("NFD", word) for word in words]
        assert parse_name(decomposed, lang, person).key == name.key, words


@pytest.mark.parametrize(
    ("lang", "digest"),
    [
        ("en", "6f0d64c8"),
        ("de", "cfe1b4b5"),
        ("nl", "43feb7d9"),
        ("nb", "5aee14a3"),
        ("ar", "04c0b16b"),
        ("zh", "e3b0c442"),
        ("es", "e3b0c442"),
    ],
)
def test_features_read_the_titles_that_the_released_weights_were_trained_with(lang, digest):
    titles = get_profile(lang).data["titles"]
    listed = sorted(f"{gender} {word}" for gender in titles for word in titles[gender].split())
    assert hashlib.sha256("|".join(listed).encode()).hexdigest()[:8] == digest
