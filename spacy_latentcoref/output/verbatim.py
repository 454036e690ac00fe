"""Finds the mentions whose very words matter: those in citations, definitions and longer names."""

import re

from spacy.tokens import Token

from spacy_latentcoref.entities.record.clusters import Mention, text_order
from spacy_latentcoref.languages.context import end_of
from spacy_latentcoref.text.facts import DocFacts

# In characters: how far brackets and defining words are looked for.
_REACH, _NEAR = 400, 60
_LONGEST_TERM = 8
_ONE_SENTENCE = re.compile(r"[.;]\s|\n\n")
_YEAR = r"(?:1[5-9]|20)\d\d[a-z]?\b"
# The rest of "Lund, A., Berg and van Dijk's (2006)", "Lund et al." or "Lund [3]".
_CITED = re.compile(
    rf"""(?:[\s,&]+(?:\w{{1,3}}\s+){{0,2}}[^\W\da-z][\w.'’-]*){{0,8}}(?:['’]s)?
    (?:,?\s+et\.?\s+al\b|,?\s*(?:\({_YEAR}|\[\d)|,?\s+{_YEAR}\s*[).;:,])""",
    re.VERBOSE,
)
_ET_AL = re.compile(r"\bet\.?\s+al\b")
_IN_BRACKETS = re.compile(r"[(\[（【](?:[^()\[\]（）【】]|\([^()]*\))*\Z")
_CLOSES = re.compile(r"(?:[^()\[\]（）【】]|\([^()]*\))*[)\]）】]")
_BRACKET_FOLLOWS = re.compile(r"[\s,]{0,3}[(\[（【]")
_OPENING_QUOTE = re.compile(r"""(?<!\w)["'“‘„«「『《]\s?\Z|["“„«「『《]\Z""")
_CLOSING_QUOTE = re.compile(r"""[,.]?\s?["”“»」』》]|[,.]?['’](?!\w)""")
_BETWEEN = re.compile(r"[^\w.!?。\n]{0,4}|, \w{2,4} ")
# The rest of "Exhibit A" and "Section 3".
_NUMBERED = re.compile(r" (?:\d|[A-HJ-Z]\b)")
_QUOTED_WORD = re.compile(r"""["“„«「『《]|(?<!\w)['‘]\w""")


def is_cited(mention: Mention, source: DocFacts) -> bool:
    """Whether it is, or is part of, a reference to a publication."""
    head, prose = mention.head, source.prose
    if _ET_AL.search(source.text, mention.span.start_char - 4, end_of(head) + 3):
        return True
    # The "[3]" of "Lund [3]" is in the text as written, and no longer in its prose.
    written = prose.source_range(head.idx, end_of(head))[1]
    places = (source.text, end_of(head)), (prose.source, written)
    return head.text[0].isupper() and any(_CITED.match(*place) for place in places)


def is_verbatim(mention: Mention, source: DocFacts) -> bool:
    """Whether a name or noun has to stand as it is, with nothing added."""
    start, end, text = mention.span.start_char, mention.span.end_char, source.text
    head = mention.head.idx
    before, after = text[max(start - _NEAR, 0) : start], text[end : end + _NEAR]
    return (
        is_cited(mention, source)
        or (mention.type == "name" and source.is_part_of_name(mention.span[0], mention.span[-1]))
        or _is_bracketed(mention, source)
        or bool(_BRACKET_FOLLOWS.match(text, end))
        or bool(_BRACKET_FOLLOWS.search(text, head, min(end, head + _REACH)))
        or bool(_OPENING_QUOTE.search(before) and _CLOSING_QUOTE.match(after))
        or bool(_QUOTED_WORD.search(text, start, head + 1))
        or source.grammar.is_defined(" ".join(before.split()), " ".join(after.split()))
        or bool(mention.head.text[0].isupper() and _NUMBERED.match(after))
        or _has_other_wording(mention, source)
    )


def is_defined_as(term: Mention, name: Token, source: DocFacts) -> bool:
    """Whether the name stands before `(the "Company")` or after `"Company" means`."""
    words = (token.text for token in term.span[:_LONGEST_TERM] if token.text[0].isupper())
    phrase = " ".join(words)
    terms = source.quoted_terms
    place = terms.get(phrase, terms.get(phrase.partition(" ")[2]))
    if place is None:
        return False
    definition = source.text[max(place - _REACH, 0) : place].rpartition('")')[2]
    if not _IN_BRACKETS.search(definition):
        definition = _ONE_SENTENCE.split(source.text[place : place + _REACH])[0]
    return name.lower_ in definition.lower()


def _is_bracketed(mention: Mention, source: DocFacts) -> bool:
    head, text = mention.head.idx, source.text
    opened = _IN_BRACKETS.search(text, max(head - _REACH, 0), head)
    return bool(opened and _CLOSES.match(text, head, head + _REACH))


def introduces(pronoun: Mention, name: str, source: DocFacts) -> bool:
    """Whether the clause gives the pronoun this name, as "It is also known as Lutetia" does."""
    end = pronoun.span.end_char
    after = " ".join(source.text[end : end + _NEAR + len(name)].split())
    return name.casefold() in after.casefold() and source.grammar.is_defined("", after)


def _has_other_wording(mention: Mention, source: DocFacts) -> bool:
    """Whether it stands beside other words for the same, as in appositions and glossaries."""
    for other in mention.neighbours():
        first, second = sorted((mention, other), key=text_order)
        is_beside = _BETWEEN.fullmatch(source.text, first.span.end_char, second.span.start_char)
        if is_beside and other.is_nominal and first.span.end <= second.span.start:
            return True
    return False
