from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from spacy_latentcoref.documents.line_ends import plain_line_ends, restore_line_ends

WRAPPED = (
    "Anna Berg met\nTom at the mill.\n\nCHAPTER II\n\nShe sold\nhim her\nhorse, and he\nleft.\n"
)


@given(st.lists(st.sampled_from(["Mia", "'s", " ", "\r", "\n", "\r\n", "😀", "."])).map("".join))
def test_every_character_and_offset_comes_back(parser, text):
    doc = parser.make_doc(plain_line_ends(text))
    doc.spans["all"] = [doc[i : i + 1] for i in range(len(doc))]
    doc.user_data = {("._.", "number", token.idx, None): token.i for token in doc}
    restored = restore_line_ends(doc, text)
    assert restored.text == text
    for span in restored.spans["all"]:
        assert plain_line_ends(text[span.start_char : span.end_char]) == doc[span.start].text
        assert restored.user_data["._.", "number", span.start_char, None] == span.start


def test_line_ends_change_neither_parse_nor_clusters(resolve):
    texts = [WRAPPED.replace("\n", end) for end in ("\n", "\r\n", "\r")]
    for i, text in enumerate(texts):
        Path(f"{i}.txt").write_bytes(text.encode())
    resolve(".", "-o", "out.spacy")
    docs = list(DocBin().from_disk("out.spacy").get_docs(Vocab()))
    assert [doc.text for doc in docs] == texts
    unix, windows, mac = (
        (
            doc.to_array(["TAG", "HEAD", "DEP", "ENT_TYPE", "SENT_START"]).tolist(),
            [([(s.start, s.end) for s in group], group.attrs) for group in doc.spans.values()],
        )
        for doc in docs
    )
    assert unix == windows == mac
    assert unix[1]
