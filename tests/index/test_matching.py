"""Each case is some documents, and says which of them open with the same entity."""

from itertools import permutations

import pytest

from spacy_latentcoref import LatentCorefError
from spacy_latentcoref.pipeline.index.store import Store
from tests.index.marked import id_at, indexed, marked, pattern

AT_ACME = "of [o Acme] and [o Globex] ."
CASES = {
    "spellings": ("aaa", "[o Wal-Mart]", "[o WALMART]", "[o Walmart Inc.]"),
    "accents": ("aa", "[p José Álvarez]", "[p Dr. Jose Alvarez]"),
    "a group": ("aa", "[o SoftBank] rose", "[o SoftBank Group Corp] fell"),
    "a holding and its firm": ("ab", "[o Lund Holdings Ltd]", "[o Lund Ltd]"),
    "legal forms": ("ab", "[o Merck KGaA]", "[o Merck Inc.]"),
    "a longer name": ("ab", f"[o Apple] {AT_ACME}", f"[o Apple Corps] {AT_ACME}"),
    "a longer name that is shortened": (
        "ab",
        "[o Apple] hired [p Jony Ive]",
        "[o1 Apple Corps] paid [p Ringo Starr] , said [o1 Apple]",
    ),
    "a short name in its company": (
        "aa",
        f"[o1 Norvik Tools] , or [o1 Norvik] , {AT_ACME}",
        f"[o Norvik] {AT_ACME}",
    ),
    "countries": ("aaab", "[l U.S.]", "[l the United States]", "[l USA]", "[l Latin America]"),
    "a surname in its company": (
        "aaa",
        "[p Timothy Donald Cook] of [o Apple]",
        "[p Cook] of [o Apple]",
        "[p Tim Cook] of [o Apple]",
    ),
    "a surname elsewhere": ("ab", "[p Tim Cook] of [o Apple]", "[p Cook] on [t Endeavour]"),
    "given names alone": ("ab", "[p Anna] of [o Acme]", "[p Anna] of [o Acme]"),
    "relatives": ("ab", f"[p Ida Lund] {AT_ACME}", f"[p Nora Lund] {AT_ACME}"),
    "a wife": ("ab", f"[p Mr. Lund] {AT_ACME}", f"[p Mrs. Lund] {AT_ACME}"),
    "genders": ("ab", "[p1 Robin Hale] said [p1 he] ran", "[p1 Robin Hale] said [p1 she] ran"),
    "a junior": ("ab", f"[p Otto Lund] {AT_ACME}", f"[p Otto Lund Jr.] {AT_ACME}"),
    "middle names": ("ab", f"[p George W. Bush] {AT_ACME}", f"[p George H. W. Bush] {AT_ACME}"),
    "a middle name and one office": (
        "ab",
        "[p1 Otto W. Lund] , [p1 the mayor] , left [l Texas]",
        "[p1 Otto Lund] , [p1 the mayor] , left [l Texas]",
    ),
    "a middle name in its company": (
        "aa",
        "[p Ida M. Lund] of [o Acme]",
        "[p Ida Lund] of [o Acme]",
    ),
    "a rare name": ("aa", "[p Ida Lund] of [o Acme]", "[p Ida Lund] in [l Oslo]"),
    "a common name": (
        "aba",
        "[p John Smith] of [o Acme]",
        "[p John Smith] of [o Globex]",
        "[p John Smith] left [o Acme]",
    ),
    "namesakes in two trades": (
        "aba",
        "[p1 Michael Jordan] met [o Nike] and [p1 the athlete] won",
        "[p1 Michael Jordan] met [o Berkeley] and [p1 the scientist] wrote",
        "[p1 Michael Jordan] quit and [p1 the athlete] wept",
    ),
    "a person and a firm": ("ab", "[p1 Walt Disney] said [p1 he] drew", "[o Walt Disney] rose"),
    "an acronym": (
        "aaa",
        "[o WTO] warned",
        "[o World Trade Organization] warned",
        "[o1 World Trade Organization] ( [o1 WTO] ) warned",
    ),
    "an acronym of two": (
        "ab",
        "[o1 American Bar Association] ( [o1 ABA] )",
        "[o1 American Bankers Association] ( [o1 ABA] )",
    ),
    "initials in their company": (
        "aab",
        f"[o Norvik Tool Works] {AT_ACME}",
        f"[o NTW] {AT_ACME}",
        "[o Nordic Trade Wire]",
    ),
    "defined terms": ("ab", "[o the Company] of [l Delaware]", "[o the Company] of [l Delaware]"),
    "ministries": (
        "ab",
        "[o the Ministry of Health] of [l Kenya]",
        "[o the Ministry of Health] of [l Peru]",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_in_any_order(case):
    expected, *texts = CASES[case]
    for order in permutations(range(len(texts))):
        found = pattern(indexed(*(texts[i] for i in order)))
        assert len(set(zip(found, (expected[i] for i in order), strict=True))) == len(set(found))
        assert len(set(found)) == len(set(expected)), order


@pytest.mark.parametrize(
    ("lang", "expected", "texts"),
    [
        ("de", "aab", ["[o Norvik GmbH]", "[o Norvik Gruppe]", "[o Norvik Werke]"]),
        ("es", "aa", ["[p Ana Vidal Soler] de [o Acme]", "[p Ana Vidal] de [o Acme]"]),
        ("zh", "aab", ["[l 中国]", "[l 中华人民共和国]", "[l 美国]"]),
        ("ru", "aab", ["[x Анна Лунд]", "[x Анна Лунд]", "[x Нора Лунд]"]),
    ],
)
def test_other_languages(lang, expected, texts):
    assert pattern(indexed(*texts, lang=lang)) == expected


def test_another_language_is_refused():
    index = indexed("[o Acme]")
    with pytest.raises(LatentCorefError, match=r'"de".*is for "en"'):
        index.add(marked("[o Acme]", "de"), "brief")
    assert index.documents == ["0"]


def test_a_surname_that_fits_two_people_joins_neither():
    texts = "[p Ida Lund] of [o Acme]", "[p Nora Lund] of [o Acme]", "[p Lund] of [o Acme]"
    assert pattern(indexed(*texts)) == "abc"


def test_a_father_and_son_of_one_document_stay_two_in_the_others():
    both = "[p George Bush] and [p George W. Bush] " + AT_ACME
    index = indexed(both, f"[p George W. Bush] {AT_ACME}", f"[p George Bush] {AT_ACME}")
    assert pattern(index) == "aba"
    assert id_at(index, 0, len("George Bush and ")) == id_at(index, 1)


def test_a_wrong_link_does_not_spread():
    index = indexed("[o1 NBC News] said [o1 NBC News] beat [o1 ABC News]", "[o ABC News]")
    assert [(own.aliases, len(own.mentions)) for own in index.entities] == [
        (["NBC News"], 2),
        (["ABC News"], 2),
    ]


def test_labels_days_and_posts_are_no_entities():
    index = indexed("[t Figure 2] shows [p the Prime Minister] on [x Monday] in [l Oslo]")
    assert [own.name for own in index.entities] == ["Oslo"]


def test_aliases_join_and_part():
    texts = "[o Big Blue]", "[o IBM Corp.]", "[o Apple]", "[o Apple Inc.]"
    aliases = [["IBM", "Big Blue"], ["Apple"], ["Apple Inc."]]
    assert pattern(indexed(*texts)) == "abcc"
    index = indexed(*texts, aliases=aliases)
    assert pattern(index) == "aabc" and index[1].name == "IBM"
    assert len(indexed("[o1 Apple Inc.] sued [o1 Apple]", aliases=aliases).entities) == 2
    people = "[p Otto Lund]", "[p Otto Lund Jr.]"
    assert pattern(indexed(*people, aliases=[["Otto Lund", "Otto Lund Jr."]])) == "aa"


@pytest.mark.parametrize("aliases", [["IBM"], [["A", "B"], ["C", "b"]], [[""]]])
def test_bad_aliases_are_refused(aliases):
    with pytest.raises(LatentCorefError, match="aliases"):
        indexed(aliases=aliases)


def test_a_crowd_with_one_surname_costs_no_more_and_is_still_told_apart(monkeypatch):
    def person(i):
        return "Bel" + "".join("bdfgklmnrs"[int(digit)] + "a" for digit in str(i))

    def profiles_read(size):
        index = indexed(
            *(f"[p {person(i)} Lund] of [o {person(i)}tek] in [l Oslo]" for i in range(size))
        )
        read, profile = [], Store.profile
        with monkeypatch.context() as patch:
            patch.setattr(Store, "profile", lambda own, id: read.append(id) or profile(own, id))
            index.add(marked(f"[p Lund] of [o {person(7)}tek] in [l Oslo]"), "last")
        assert id_at(index, "last") == id_at(index, 7)
        return len(read)

    assert profiles_read(200) == profiles_read(10)
