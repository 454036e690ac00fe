"""The rules for "I" and "you", on mentions as a tagger would give them."""

import numpy as np
import pytest
from spacy.symbols import VERB

from spacy_latentcoref.mentions.hints import Hints
from spacy_latentcoref.model.tagger import tags
from spacy_latentcoref.model.tagger.mentions import described
from spacy_latentcoref.model.tagger.reading import FOUND, Tagged
from spacy_latentcoref.syntax.tokens import Tokens
from spacy_latentcoref.weights.finder import lexicon_for
from tests.dialogue.test_unparsed import read
from tests.entities.ruled import revised

VALUES = {"N": tags.NAME, "n": tags.NOUN, "p": tags.PRONOUN}


def entities(lang, marked, links):
    """The numbers of the mentions that end up together. `links` are the scorer's."""
    doc, spans = read(lang, marked)
    likeliest, found = np.zeros((len(doc), len(tags.SIZES)), np.int64), []
    for span, sign in spans:
        if sign == "v":
            likeliest[span.start : span.end, tags.POS] = list(tags.PARTS_OF_SPEECH).index(VERB)
        else:
            likeliest[span.end - 1, tags.ENTITY] = tags.ENTITIES.index("PER") * (sign == "N")
            found.append((span.start, span.end - 1, tags.PHRASE, VALUES[sign]))
    tagged = Tagged(likeliest, np.array(found, FOUND), None)
    mentions = described(doc, Tokens.from_doc(doc), tagged, lexicon_for("xx"), Hints())
    return sorted(list(own) for own in revised(mentions, links).entities() if len(own) > 1)


@pytest.mark.parametrize(
    ("lang", "marked", "links", "expected"),
    [
        (
            "es",
            "—{p Yo} voy —{v dijo} {N Eva}.\n\n—{p Yo} no —{v dijo} {N Luis}.",
            {2: 0},
            [[0, 1], [2, 3]],
        ),
        ("es", "Vino {N Eva}. «{p Mi} tren sale», {v dijo} {p ella}.", {2: 0}, [[0, 1, 2]]),
        ("es", "«{p Yo} voy», {v dijo} {p su} {n esposa}.", {}, [[0, 2]]),
        ("es", "«{p Nosotros} vamos», {v dijo} {N Eva}.", {}, []),
        (
            "de",
            "„{p Mein} Hut!“, {v rief} {N Eva}.\n\n„Nimm {p dir} Zeit“, {v sagte} {N Udo}.",
            {},
            [[0, 1, 2]],
        ),
        ("fr", "« {p Je} pars », {v a} {v déclaré} {N Léa}.", {}, [[0, 1]]),
        ("zh", "{N 王明}{v 说}：“{p 我}去。”", {}, [[0, 1]]),
        ("zh", "{N 王明}{v 说}：“{p 我们}去。”", {}, []),
        ("zh", "{N 王明}，{p 你}的信到了，{p 我}放在这里。", {}, [[0, 1]]),
        (
            "zh",
            "{N 王明}：{p 我}去。\n{N 李娜}：{p 我}等{p 你}。\n{N 王明}：好。\n{N 李娜}：好。",
            {3: 1, 5: 0, 6: 2},
            [[0, 1, 4, 5], [2, 3, 6]],
        ),
        ("zh", "{n 今天}，{p 你}的信到了。", {}, []),
        ("zh", "问过{N 王明}，{p 你}就知道了。", {}, []),
    ],
)
def test_the_first_and_second_person_join_whom_the_text_names(lang, marked, links, expected):
    assert entities(lang, marked, links) == expected
