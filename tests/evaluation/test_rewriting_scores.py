"""The precision and recall of resolved text, on clusters that the tests give."""

import json

import pytest
import spacy

from scripts.labelling.written import read_written
from spacy_latentcoref.corpora.formats import read
from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.evaluation.rewriting import (
    Judge,
    Written,
    rewriting_scores,
    wrong_replacements,
)
from spacy_latentcoref.output.audit import judged, threshold_for
from tests.behaviour.suite import read_marked, with_clusters


@pytest.fixture
def key(tmp_path):
    def make(marked, **changes):
        (tmp_path / "mail.txt").write_text(marked)
        record = next(read_written(tmp_path / "mail.txt")) | changes
        (tmp_path / "key.jsonl").write_text(json.dumps(record))
        return next(read(tmp_path / "key.jsonl"))

    return make


def predicted(parser, marked):
    text, clusters = read_marked(marked)
    return with_clusters(parser(text), clusters.values())


@pytest.mark.parametrize(
    ("gold", "response", "counts"),
    [
        ("[1 Ann Roy] said [1 she] won.", "[Ann Roy]1 said [she]1 won.", (1, 1, 1)),
        ("[1 Ann Roy] said [1 she] won.", "Ann Roy said she won.", (0, 0, 1)),
        (
            "[1 The mayor of Oslo] said [1 he] won.",
            "[The mayor]1 of Oslo said [he]1 won.",
            (1, 1, 1),
        ),
        ("[1 The port of Oslo] said [1 it] won.", "The port of [Oslo]1 said [it]1 won.", (1, 0, 1)),
        ("[1 Cats and dogs] know [1 they] won.", "[Cats]1 and dogs know [they]1 won.", (1, 0, 1)),
        ("The van left as [empty it] rained.", "[The van]1 left as [it]1 rained.", (1, 0, 0)),
        ("The van left, and [event it] hurt.", "[The van]1 left, and [it]1 hurt.", (1, 0, 0)),
        ("The van left, and [unsure it] hurt.", "[The van]1 left, and [it]1 hurt.", (0, 0, 0)),
        ("[1 Ann] met [2 Tom] as [1+2 they] ran.", "Ann met [Tom]1 as [they]1 ran.", (1, 0, 0)),
    ],
)
def test_what_counts_as_right(parser, key, gold, response, counts):
    scores = rewriting_scores(
        list(judged([key(gold)], [predicted(parser, response)], "coref_clusters"))
    )
    assert (scores["replaced"], scores["right"], scores["named"]) == counts


def test_a_split_pronoun_is_right_with_all_its_members(parser, key):
    doc = predicted(parser, "[Ann]1 met [Tom]2 as [they]3 ran.")
    doc.spans["coref_clusters_3"].attrs["members"] = [1, 2]
    (found,) = judged([key("[1 Ann] met [2 Tom] as [1+2 they] ran.")], [doc], "coref_clusters")
    assert (found.written.name, found.is_right) == ("Ann and Tom", True)


@pytest.fixture
def chain(parser, key):
    doc = predicted(parser, "[Tom]1 met Bill. [He]1 waved, [he]1 smiled and [he]1 left.")
    attrs = {"antecedents": [-1, 0, 1, 2], "confidences": [None, 0.9, 0.8, 0.7], "threshold": 0.7}
    doc.spans["coref_clusters_1"].attrs.update(attrs)
    return [key("[1 Tom] met [2 Bill]. [1 He] waved, [1 he] smiled and [2 he] left.")], [doc]


def test_confidence_falls_along_the_chain_and_the_weights_threshold_cuts_it(chain):
    doc = chain[1][0]
    every = list(judged(*chain, "coref_clusters", 0.0))
    assert [own.written.confidence for own in every] == pytest.approx([0.9, 0.72, 0.504])
    assert doc._.coref.resolve().text == "Tom met Bill. Tom waved, Tom smiled and he left."
    assert doc._.coref.resolve(threshold=0.5).text.endswith("and Tom left.")
    assert doc._.coref.resolve(threshold=0.8).text.endswith("he smiled and he left.")

    scores = rewriting_scores(every)
    assert scores["genres"]["mail"]["precision"] == scores["pronouns"]["he"]["recall"] == 2 / 3
    (wrong,) = wrong_replacements(every)
    assert (wrong["written"], wrong["referent"], wrong["after"]) == ("Tom", "Bill", " left.")


def test_the_lowest_threshold_with_the_precision_is_chosen(chain):
    assert threshold_for(0.6, *chain, "coref_clusters") == 0.3
    assert threshold_for(0.9, *chain, "coref_clusters") == 0.52


def test_labels_that_are_no_ranges_are_named(parser, key):
    with pytest.raises(LatentCorefError, match=r'"empty" of the document .*mail-1.* is \[3\]'):
        list(judged([key("Rain fell.", empty=[3])], [parser("Rain fell.")], "coref_clusters"))


def test_the_command_reports_and_lists(cli, key, tmp_path):
    key("Mia Jones lost [outside her] key.")
    result = cli("evaluate", tmp_path / "key.jsonl", "--wrong", "--resolve-threshold", "0")
    assert "Resolved text" in result.stdout
    assert "Mia Jones lost [her → Mia Jones," in result.stdout


def labelled(tmp_path, text, *entities, **more):
    """Each entity gives its wordings as words, which are found by their first occurrence."""

    def ranges(words):
        return [[text.index(word), text.index(word) + len(word)] for word in words]

    listed = [{key: ranges(words) for key, words in own.items()} for own in entities]
    record = {"text": text, "entities": listed} | more
    (tmp_path / "key.jsonl").write_text(json.dumps(record))
    return next(read(tmp_path / "key.jsonl"))


@pytest.mark.parametrize(
    ("response", "pronouns", "descriptions"),
    [
        ("[Orbit]1 sold well. [The laptop]1 is light, and [it]1 runs a game.", (1, 1), (1, 1)),
        ("Orbit sold well. [The laptop]1 is light, and [it]1 runs a game.", (1, 0), (None, 0)),
    ],
)
def test_only_a_name_that_tells_is_found(parser, tmp_path, response, pronouns, descriptions):
    doc = predicted(parser, response)
    entity = {"names": ["Orbit", "The laptop"], "telling": ["Orbit"], "pronouns": []}
    gold = labelled(tmp_path, doc.text, entity)
    at = doc.text.index(" it ") + 1
    gold.clusters[0].append((gold.words.index("it"), gold.words.index("it") + 1))
    gold.meta["pronouns"] = [[at, at + 2]]
    for is_description, expected in ((False, pronouns), (True, descriptions)):
        scores = rewriting_scores(list(judged([gold], [doc], "coref_clusters", 0, is_description)))
        assert (scores["precision"], scores["recall"]) == expected


def test_a_description_of_no_entity_is_wrongly_replaced(parser, tmp_path):
    doc = predicted(parser, "[Orbit]1 sold well. [The laptop]1 is light.")
    gold = labelled(tmp_path, doc.text, {"names": ["Orbit"], "telling": []})
    (found,) = judged([gold], [doc], "coref_clusters", 0, True)
    assert (found.anaphor.text, found.is_right) == ("The laptop", False)


@pytest.mark.parametrize(
    ("lang", "text", "name", "verb", "source", "is_right"),
    [
        ("de", "Des Königs Sohn sah Könige . Kam", "Des Königs", "Kam", (4, 5), True),
        ("de", "Des Königs Sohn sah Könige . Kam", "Des Königs", "Kam", (2, 3), False),
        ("ar", "والملك رأى للملك ولدا . جاء", "والملك", "جاء", (2, 3), True),
        ("ar", "والملك رأى للملك ولدا . جاء", "والملك", "جاء", (3, 4), False),
        ("zh", "张明的父亲来了。毕业了", "张明", "毕业", (0, 2), True),
        ("zh", "张明的父亲来了。毕业了", "张明", "毕业", (0, 5), False),
    ],
)
def test_other_languages_go_by_the_head(tmp_path, lang, text, name, verb, source, is_right):
    gold = labelled(tmp_path, text, {"names": [name], "dropped": [verb]}, lang=lang)
    doc = spacy.blank(lang)(text)
    host = doc.char_span(text.index(verb), text.index(verb) + 1, alignment_mode="expand")
    sources = [doc[slice(*source)]]
    written = [
        Written(host, host[0], "dropped", sources[0].text, sources, 1.0),
        Written(doc[3:4], doc[3], "pronoun", sources[0].text, sources, 1.0),  # has no label
    ]
    (found,) = Judge(gold, doc).pronouns(written)
    assert (found.anaphor, found.is_named, found.is_right) == (host, True, is_right)
