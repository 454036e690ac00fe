"""What chunks add for nouns, "I" and "you". The links are given, and all are sure."""

import pytest

from tests.output.marked import view_of


def last_chunk(parser, marked, **options):
    view = view_of(parser, marked)
    return view.chunks(view.doc.sents, **options)[-1]


def said_to_bo(parser, words):
    view = view_of(parser, f"Ann Lee: Hello.\n[Bo Holm]1: Hello.\nAnn Lee: {words}")
    return view.chunk((view.doc.text.rindex(":") + 2, len(view.doc.text)))


@pytest.mark.parametrize(
    "words",
    [
        "When [you]1 own a farm, there is no holiday.",
        "[You]1 can't please everyone.",
        "[You]1 get used to the noise.",
        "It was, [you]1 know, a hard year.",
        "How do [you]1 boil an egg?",
        "If it rains, [your]1 crop is lost.",
        "Stress harms [your]1 heart.",
        "Did [you]1 guys enjoy the show?",
    ],
)
def test_a_you_that_may_mean_anyone_gets_no_name(parser, words):
    chunk = said_to_bo(parser, words)
    assert (chunk.edits, chunk.entities) == ((), ())


@pytest.mark.parametrize(
    "words",
    [
        "[You]1 sold the farm in May.",
        "Do [you]1 still paint?",
        "I liked [your]1 book.",
        "[You]1 are right.",
        "[You]1 have written three novels.",
        "When [you]1 left Oslo, it was snowing.",
    ],
)
def test_a_you_that_is_said_to_someone_gets_the_name(parser, words):
    chunk = said_to_bo(parser, words)
    assert [edit.replacement for edit in chunk.edits] == [" [Bo Holm]"]


@pytest.mark.parametrize(("call", "is_named"), [("", False), (", Bo", True)])
def test_among_several_listeners_only_one_who_is_called_is_named(parser, call, is_named):
    turns = (
        "Cy: I am here.\n[Bo Holm]1: So am I.\n" * 2 + f"Ann Lee: Did [you]1 sell the farm{call}?"
    )
    view = view_of(parser, turns)
    chunk = view.chunk((view.doc.text.index("Did"), len(view.doc.text)))
    assert ("[Bo Holm]" in chunk.text) == is_named


def test_speakers_can_be_left_unnamed(parser):
    marked = '[Al]1 met [Bo]2 and [Eva]3. "[I]1 told [you]2 about [her]3."'
    assert last_chunk(parser, marked).text == '"I [Al] told you [Bo] about Eva."'
    chunk = last_chunk(parser, marked, speakers=False)
    assert chunk.text == '"I told you about Eva."'
    assert [entity.name for entity in chunk.entities] == ["Eva"]


def test_nouns_and_short_names_can_be_left(parser):
    marked = "[Ana Ruiz]1 founded [Veltra]2 in [Oslo]3. Later [Ruiz]1 moved [the firm]2 from [it]3."
    assert last_chunk(parser, marked).text == "Later Ana Ruiz moved Veltra from Oslo."
    chunk = last_chunk(parser, marked, nominals=False)
    assert chunk.text == "Later Ruiz moved the firm from Oslo."
    assert [entity.name for entity in chunk.entities] == ["Ana Ruiz", "Oslo"]


@pytest.mark.parametrize(
    ("between", "last"),
    [
        ("Sales were good.", "Microsoft has lost customers."),
        ("It was sued by Intel.", "Microsoft has lost customers."),
        ("Intel declined to comment.", "The company has lost customers."),
    ],
)
def test_a_noun_stays_after_a_rival_of_its_kind(parser, between, last):
    marked = f"[Microsoft]1 raised prices. {between} [The company]1 has lost customers."
    chunk = last_chunk(parser, marked)
    assert chunk.text == last
    assert bool(chunk.entities) == bool(chunk.edits)


@pytest.mark.parametrize(
    ("first", "last"),
    [
        ("The railway bridge", "The railway bridge was closed."),
        ("The wretched bridge", "The bridge was closed."),
    ],
)
def test_a_description_is_repeated_only_if_it_tells_which(parser, first, last):
    assert last_chunk(parser, f"[{first}]1 shook. [The bridge]1 was closed.").text == last


def test_a_name_that_hangs_on_a_pronoun_is_not_listed(parser):
    chunk = last_chunk(parser, "[My team]1 is in [Oslo]2. [It]1 likes [the city]2.")
    assert [entity.name for entity in chunk.entities] == ["Oslo"]


def test_a_noun_needs_the_confidence_of_a_pronoun(parser):
    attrs = {"antecedents": [-1, 0], "confidences": [None, 0.6], "threshold": 0.7}
    view = view_of(parser, "[Veltra]1 grew. [The firm]1 hired.", **attrs)
    assert view.chunk(view.doc[3:]).text == "The firm hired."
    assert view.chunk(view.doc[3:], threshold=0.5).text == "Veltra hired."


@pytest.mark.parametrize(
    "marked",
    [
        "[Norland]1 is in trouble. [We]1 owe too much.",
        "[Ann Lee]1 won the prize. [I]1 was glad.",
        "[Ann and Bo]1 won the prize. [We]1 were glad.",
        'We met [Ann Lee]1 there. It rained all day. The sign read: "[I]1 am away."',
    ],
)
def test_nobody_is_guessed_to_be_the_speaker(parser, marked):
    chunk = last_chunk(parser, marked)
    assert (chunk.edits, chunk.entities) == ((), ())


@pytest.mark.parametrize(
    "marked",
    [
        "[Ann Lee]1: Hello.\nBo: Hello.\n[Ann Lee]1: Good. [I]1 sold the farm.",
        "[I]1 am [Ann Lee]1. [I]1 sold the farm.",
        "Dear Bo,\n\n[I]1 sold the farm.\n\nYours,\n[Ann Lee]1",
    ],
)
def test_a_known_speaker_is_named(parser, marked):
    view = view_of(parser, marked)
    start = view.doc.text.index("I sold")
    assert view.chunk((start, start + 16)).text == "I [Ann Lee] sold the farm."


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[the man who met Tom]1", "the man [Paul Reyes] who met Tom"),
        ("[the man, who had met Tom]1", "the man [Paul Reyes], who had met Tom"),
    ],
)
def test_a_name_is_added_before_a_relative_clause(parser, marked, expected):
    view = view_of(parser, f"[Paul Reyes]1 came late. We thanked {marked}.")
    text = view.resolve(nominals=True, brackets=True).text
    assert text == f"Paul Reyes came late. We thanked {expected}."
