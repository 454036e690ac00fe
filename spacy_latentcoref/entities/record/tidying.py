"""Mends the edges of a mention before it names an entity.

Taggers take any capital for part of a name, so mentions come with greetings, headings and numbers
in front, and tokenizers leave bullets and footnote marks on their words.
"""

import re
from collections.abc import Sequence
from itertools import takewhile

from spacy.tokens import Span, Token

from spacy_latentcoref.languages.context import is_word
from spacy_latentcoref.languages.grammar import WordLists
from spacy_latentcoref.text.facts import DocFacts

_BLANK_LINE = re.compile(r"\n\s*\n|\r\r|[\f\u2029]")
_BULLET = re.compile(r"^[•‣⁃◦▪▫■□●○►➢✓✔·]+")
# A footnote mark, or what follows a dash that the tokenizer did not split at.
_TRAILER = re.compile(r"(?<=\w)[.,;:!?]*(?:\[\w{1,3}\]?|--|—).*|(?<=[^\W\d_]{3})[¹²³⁰⁴-⁹†‡*]+$")
_CLITIC = re.compile(r"['’](?:s|d|ll|re|ve|m)|n['’]t", re.IGNORECASE)
_ITEM = re.compile(r"(?:\d+\.)*\d+[.)]|[IVX]{2,}\.")
NAME_PARTICLES = frozenset(
    {"van", "von", "der", "den", "de", "del", "della", "da", "di", "dos", "du", "la", "le"}
    | {"bin", "ibn", "al", "el", "ter", "ten", "&"}
)
_LONGEST_NAME = 6
_NEVER_IN_NAMES = ("VERB", "AUX", "INTJ", "ADV", "SCONJ", "CCONJ")


def bare(word: str) -> str:
    """The word without the marks that are stuck to it."""
    return word if word.isalpha() else _TRAILER.sub("", _BULLET.sub("", word)) or word


def joins_words(token: Token) -> bool:
    """A hyphen inside a word, or the part after it, as in "mother-in-law" and "add-on"."""
    hyphen = token.nbor(-1) if token.i and is_word(token) else token
    if hyphen.text != "-" or not 0 < hyphen.i < len(token.doc) - 1:
        return False
    return not (hyphen.whitespace_ or hyphen.nbor(-1).whitespace_)


def own_paragraph(span: Span, head: Token) -> Span:
    """The part of a mention that no blank line parts from its head."""
    start, end = span.start, span.end
    for token in span:
        if token.is_space and _BLANK_LINE.search(token.text):
            start, end = (token.i + 1, end) if token.i < head.i else (start, min(end, token.i))
    return span.doc[start:end] if start <= head.i < end else span


def whole_words(span: Span, head: Token, person: bool) -> tuple[Span, Token]:
    """Complete "her ex" to "her ex-husband", but not "Paris" to "Paris-based"."""
    doc, start, end = span.doc, span.start, span.end

    def continues(hyphen: int, part: int) -> bool:
        if not (0 <= part < len(doc) and doc[hyphen].text == "-" and joins_words(doc[hyphen])):
            return False
        if head.is_title:
            return person and doc[part].is_title
        return doc[part].is_alpha and (person or part < hyphen or doc[part].pos_ == "NOUN")

    while continues(start - 1, start - 2):
        start -= 2
    while end and doc[end - 1].text == "-" and continues(end - 1, end):
        end += 1
    while continues(end, end + 1):
        end += 2
    # A parser that breaks a word up may give its determiner to a piece outside the mention.
    before = doc[max(start - 1, 0)]
    if before.i < start <= before.head.i < end and before.pos_ in ("DET", "PRON"):
        start -= head.pos_ == "NOUN" and before.dep_ in ("det", "poss")
    return doc[start:end], doc[end - 1] if end > span.end and head.i >= span.end - 2 else head


def whole_name(span: Span, lexicon: WordLists) -> Span:
    """Complete "Berg" to "Mrs. van der Berg", where a line end or a particle misled the parser."""
    doc, start = span.doc, span.start
    for _ in range(_LONGEST_NAME):
        is_wrapped = start > 1 and doc[start - 1].is_space and doc[start - 1].text.count("\n") == 1
        if not start or not is_word(doc[start]):
            break
        word = doc[start - 1 - is_wrapped]
        is_particle = word.text in NAME_PARTICLES and word.pos_ in ("PROPN", "X")
        is_title = word.is_title and word.lower_.rstrip(".") in lexicon.honorifics
        if not (is_particle or is_title):
            break
        start = word.i
    return doc[start : span.end]


def without_prefix(tokens: list[Token]) -> list[Token]:
    """Without the clitic of the word before, or the number of a list's item."""
    if len(tokens) > 1 and _CLITIC.fullmatch(tokens[0].text):
        return tokens[1:]
    for length in (1, 2):
        if len(tokens) > length and _ITEM.fullmatch("".join(t.text for t in tokens[:length])):
            # German writes "the third" as "3.", but then no sentence starts after it.
            is_item = tokens[length].pos_ == "PROPN" or tokens[length].is_sent_start
            return tokens[length:] if is_item else tokens
    return tokens


def tidy_name(name: list[Token], person: bool, source: DocFacts, lexicon: WordLists) -> list[Token]:
    """Nothing is left of a title alone."""
    name = list(takewhile(lambda token: token.text not in ("--", "—"), name))
    name = without_prefix(name)
    while name and person and (_CLITIC.fullmatch(name[-1].text) or name[-1].is_digit):
        name = name[:-1]
    if person and len(name) > 1 and _ends_in_day(name, source, lexicon):
        name = name[:-1]
    while len(name) > 1 and _stands_before_name(name, person, source, lexicon):
        name = name[1:]
        name = name[1:] if len(name) > 1 and not is_word(name[0]) else name
    words = [token.lower_.rstrip(".") for token in name]
    if person:
        first = next((i for i, word in enumerate(words[:-1]) if word in lexicon.honorifics), 0)
        is_list = any(word in lexicon.coordinators for word in words[:first])
        if first == 1 and is_family(name, lexicon):
            return name
        if first and not is_list and not all(w in lexicon.titles or not w for w in words[:first]):
            return name[first:]
    return [] if is_no_name(name, lexicon) else name


def is_family(name: Sequence[Token], lexicon: WordLists) -> bool:
    """As "the Miss Lunds" are."""
    if len(name) < 3 or name[0].lower_ not in lexicon.definite_articles:
        return False
    return name[1].lower_.rstrip(".") in lexicon.honorifics and name[-1].text.endswith("s")


def is_no_name(tokens: list[Token], lexicon: WordLists) -> bool:
    """A title alone, a particle such as "et al", or a pronoun with its clitic."""
    words = [t.lower_.rstrip(".") for t in tokens if is_word(t) and not _CLITIC.fullmatch(t.text)]
    if all(word in lexicon.titles and word not in lexicon.kin_titles for word in words):
        return True
    if tokens[0].text == "al" and tokens[0].i and tokens[0].nbor(-1).text == "et":
        return True
    if all(word in NAME_PARTICLES | {"et"} for word in words) and tokens[-1].is_lower:
        return tokens[-1].pos_ != "NOUN" or words[-1] == "al"  # but "van" is a word too
    return len(words) == 1 and words[0] in ("i", "one") and bool(lexicon.pronouns)


def _ends_in_day(name: list[Token], source: DocFacts, lexicon: WordLists) -> bool:
    """As in "Police found Hale Monday". A real surname follows a title, or comes again."""
    before, day = name[-2:]
    if day.lower_ not in lexicon.weekdays or before.lower_ in lexicon.titles:
        return False
    return source.capitalised_pairs[before.text, day.text] < 2


def _stands_before_name(
    name: list[Token], person: bool, source: DocFacts, lexicon: WordLists
) -> bool:
    first, rest = name[0], name[1:]
    if first.is_digit:
        return person and first.ent_type_ != "PERSON"
    if not (person or not first.ent_type_) or joins_words(rest[0]):
        return False
    if first.lower_ in lexicon.greetings:
        return True
    if not person or first.lower_.rstrip(".") in lexicon.titles:
        return False
    if first.lower_ in lexicon.definite_articles:
        is_epithet = rest[0].lower_ in lexicon.greetings or rest[0].text in lexicon.epithets
        return len(rest) > 1 and is_epithet
    if first.lower_ in lexicon.epithets:
        # In mid-sentence, the capital of "Little Richard" shows that it belongs.
        return first.is_lower or source.opens_sentence(first)
    # Taggers also take "Will" for a verb, but then it is inside the named entity.
    return first.pos_ in _NEVER_IN_NAMES and not first.ent_type_ and source.opens_sentence(first)
