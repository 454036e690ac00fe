from pathlib import Path

import pytest
import spacy
from spacy.tokens import Doc

from scripts.languages.corpora import vocab_of
from scripts.languages.induction import induce_profile
from spacy_latentcoref import languages
from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.languages import profile as values
from spacy_latentcoref.languages.profile import Profile, get_profile
from spacy_latentcoref.mentions.properties import NAME, NOMINAL, PRONOUN
from tests.languages.described import by_text, written

PROFILES = sorted(Path(languages.__file__).parent.glob("*/profile.json"))


@pytest.mark.parametrize("lang", [path.parent.name for path in PROFILES])
def test_each_packaged_profile_is_valid_and_lists_every_person(lang):
    assert set(get_profile(lang).pronoun_features[:, values.PERSON]) == {0, 1, 2, 3}


def test_the_general_profile_reads_universal_features():
    found = by_text(
        written(
            "sl",
            "Ana/PROPN/1/nsubj/Gender=Fem|Number=Sing vidi/VERB/1/ROOT "
            "njegova/DET/3/det/Gender=Masc|Gender[psor]=Masc|Number=Dual|Number[psor]=Sing|"
            "Person=3|Poss=Yes|PronType=Prs brata/NOUN/1/obj/Gender=Masc|Number=Dual",
        )
    )
    assert {text: (m.type, m.gender, m.number, m.person) for text, m in found.items()} == {
        "Ana": (NAME, values.FEMININE, values.SINGULAR, 0),
        "njegova brata": (NOMINAL, values.MASCULINE, values.DUAL, 0),
        "njegova": (PRONOUN, values.MASCULINE, values.SINGULAR, 3),
    }


def test_a_possessive_does_not_take_the_gender_of_the_thing_owned():
    text = "sua/DET/1/det/Gender=Fem|Number=Sing|Poss=Yes chiave/NOUN/1/ROOT/Gender=Fem|Number=Sing"
    owner = by_text(written("it", text))["sua"]
    assert (owner.pronoun_kind, owner.gender, owner.number) == (values.POSSESSIVE, 0, 0)


def test_a_profile_can_be_registered_after_the_language_was_used():
    doc = written("lb", "hatt/X/1/nsubj laacht/VERB/1/ROOT")
    assert by_text(doc)["hatt"].type == NOMINAL
    pronouns = [{"features": "Person=3|Number=Sing|Gender=Neut", "personal": "hatt"}]
    spacy.registry.misc.register("latentcoref.profile.lb", func=lambda: {"pronouns": pronouns})
    found = by_text(doc)["hatt"]
    assert (found.type, found.person, found.gender) == (PRONOUN, 3, values.NEUTER)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([], "is a list. Give a mapping"),
        ({"heads": "last"}, "unknown key 'heads'"),
        ({"head": "left"}, '"first" or "last"'),
        ({"pronouns": [{"features": "Gender=Male"}]}, "entry 1 of"),
        ({"determiners": {"definite": ["the"]}}, "one string of words"),
        ({"suffixes": {"a": "Fem"}}, 'in "suffixes"'),
    ],
)
def test_a_slip_in_a_profile_is_named(data, message):
    with pytest.raises(LatentCorefError, match=message):
        Profile(data)


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        (
            "de",
            "Sie/PRON/1/sb lobt/VERB/1/ROOT ihren/DET/3/nk/Poss=Yes Sohn/NOUN/1/oa in/ADP/1/mo "
            "der/DET/6/nk Schule/NOUN/4/nk",
            {"Sie": 0, "ihren Sohn": 1, "ihren": 4, "der Schule": 3},
        ),
        (
            "zh",
            "她/PRON/1/nsubj 夸/VERB/1/ROOT 他/PRON/4/nmod:assmod 的/PART/2/case 儿子/NOUN/1/dobj",
            {"她": 0, "他 的 儿子": 1, "他": 4},
        ),
        (
            "zh",
            "她/PRON/1/nsubj 修/VERB/1/ROOT 他/PRON/5/det 的/PART/2/case 电视/NOUN/5/compound "
            "机/PART/1/obj",
            {"她": 0, "他 的 电视 机": 1, "他": 4},
        ),
        (
            "ar",
            "مدح/VERB/0/ROOT هو/PRON/0/nsubj ابن/NOUN/0/obj ها/PRON/2/nmod",
            {"هو": 0, "ابن ها": 1, "ها": 4},
        ),
    ],
    ids=["TIGER", "Stanford", "UD Chinese", "UD Arabic"],
)
def test_each_scheme_gives_subjects_objects_obliques_and_possessors(lang, text, expected):
    found = by_text(written(lang, text))
    assert {text: found[text].function for text in expected} == expected


def test_german_sie_takes_its_number_from_the_verb():
    for verb, number in (("Sing", values.SINGULAR), ("Plur", values.PLURAL)):
        doc = written("de", f"sie/PRON/1/sb V/VERB/1/ROOT/Number={verb}")
        assert by_text(doc)["sie"].number == number


def test_a_profile_is_induced_from_the_tags_of_a_treebank():
    stems = [first + second + "ر" for first in "بتجدسك" for second in "بلمن"]
    words = [*(stem + "ة" for stem in stems), *stems, "ها", "ها"]
    tags = [*["NOUN+NSUFF_FEM_SG"] * len(stems), *["NOUN"] * len(stems), *["PRON_3FS"] * 2]
    induced = induce_profile([Doc(vocab_of("xx"), words=words, tags=tags)])
    assert induced["pronouns"] == [
        {"features": "Gender=Fem|Number=Sing|Person=3", "personal": "ها"}
    ]
    assert induced["suffixes"] == {"ة": "Gender=Fem|Number=Sing"}
    Profile(induced)


def test_induction_refuses_a_corpus_without_tags():
    with pytest.raises(LatentCorefError, match="--keep-annotations"):
        induce_profile([Doc(vocab_of("xx"), words=["a", "b"])])
