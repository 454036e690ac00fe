import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, Span

from spacy_latentcoref.syntax.tokens import Tokens
from spacy_latentcoref.text.dialogue.turns import GIVEN, LABELLED, NARRATION, QUOTED, find_turns
from spacy_latentcoref.util.symbols import symbol


def turns_of(doc):
    return find_turns(doc, Tokens.from_doc(doc))


def words_at(doc, tokens):
    return [doc[int(token)].text if token >= 0 else None for token in tokens[1:]]


def texts(doc):
    turns = turns_of(doc)
    return [
        "".join(token.text_with_ws for token in doc if turns.of_token[token.i] == turn).strip()
        for turn in range(1, len(turns))
    ]


def tokenised(nlp, text):
    return nlp(Doc(nlp.vocab, words=text.split()))


@pytest.mark.parametrize("text", ["", " \n", "Mia lost her key.", "The boys' coach is 6' tall."])
def test_plain_text_is_all_narration(parser, text):
    doc = parser(text)
    turns = turns_of(doc)
    assert turns.kind.tolist() == [NARRATION]
    assert (turns.speaker[0], turns.speaker_token[0], turns.names) == (0, -1, {})
    assert turns.of_token.tolist() == [0] * len(doc)
    assert not turns.is_label.any()


@pytest.mark.parametrize("marks", ['""', "“”", "''", "‘’", "„“", "«»", "»«", "””", ("« ", " »")])
def test_every_style_of_marks(parser, marks):
    first, second = (f"{marks[0]}{words}{marks[1]}" for words in ("I can't stay,", "You must."))
    doc = parser(f"{first} said Ann. Tom said, {second}")
    assert texts(doc) == [first, second]
    assert words_at(doc, turns_of(doc).speaker_token) == ["Ann", "Tom"]


@pytest.mark.parametrize(
    ("text", "speakers", "addressees"),
    [
        ('"I lost my key," Mia told Tom. "Did you see it?"', ["Mia", "Mia"], ["Tom", "Tom"]),
        ("Tom turned to Anna and said, “You are late.”", ["Tom"], ["Anna"]),
        ("'I know,' said the boys' mother, 'and so do you.'", ["mother"] * 2, [None] * 2),
        ('"You are late, Tom," said Anna.', ["Anna"], ["Tom"]),
        ('"I was in Paris, France," said Anna.', ["Anna"], [None]),
        ('The coach said he was "proud of my team" on Sunday.', ["coach"], [None]),
        ('"We will win," according to Jane Smith.', ["Smith"], [None]),
        ('"I am here," said her mother\'s voice.', ["mother"], [None]),
        ('Sarah put down her cup. "I am leaving."', ["Sarah"], [None]),
        ('It was late.\n\n"I am leaving." Sarah put down her cup.', ["Sarah"], [None]),
        ('Ann asked, "Did you call?" Bob replied that he had not.', ["Ann"], [None]),
        ('"I am\r\nlate," said\r\nAnn.', ["Ann"], [None]),
    ],
)
def test_speakers_and_addressees(parser, text, speakers, addressees):
    doc = parser(text)
    turns = turns_of(doc)
    assert words_at(doc, turns.speaker_token) == speakers
    assert words_at(doc, turns.addressee_token) == addressees


@pytest.mark.parametrize("separator", ["\n\n", "\n", "\r\n\r\n", " "])
def test_untagged_replies_alternate(parser, separator):
    lines = ['"Where are you going?" asked Ann.', 'Bob said, "Home."', '"Why?"', '"I am tired."']
    turns = turns_of(parser(separator.join(lines)))
    ann, bob = symbol("ann"), symbol("bob")
    assert turns.speaker[1:].tolist() == [ann, bob, ann, bob]
    assert turns.addressee[1:].tolist() == [bob, ann, bob, ann]


def test_a_source_goes_on_in_the_next_paragraph_of_a_report(parser):
    doc = parser(
        '"The bridge will stay closed until the spring," Jane Smith said.\n\n'
        '"We found cracks in three of the piers, and I want them mended first."'
    )
    assert words_at(doc, turns_of(doc).speaker_token) == ["Smith", "Smith"]


def test_nameless_speakers_alternate_too(parser):
    turns = turns_of(parser('"I am cold." "So am I!" "Shall we go?"'))
    assert 0 != turns.speaker[1] == turns.speaker[3] == turns.addressee[2] != turns.speaker[2]
    assert turns.speaker_token.tolist() == [-1] * 4


def test_a_pronoun_in_a_reply_is_the_one_spoken_to(parser):
    turns = turns_of(parser('Mary said to John, "I love you." "I know," he replied.'))
    assert turns.speaker[2] == symbol("john")
    turns = turns_of(parser('"Hello," Mary said to John. "Come in," she added.'))
    assert turns.speaker[2] != symbol("john")


def test_two_men_who_answer_each_other_are_two_people(parser):
    turns = turns_of(parser('"I won," he said.\n\n"I doubt it," he replied.'))
    assert turns.speaker[1] != turns.speaker[2]


def test_a_surname_is_its_full_name(parser):
    turns = turns_of(parser('"I resign," Jane Smith said.\n\n"My work is done," Smith added.'))
    assert turns.speaker[1:].tolist() == [symbol("jane smith")] * 2


def test_a_title_tells_two_bearers_of_a_surname_apart(parser):
    lines = ['"I go," said Mr. Hale.', '"I stay," said Mrs. Hale.', '"Why?" asked Mr. Hale.']
    first, second, third = turns_of(parser("\n\n".join(lines))).speaker[1:]
    assert first == third != second


def test_talking_to_oneself(parser):
    turns = turns_of(parser('"You are a fool," Ann said to herself.'))
    assert turns.addressee[1] == turns.speaker[1] == symbol("ann")


def test_nested_quotation(parser):
    doc = parser("\"Bob told me, 'I hate you,' and left,\" said Ann.")
    turns = turns_of(doc)
    assert turns.outer.tolist() == [0, 0, 1]
    assert words_at(doc, turns.speaker_token) == ["Ann", "Bob"]
    assert turns.addressee[2] == symbol("ann")


@pytest.mark.parametrize(("left", "right"), ['""', "“”", "‘’"])
def test_a_quotation_of_several_paragraphs_is_one_turn(parser, left, right):
    speech = f"{left}I came.\n\n{left}I saw.\n\n{left}I left.{right}"
    assert texts(parser(f"Ann said, {speech} It rained.")) == [speech]


def test_an_unclosed_quotation_ends_with_its_paragraph(parser):
    doc = parser('Ann said, "I am off.\n\nIt rained. Bob said, "You stay." It stopped.')
    assert texts(doc) == ['"I am off.', '"You stay."']


def test_a_stray_mark_does_not_swallow_a_book():
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    doc = nlp('"I am off. ' + "It rained. " * 2000 + 'It was 5" deep.')
    assert texts(doc) == ['"I am off.']


def test_tokenised_text_recovers_from_a_missing_mark(parser):
    doc = tokenised(parser, 'Ann said : " I am off . It rained . Bob said : " Stay , " and sat .')
    assert texts(doc)[-1] == '" Stay , "'
    assert words_at(doc, turns_of(doc).speaker_token) == ["Ann", "Bob"]


@pytest.mark.parametrize(("left", "right"), ['""', "''", ("``", "''")])
def test_tokenised_split_quotation(parser, left, right):
    first, second = f"{left} I know , {right}", f"{left} and the boys ' dog does . {right}"
    doc = tokenised(parser, f"{first} she said , {second} It rained .")
    assert texts(doc) == [first, second]
    assert words_at(doc, turns_of(doc).speaker_token) == ["she", "she"]


@pytest.mark.parametrize(
    "text",
    [
        'He read "War and Peace" twice.',
        'The so-called "experts" were wrong.',
        'They stayed at the "Three Crowns," said to be the best inn.',
        'He went to the "Three Crowns," and asked for a room.',
        'They sang "I Want You" loudly.',
        "Rock 'n' roll was big in the '50s.",
        "Bring these:\n— Eggs.\n— Flour.",
    ],
)
def test_titles_scare_quotes_and_lists_are_not_speech(parser, text):
    assert texts(parser(text)) == []


def test_dashes_open_speech(parser):
    doc = parser("— I am late, said Ann. You must wait.\n— I will, Bob answered.")
    assert texts(doc) == ["— I am late,", "You must wait.", "— I will,"]
    assert words_at(doc, turns_of(doc).speaker_token) == ["Ann", "Ann", "Bob"]


@pytest.mark.parametrize(
    ("lang", "words", "deps"),
    [
        ("de", "„ Ich gehe “ , sagte Anna .", "punct sb oc punct punct ROOT sb punct"),
        ("nl", "‘ Ik ga ’ , zei Anna .", "punct nsubj parataxis punct punct ROOT nsubj punct"),
        ("nb", "– Jeg går nå , sa Anna .", "punct nsubj ccomp advmod punct ROOT nsubj punct"),
    ],
)
def test_other_languages(lang, words, deps):
    doc = Doc(
        spacy.blank(lang).vocab,
        words=words.split(),
        deps=deps.split(),
        heads=[2, 2, 5, 2, 5, 5, 5, 5],
        pos=["PUNCT", "PRON", "VERB", "X", "PUNCT", "VERB", "PROPN", "PUNCT"],
    )
    turns = turns_of(doc)
    assert turns.of_token[[1, 5]].tolist() == [1, 0]
    assert turns.speaker_token.tolist() == [-1, 6]


@pytest.mark.parametrize(
    ("first", "second", "names"),
    [
        ("Alice:", "Bob:", ["Alice", "Bob"]),
        ("\ufeffAlice :", "  Bob :", ["Alice", "Bob"]),
        ("[00:01:02] Dr. Ann Lee:", "[00:01:09] SPEAKER 2:", ["Dr. Ann Lee", "SPEAKER 2"]),
        ("**Ann:**", "**Bo Ek (00:12):**", ["Ann", "Bo Ek"]),
        ("- Anna van der Berg (CEO):", "- Zoë:", ["Anna van der Berg", "Zoë"]),
        ("Ann:", "Bob\u00a0Lee:", ["Ann", "Bob Lee"]),
        ("user:", "assistant:", ["user", "assistant"]),
        ("Q:", "A:", ["Q", "A"]),
        ("Ann B. Lee, Psy.D:", "Tom Hale, MD, MPH:", ["Ann B. Lee", "Tom Hale"]),
    ],
)
def test_transcript_labels(parser, first, second, names):
    doc = parser(f"{first} I sent you the file.\r\n{second} Thanks, I got it.\nNote: it is big.")
    turns = turns_of(doc)
    keys = [symbol(name.lower()) for name in names]
    assert turns.kind.tolist() == [NARRATION, LABELLED, LABELLED]
    assert turns.names == dict(zip(keys, names, strict=True))
    assert (turns.speaker[1:].tolist(), turns.addressee[1:].tolist()) == (keys, keys[::-1])
    labels = "".join(token.text for token in doc if turns.is_label[token.i])
    assert "".join(labels.split()) == "".join((first + second).split())
    assert turns.is_label[turns.speaker_token[1:]].all()


def test_labels_without_line_ends(parser):
    doc = parser("Alice: I lost my keys. Bob: I found them for you.")
    assert texts(doc) == ["Alice: I lost my keys.", "Bob: I found them for you."]


@pytest.mark.parametrize(
    "text",
    [
        "Note: I am out.\nWarning: you may fall.",
        "Ingredients: eggs\nServes: 4",
        "Verdict: I liked it.",
        "Dear Hannah Berg:\nI hope you are well.",
        "There is one rule: you must not run.\nThe reason is this: I said so.",
        "CHAPTER I.\nIt rained.\nCHAPTER II.\nIt stopped.\nTHE END.",
    ],
)
def test_headings_are_not_labels(parser, text):
    assert texts(parser(text)) == []


def test_a_play(parser):
    turns = turns_of(parser("HAMLET. I am here.\nHORATIO. Good.\nHAMLET. Sit.\nHORATIO. No."))
    assert [turns.names[key] for key in turns.speaker[1:]] == ["HAMLET", "HORATIO"] * 2


def test_a_vocative_picks_the_addressee_among_several(parser):
    turns = turns_of(parser("Ann: I am here.\nBob: Me too.\nCarl: Did you call, Ann?\nAnn: I did."))
    assert [turns.names[key] for key in turns.addressee[1:]] == ["Bob", "Ann", "Ann", "Carl"]


def test_a_quotation_does_not_run_into_the_next_turn(parser):
    doc = parser('Ann: Tom said, "I am late.\nBob: I know." So do you.')
    assert texts(doc)[1] == 'Bob: I know." So do you.'


def test_given_speakers(parser):
    doc = tokenised(parser, 'I ran . I said , " You won . " You did . So what ?')
    ranges = [(0, 3, "Ann"), (3, 11, "ANN"), (11, 14, "Bob")]
    doc.spans["speakers"] = [Span(doc, *item) for item in reversed(ranges)]
    doc.spans["speakers"].append(Span(doc, 14, 17))
    turns = turns_of(doc)
    ann, bob = symbol("ann"), symbol("bob")
    assert turns.kind.tolist() == [NARRATION, GIVEN, GIVEN, GIVEN, GIVEN, QUOTED]
    assert turns.speaker.tolist() == [0, ann, ann, bob, 0, ann]
    assert turns.addressee[:5].tolist() == [0, bob, bob, ann, bob]
    assert turns.outer[5] == 2
    assert turns.names == {ann: "Ann", bob: "Bob"}


def test_a_speaker_given_for_a_quotation_overrules_the_guess(parser):
    doc = tokenised(parser, 'Tom frowned . " I am late . "')
    doc.spans["speakers"] = [Span(doc, 3, 9, "Ann")]
    turns = turns_of(doc)
    assert turns.speaker[turns.of_token[4]] == symbol("ann")


VOCABS = {lang: spacy.blank(lang).vocab for lang in ("en", "nb", "xx", "es", "zh", "ar")}
PIECES = [
    *"\"'“”‘’„«»:,.?—*",
    "\n",
    "\n\n",
    " ",
    "Ann",
    "BOB",
    "said",
    "I",
    "he",
    "to",
    'a"b',
    "1:20",
    *"[]<>说道对的他",
    *"dijo señor قال لأحمد ل".split(),
]


@given(st.data(), st.sampled_from(list(VOCABS)))
def test_any_tokens_give_consistent_turns(data, lang):
    for _ in range(10):
        words = data.draw(st.lists(st.sampled_from(PIECES), min_size=1, max_size=30))
        size = len(words)
        random = np.random.default_rng(data.draw(st.integers(0, 999)))
        doc = Doc(
            VOCABS[lang],
            words=words,
            spaces=(random.random(size) < 0.6).tolist(),
            heads=[int(random.integers(i + 1)) for i in range(size)],
            deps=random.choice(["nsubj", "dobj", "pobj", "poss", "relcl", "ROOT"], size).tolist(),
            pos=random.choice(["PROPN", "PRON", "VERB", "NOUN", "ADP"], size).tolist(),
        )
        if random.random() < 0.5:
            tags = [token.pos_ for token in doc] if random.random() < 0.5 else None
            doc = Doc(doc.vocab, words, [bool(token.whitespace_) for token in doc], pos=tags)
        if random.random() < 0.3:
            bounds = np.sort(random.integers(size + 1, size=(3, 2))).tolist()
            doc.spans["speakers"] = [Span(doc, *pair, label=f"S{pair[0]}") for pair in bounds]
        turns = turns_of(doc)
        assert turns.of_token.shape == turns.is_label.shape == (size,)
        assert turns.of_token.max() < len(turns)
        assert (turns.outer[1:] < np.arange(1, len(turns))).all()
        for tokens in (turns.speaker_token, turns.addressee_token):
            assert tokens.dtype == np.int64
            assert ((tokens >= -1) & (tokens < size)).all()
        assert set(turns.speaker[turns.kind == LABELLED].tolist()) <= set(turns.names)


def test_without_paragraphs_the_next_tag_shows_who_began_an_exchange(parser):
    text = '" It is late , " said Ann . " Not very . " " It is . " " Go on . " " No , " said Ann .'
    doc = tokenised(parser, text)
    speakers = turns_of(doc).speaker[1:].tolist()
    assert [speaker == speakers[0] for speaker in speakers] == [True, False, True, False, True]


def test_dashes_that_speech_verbs_announce_open_quotations(parser):
    doc = parser("Ann said:\n— Come in.\nTom asked:\n— Is it late?\n")
    assert words_at(doc, turns_of(doc).speaker_token) == ["Ann", "Tom"]
