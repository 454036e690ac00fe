import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.language import Language
from spacy.tokens import Span

from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.text.documents.long import cut, resolve_long
from spacy_latentcoref.text.documents.mapping import to_source
from spacy_latentcoref.text.documents.reading import read_prose

PARAGRAPH = "Astrid Vennberg opened the shop at nine.  She sold her\r\nlast lamp by noon.\r\n\r\n"
BITS = ["word", "Mr.", ". ", " ", "\n", "\r\n\r\n", "\t", "。", "”", "😀", "\0", "\u00a0", "It"]


def clusters(doc):
    return {key: [(span.start, span.end) for span in group] for key, group in doc.spans.items()}


@given(st.lists(st.sampled_from(BITS), max_size=80).map("".join), st.integers(1, 40))
def test_pieces_add_up_to_the_text_and_fit(text, length):
    pieces = list(cut(text, length))
    assert "".join(pieces) == text
    assert all(len(piece) <= length for piece in pieces)


@pytest.mark.parametrize(
    ("first", "rest"),
    [
        ("One thing happened first of all.\r\n\r\n", "Then more. And more of it came after."),
        ("One thing happened, and it ended.” ", "Then Dr. Lee came and went away again."),
        ("a line without any sort of stop\n", "and another line that goes on and on"),
        ("这是一个句子" * 5 + "。", "这是另一个句子" * 5),
        ("x" * 50, "x" * 20),
    ],
)
def test_the_cut_is_at_the_surest_boundary(first, rest):
    assert list(cut(first + rest, 50)) == [first, rest]


def test_one_cluster_spans_all_pieces_past_max_length(nlp, monkeypatch):
    text = PARAGRAPH * 12
    tokens = [token.text_with_ws for token in nlp.make_doc(text)]
    monkeypatch.setattr(nlp, "max_length", 200)
    doc = resolve_long(nlp, text)
    assert [token.text_with_ws for token in doc] == tokens
    assert doc.tensor.size == 0
    assert all(doc.has_annotation(layer) for layer in ("DEP", "TAG", "LEMMA", "ENT_IOB"))
    names = [span for span in doc.spans["coref_clusters_1"] if span.text == "Astrid Vennberg"]
    assert len(names) == 12


def test_a_short_text_gives_what_the_pipeline_gives(nlp):
    text = " ".join(PARAGRAPH.split())
    assert resolve_long(nlp, text).to_bytes() == nlp(text).to_bytes()
    assert clusters(nlp(text))


@pytest.mark.parametrize("piece_length", [100, 1000])
def test_line_ends_change_neither_parse_nor_clusters(nlp, piece_length):
    texts = [PARAGRAPH.replace("\r\n", end) * 3 for end in ("\n", "\r\n", "\r")]
    docs = [resolve_long(nlp, text, piece_length=piece_length) for text in texts]
    assert [doc.text for doc in docs] == texts
    unix, windows, mac = (
        (doc.to_array(["TAG", "HEAD", "DEP"]).tolist(), clusters(doc), doc.tensor.shape)
        for doc in docs
    )
    assert unix == windows == mac
    assert unix[1]


@pytest.mark.parametrize("text", ["", " " * 90, "\n\nMia left. " * 9, "😀\0" * 50])
def test_odd_texts_keep_every_character(nlp, text):
    assert resolve_long(nlp, text, piece_length=25).text == text


def test_extensions_and_spans_move_with_their_tokens(parser):
    prose = read_prose("Mia  lost *her*\r\nke&#121;.", "markdown", "en")
    doc = parser(prose.text)
    doc.spans["own"] = [Span(doc, 2, 4, "thing")]
    doc.user_data = {("._.", "word", token.idx, None): token.text for token in doc}
    moved = to_source(doc, prose)
    assert [(span.text, span.label_) for span in moved.spans["own"]] == [
        ("her*\r\nke&#121;", "thing")
    ]
    words = [moved.user_data.get(("._.", "word", token.idx, None)) for token in moved]
    assert words == ["Mia", None, "lost", None, "her", None, None, "key", "."]


def test_a_later_component_sees_the_whole_text_once(nlp):
    seen = []

    @Language.component("test_long_observer")
    def observe(doc):
        seen.append((doc.text, "coref_clusters_1" in doc.spans))
        return doc

    nlp.add_pipe("test_long_observer")
    try:
        resolve_long(nlp, PARAGRAPH * 3, piece_length=100)
    finally:
        nlp.remove_pipe("test_long_observer")
    assert seen == [((" ".join(PARAGRAPH.split()) + "\n\n") * 3, True)]


def test_misuse_is_explained(nlp):
    with pytest.raises(LatentCorefError, match="add_pipe"):
        resolve_long(spacy.blank("en"), "Mia left.")
    with pytest.raises(LatentCorefError, match="piece_length"):
        resolve_long(nlp, "Mia left.", piece_length=0)


@pytest.mark.parametrize("text", [b"Mia left.", None, ["Mia left."]])
def test_only_a_string_is_a_text(text):
    with pytest.raises(LatentCorefError, match="must be a string"):
        resolve_long(spacy.blank("en"), text)


def test_half_of_a_surrogate_pair_is_refused(nlp):
    with pytest.raises(LatentCorefError, match=r"surrogate pair.*at character 4"):
        resolve_long(nlp, "Mia \ud83d left.")


def test_a_text_past_the_limit_is_refused(nlp):
    with pytest.raises(LatentCorefError, match="over 50,000,000 characters"):
        resolve_long(nlp, "a" * 50_000_001)
