import pytest

from spacy_latentcoref.corpora.formats import Report, read
from spacy_latentcoref.errors import InputError


def test_function_tags_and_traces_are_stripped(samples):
    (document,) = read(samples / "story.ptb")
    assert document.text == "Zoë lost her key. She found it."
    assert document.constituents == [
        *[(0, 5, "ROOT"), (0, 5, "S"), (0, 1, "NP"), (1, 4, "VP"), (2, 4, "NP")],
        *[(5, 9, "ROOT"), (5, 9, "S"), (5, 6, "NP"), (6, 8, "VP"), (7, 8, "NP")],
    ]


def test_trees_attach_by_name_and_around_whitespace(samples):
    (document,) = read(samples / "story.ann", trees=samples)
    assert document.words[5] == "\n"
    assert document.constituents[5] == (6, 10, "ROOT")
    assert (document.sentence_starts, document.tags[6]) == ([0, 6], "PRP")


def test_trees_of_other_words_are_refused(samples):
    options = {"trees": samples / "story.ptb", "report": Report()}
    with pytest.raises(InputError, match=r"story\.ptb, line 1: The tree has the words 'Zoë lost"):
        list(read(samples / "story.conllu", **options))
    (document,) = read(samples / "story.conllu", skip_defects=True, **options)
    assert document.constituents is None
    assert options["report"].counts["tree files with other tokens"] == 1


def test_missing_trees_are_named(samples, tmp_path):
    with pytest.raises(InputError, match=r"no trees for story, such as story\.ptb"):
        list(read(samples / "story.ann", trees=tmp_path))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("(S (NN a))\n(S (NN b)\n(S (NN c))", "line 2: .*lacks 1 closing"),
        ("(S (NN a))\n(S (NN b)))", "line 2: .*outside any tree"),
        ("(S\n(NP the dog))", "line 2: The word 'dog'"),
        ("(S (NN a)\n(NP))", "line 2: The node 'NP' is empty"),
        ("(X " * 100_000, "line 1: .*over 1,000 deep"),
    ],
    ids=range(5),
)
def test_malformed_trees(load, text, message):
    with pytest.raises(InputError, match=rf"a\.ptb, {message}"):
        load("a.ptb", text)


def test_a_tree_at_the_depth_limit_is_read(load):
    (document,) = load("a.ptb", "(X " * 1000 + "-LRB-" + ")" * 1000)
    assert (document.words, len(document.constituents)) == (["("], 999)
