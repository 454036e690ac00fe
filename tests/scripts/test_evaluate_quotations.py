from spacy.tokens import Doc

from scripts.evaluate_quotations import count, read_excerpt
from spacy_latentcoref.dialogue.turns import find_turns
from spacy_latentcoref.syntax.tokens import Tokens

FILES = {
    "coref/tsv/tale.txt": "“ I go , ” said old Ann .\n“ Stay , ” said Bob .\nGo away\n",
    "coref/tsv/tale.ann": "MENTION T1 0 6 0 7\nMENTION T2 1 5 1 5\nCOREF T1 Ann\nCOREF T2 Bob\n",
    "quotations/tsv/tale.ann": "QUOTE Q1 0 0 0 4\nQUOTE Q2 1 0 1 3\nQUOTE Q3 2 0 2 1\n"
    "ATTRIB Q1 Ann\nATTRIB Q2 Ann\nATTRIB Q3 Bob\n",
}


def test_right_wrong_and_missed_quotations(parser, tmp_path):
    for name, text in FILES.items():
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text.replace(" ", "\t") if name.endswith("ann") else text, "utf-8")
    excerpt = read_excerpt(tmp_path, "tale")
    doc = parser(Doc(parser.vocab, words=excerpt.words))
    counts = count(excerpt, find_turns(doc, Tokens.from_doc(doc)))
    assert counts == {
        "gold": 3,
        "found": 2,
        "attributed": 2,
        "right": 1,
        "matched": 2,
        "predicted": 2,
    }
