import re

import spacy
from spacy.tokens import Doc

from spacy_latentcoref.output.view import CorefView
from tests.output.marked import view_of

MIA = "[Mia]1 lost [[her]1 key]2. [She]1 found [it]2."


def test_brackets_and_numbers_show_the_clusters_without_colour(parser):
    view = view_of(parser, MIA)
    plain = view.to_terminal(color=False)
    assert plain == MIA + "\n\n1  Mia (3)\n2  Mia's key (2)"
    coloured = view.to_terminal()
    assert "\x1b[36mher\x1b[0m" in coloured
    assert "\x1b[33m key\x1b[0m" in coloured
    assert re.sub(r"\x1b\[\d+m", "", coloured) == plain


def test_control_characters_are_spelt_out():
    words = ["Mi\x1b[2Ja", "\r", "\u202e", "\x9b", "\x07", "\r\n\t", "she"]
    doc = Doc(spacy.blank("en").vocab, words, spaces=[False] * len(words))
    doc.spans["coref_clusters_1"] = [doc[:1], doc[-1:]]
    assert CorefView(doc).to_terminal(color=False) == (
        r"[Mi\x1b[2Ja]1\r\u202e\x9b\x07" + "\r\n\t[she]1\n\n" + r"1  Mi\x1b[2Ja (2)"
    )


def test_crossing_mentions_keep_their_own_edges():
    doc = spacy.blank("en")("a b c")
    doc.spans["coref_clusters_1"], doc.spans["coref_clusters_2"] = [doc[:2]], [doc[1:]]
    assert CorefView(doc).to_terminal(color=False).startswith("[a [b]1 c]2\n")
