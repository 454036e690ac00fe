"""Docs of extreme shapes and of any size, built with their parses since parsing them is slow."""

from spacy.tokens import Doc, Span

from tests.syntax.parses import VOCAB


def _doc(n, unit, entity=None):
    """`unit(i)` gives rows of word, part of speech, distance to the head, and label."""
    rows = [row for i in range(n) for row in unit(i)]
    words, pos, distances, deps = map(list, zip(*rows, strict=True))
    heads = [min(max(i + distance, 0), len(rows) - 1) for i, distance in enumerate(distances)]
    deps = ["ROOT" if head == i else deps[i] for i, head in enumerate(heads)]
    ents = [f"B-{entity}" if entity and tag == "PROPN" else "O" for tag in pos]
    return Doc(VOCAB, words=words, pos=pos, heads=heads, deps=deps, ents=ents)


def _name(i):
    return "".join("bdfgklmnpr"[int(digit)] + "a" for digit in str(i)).title()


def pronouns(n):
    forms = ["he", "she", "it", "they", "I", "you", "himself"]
    return _doc(n, lambda i: [(forms[i % 7], "PRON", -i, "dobj")])


def one_pronoun(n):
    return _doc(n, lambda i: [("She", "PRON", 1, "nsubj"), ("left", "VERB", 0, "ROOT")])


def one_name(n):
    return _doc(n, lambda i: [("Mia", "PROPN", 1, "nsubj"), ("left", "VERB", 0, "ROOT")], "PERSON")


def one_surname(n):
    def unit(i):
        given = (_name(i // 3), "PROPN", 1, "compound")
        return [given, ("Berg", "PROPN", 1, "nsubj"), ("left", "VERB", 0, "ROOT")]

    return _doc(n, unit, "PERSON")


def chained_conjuncts(n):
    return _doc(n, lambda i: [(_name(i), "PROPN", -2, "conj"), ("and", "CCONJ", -1, "cc")], "ORG")


def flat_conjuncts(n):
    return _doc(n, lambda i: [("dogs", "NOUN", -2 * i, "conj"), (",", "PUNCT", -1, "punct")])


def nested_phrases(n):
    return _doc(n, lambda i: [("key", "NOUN", -1, "pobj"), ("of", "ADP", -1, "prep")])


def nested_possessives(n):
    return _doc(n, lambda i: [("sister", "NOUN", 2, "poss"), ("'s", "PART", -1, "case")])


def nested_clauses(n):
    return _doc(n, lambda i: [("he", "PRON", 1, "nsubj"), ("said", "VERB", -2, "ccomp")])


def appositions(n):
    return _doc(n, lambda i: [(_name(i), "PROPN", -2, "appos"), (",", "PUNCT", -1, "punct")], "X")


def one_long_name(n):
    doc = _doc(n, lambda i: [(_name(i), "PROPN", 1, "compound")])
    doc.ents = [Span(doc, 0, n, "PERSON")]
    return doc


def open_quotations(n):
    def unit(i):
        return [
            ("“", "PUNCT", 2, "punct"),
            ("I", "PRON", 1, "nsubj"),
            ("said", "VERB", -3, "ccomp"),
        ]

    return _doc(n, unit)


def open_brackets(n):
    return _doc(n, lambda i: [("(", "PUNCT", 1, "punct"), ("it", "PRON", -2, "appos")])


def many_speakers(n):
    doc = _doc(n, lambda i: [("I", "PRON", 0, "ROOT"), ("you", "PRON", -1, "dobj")])
    doc.spans["speakers"] = [Span(doc, 2 * i, 2 * i + 2, _name(i)) for i in range(n)]
    return doc


def labelled_lines(n):
    def unit(i):
        label = [(_name(i // 2), "PROPN", 2, "dep"), (":", "PUNCT", 1, "punct")]
        return [*label, ("you", "PRON", 0, "ROOT"), ("\n", "SPACE", -1, "dep")]

    return _doc(n, unit, "PERSON")


def mostly_whitespace(n):
    return _doc(n, lambda i: [("\n", "SPACE", -1, "dep") if i % 500 else ("it", "PRON", -1, "dep")])


SHAPES = [
    *(pronouns, one_pronoun, one_name, one_surname, chained_conjuncts, flat_conjuncts),
    *(nested_phrases, nested_possessives, nested_clauses, appositions, one_long_name),
    *(open_quotations, open_brackets, many_speakers, labelled_lines, mostly_whitespace),
]
