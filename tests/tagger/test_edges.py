"""Where the tagger's phrases end."""

import numpy as np
import pytest
import spacy
from spacy.tokens import Doc

from spacy_latentcoref.languages.lexicon import Lexicon
from spacy_latentcoref.mentions.hints import Hints
from spacy_latentcoref.model.tagger import tags
from spacy_latentcoref.model.tagger.edges import fragments_among, spelt_words, with_adjectives
from spacy_latentcoref.model.tagger.mentions import described
from spacy_latentcoref.model.tagger.reading import FOUND, Tagged
from spacy_latentcoref.syntax.tokens import Tokens

NAME, NOUN, PRONOUN = ((tags.PHRASE, own) for own in (tags.NAME, tags.NOUN, tags.PRONOUN))
DROPPED, JOINED = (tags.DROPPED, 0), (tags.COORDINATION, 0)


@pytest.mark.parametrize(
    ("lang", "text", "marked", "kept"),
    [
        ("zh", "他们来了", [(0, 0, PRONOUN, 0.4), (0, 1, PRONOUN, 0.9)], ["他们"]),
        ("zh", "林晓云说", [(0, 1, NAME, 0.3), (0, 2, NAME, 0.8), (0, 3, NAME, 0.3)], ["林晓云"]),
        ("zh", "其父来了", [(0, 0, PRONOUN, 0.9), (0, 1, NOUN, 0.8)], ["其", "其父"]),
        ("zh", "毕业于此", [(0, 0, DROPPED, 0.8), (1, 1, DROPPED, 0.6)], ["毕"]),
        ("fr", "Il vit Max. Zoé rit", [(2, 4, JOINED, 0.5), (4, 4, NAME, 0.9)], ["Zoé"]),
        ("de", "Kiel Nord", [(0, 0, NAME, 0.9), (0, 1, NAME, 0.8)], ["Kiel", "Kiel Nord"]),
    ],
)
def test_fragments_of_words_and_lists_across_sentences_go(lang, text, marked, kept):
    doc = spacy.blank(lang)(text)
    found = np.array([(start, head, *kind) for start, head, kind, _ in marked], FOUND)
    chances = np.array([own[-1] for own in marked])
    rest = found[~fragments_among(found, chances, Tokens.from_doc(doc))]
    assert [doc[start : head + 1].text for start, head, _, _ in rest] == kept


def test_the_letters_of_a_latin_word_in_chinese_count_as_one_word():
    doc = spacy.blank("zh")("他用Nova X写")
    firsts, lasts = spelt_words(Tokens.from_doc(doc), slice(0, len(doc)))
    words = [doc[first : last + 1].text for first, last in zip(firsts, lasts, strict=True)]
    assert words == ["他", "用", *["Nova"] * 4, "X", "写"]


@pytest.mark.parametrize(
    ("lang", "words", "numbers", "phrase"),
    [
        ("es", "los bancos centrales europeos", [2, 2, 2], "los bancos centrales europeos"),
        ("es", "la calle llenos solos", [1, 2, 2], "la calle"),
        ("de", "das Haus schön groß", [1, 1, 1], "das Haus"),
    ],
)
def test_a_phrase_takes_the_adjectives_that_follow_and_agree(lang, words, numbers, phrase):
    doc = Doc(spacy.blank(lang).vocab, words.split())
    likeliest = np.zeros((len(doc), len(tags.SIZES)), np.int8)
    likeliest[2:, tags.POS] = tags.PARTS_OF_SPEECH.tolist().index(spacy.symbols.ADJ)
    likeliest[1:, tags.FIRST_FEATURE + 1] = numbers
    tagged = Tagged(likeliest, np.array([(0, 1, *NOUN)], FOUND), None)
    mentions = described(doc, Tokens.from_doc(doc), tagged, Lexicon.empty(), Hints())
    assert [doc[start:end].text for start, end in with_adjectives(mentions)] == [phrase]
