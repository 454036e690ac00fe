"""Mends the edges of a mention before it names an entity.

Parsers break words at hyphens and run on past a phrase's end, and tokenizers leave bullets and
footnote marks on their words.
"""

import re

from spacy.tokens import Span, Token

from spacy_latentcoref.languages import roles
from spacy_latentcoref.languages.context import is_word, joins_words, role
from spacy_latentcoref.languages.grammar import WordLists
from spacy_latentcoref.languages.names import fold, name_words

CLITIC = re.compile(r"['’](?:s|d|ll|re|ve|m)|n['’]t", re.IGNORECASE)
_BLANK_LINE = re.compile(r"\n\s*\n|\r\r|[\f\u2029]")
_BULLET = re.compile(r"^[•‣⁃◦▪▫■□●○►➢✓✔·]+")
# A footnote mark, or what follows a dash that the tokenizer did not split at.
_TRAILER = re.compile(r"(?<=\w)[.,;:!?]*(?:\[\w{1,3}\]?|--|—).*|(?<=[^\W\d_]{3})[¹²³⁰⁴-⁹†‡*]+$")
# spaCy's Arabic tokenizer leaves a closing mark on its word if a full stop follows.
CLOSERS = re.compile(r'(?<=[^\W\d])[»”")]+\.$')
_ITEM = re.compile(r"(?:\d+\.)*\d+[.)]|[IVX]{2,}\.")
_OPENING, _CLOSING = frozenset("([{（"), frozenset(")]}）")
# Marks that stand in pairs, but not that of inches, or an apostrophe.
_PAIRED = re.compile(r'"[^"]*"|“[^”]*”|„[^“]*“|`[^`]*`|\([^)]*\)|(?<=\d)"|(["“”„`)])|(\(.*)')
REACH = 32


def bare(word: str) -> str:
    """The word without the marks that are stuck to it."""
    if word.isalpha():
        return word
    return CLOSERS.sub("", _TRAILER.sub("", _BULLET.sub("", word))) or word


def paired(name: str, text: str, end: int) -> str:
    """With the closing mark that follows it in the text, and without any that has no partner."""
    for own in (name, name + text[end : end + 1] * (text[end : end + 1] in '"”“`)')):
        if not any(match.lastindex for match in _PAIRED.finditer(own)):
            return own
    return _PAIRED.sub(lambda match: "" if match.lastindex else match[0], name).strip() or name


def around_head(span: Span, head: Token) -> Span:
    """In a list or a chain of phrases, each mention may run to the end of them all. Reading only
    this much of it keeps the work linear."""
    if len(span) <= REACH:
        return span
    return span.doc[max(span.start, head.i - REACH) : min(span.end, head.i + REACH)]


def mend(span: Span, head: Token, person: bool, words: WordLists) -> tuple[list[Token], Token]:
    """The mention's own words, whole and without asides, and its head among them."""
    span = around_head(span, head)
    doc, start, end = span.doc, span.start, span.end
    for token in span:
        if token.is_space and _BLANK_LINE.search(token.text):
            start, end = (token.i + 1, end) if token.i < head.i else (start, min(end, token.i))
    span, head = _whole_words(doc[start:end] if start <= head.i < end else span, head, person)
    tokens = trim(without_prefix(without_brackets(span)), words)
    while tokens and tokens[-1].i > head.i and _cannot_end(tokens[-1], words):
        tokens = trim(tokens[:-1], words)
    if tokens and (
        head not in tokens or not is_word(head) or head.lower_ in words.definite_articles
    ):
        earlier = [token for token in tokens if token.i < head.i or head not in tokens]
        head = next(filter(is_word, reversed(earlier)), tokens[-1])
        head = tokens[-1] if head.lower_ in words.determiners else head
    return tokens, head


def _whole_words(span: Span, head: Token, person: bool) -> tuple[Span, Token]:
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
    if end < len(doc) - 1 and head.i == end - 1 and not person and _ends_subject(doc[end], head):
        end += 1
    end += end < len(doc) and doc[end - 1].is_lower and _abbreviates(doc[end])
    # A parser that breaks a word up may give its determiner to a piece outside the mention.
    before = doc[max(start - 1, 0)]
    if before.i < start <= before.head.i < end and before.pos_ in ("DET", "PRON"):
        start -= head.pos_ == "NOUN" and before.dep_ in ("det", "poss")
    return doc[start:end], doc[end - 1] if end > span.end and head.i >= span.end - 2 else head


def _ends_subject(token: Token, head: Token) -> bool:
    """As in "Delta coding is": the parser has taken the subject's noun for a verb."""
    is_bare = token.tag_ in ("VBG", "NN") and token.right_edge == token and token.is_lower
    is_own = head.head == token or token.head == head
    return is_bare and is_own and token.nbor().tag_ in ("VBZ", "VBD", "MD")


def without_prefix(tokens: list[Token]) -> list[Token]:
    """Without the clitic of the word before, or the number of a list's item."""
    if len(tokens) > 1 and CLITIC.fullmatch(tokens[0].text):
        return tokens[1:]
    for length in (1, 2):
        if len(tokens) > length and _ITEM.fullmatch("".join(t.text for t in tokens[:length])):
            # German writes "the third" as "3.", but then no sentence starts after it.
            is_item = tokens[length].pos_ == "PROPN" or tokens[length].is_sent_start
            return tokens[length:] if is_item else tokens
    return tokens


def without_brackets(span: Span) -> list[Token]:
    tokens, depth = list[Token](), 0
    for token in span:
        if token.text in _OPENING:
            depth += 1
        elif token.text in _CLOSING and (depth or not tokens or "(" not in tokens[-1].text):
            depth = max(depth - 1, 0)
        elif not depth and not token.is_space:
            tokens.append(token)
    # Those of code are no aside: "the #[default] attribute".
    is_code = any(t.text == "#" and t.i + 1 < span.end and t.nbor().text == "[" for t in tokens)
    return [token for token in span if not token.is_space] if is_code else tokens


def trim(tokens: list[Token], words: WordLists) -> list[Token]:
    """Drop punctuation, emoji and a possessive ending from the edges."""
    start, end = 0, len(tokens)
    while start < end and _is_debris(tokens[start]):
        start += 1
    while start < end and (_is_debris(tokens[end - 1]) or _marks_owner(tokens[end - 1], words)):
        end -= 1
    # An opening quotation mark stays with its partner.
    marks = [token for token in tokens[start:end] if token.text in '"“”']
    start -= start > 0 and len(marks) % 2 and tokens[start - 1].text in '"“'
    return tokens[start:end]


def _cannot_end(token: Token, words: WordLists) -> bool:
    """The last word of a mention that was cut short, or that ran on into its clause."""
    opens = token.text in words.prepositions or token.text in words.definite_articles
    floats = token.text in words.floating and token.nbor(-1).pos_ in ("NOUN", "PROPN")
    return (floats or (opens and token.pos_ in ("ADP", "DET"))) and not joins_words(token)


def _is_debris(token: Token) -> bool:
    return not (is_word(token) or token.is_currency or token.text in "%#+" or _abbreviates(token))


def _abbreviates(stop: Token) -> bool:
    """The full stop of "Sr." or "et al.", where the tokenizer has split it off."""
    if stop.text != "." or stop.i < 2:
        return False
    known, word = name_words(stop.lang_), stop.nbor(-1).text
    is_short = word.istitle() and len(word) <= 4
    is_suffix = is_short and (fold(word) in known.suffixes or known.legal_form(word))
    return bool(is_suffix) or stop.nbor(-2).text in known.and_others


def _marks_owner(token: Token, words: WordLists) -> bool:
    """False for the ending of "Macy's" in "She works at Macy's"."""
    if token.lower_ not in words.possessive_markers:
        return False
    is_subject = 0 < token.i < len(token.doc) - 1 and token.nbor().tag_ in ("VBD", "VBZ", "MD")
    if is_subject and token.nbor(-1).ent_type_ == "ORG":
        return False
    in_name = token.ent_type_ == "ORG" and token.ent_iob_ == "I"
    return not in_name or role(token.head) == roles.POSSESSOR
