from pathlib import Path

from spacy.tokens import DocBin
from spacy.vocab import Vocab

WRAPPED = (
    "Anna Berg met\nTom at the mill.\n\nCHAPTER II\n\nShe sold\nhim her\nhorse, and he\nleft.\n"
)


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
