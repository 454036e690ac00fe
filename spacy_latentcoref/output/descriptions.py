"""Decides whether a noun phrase or a shortened name may give way to its entity's name."""

from spacy_latentcoref.entities.record.clusters import Mention
from spacy_latentcoref.entities.record.naming import Namer, Naming, is_predicate
from spacy_latentcoref.languages import roles
from spacy_latentcoref.languages.context import has_child, is_word, role
from spacy_latentcoref.languages.grammar import Phrase
from spacy_latentcoref.output.verbatim import is_cited, is_defined_as, is_verbatim
from spacy_latentcoref.text.facts import DocFacts

_DESCRIBING = ("ADJ", "ADV", "VERB", "")


def is_replaceable(mention: Mention, naming: Naming, namer: Namer) -> bool:
    own, head, source = namer.phrase(mention), mention.head, naming.mention.span
    if own is None or namer.says_name(mention, naming) or is_predicate(mention):
        return False
    # An apposition stands beside the name already.
    if role(head) in (roles.APPOSITION, roles.VOCATIVE) or has_child(head, roles.APPOSITION):
        return False
    overlaps = source.start < mention.span.end and mention.span.start < source.end
    return not overlaps and namer.forms.tells_more(naming.name.phrase, own)


def stays(mention: Mention, naming: Naming, namer: Namer) -> bool:
    """Whether even a name in brackets would falsify the text."""
    own, full, source = namer.phrase(mention), naming.name.phrase, namer.source
    return (
        (own is not None and (_repeats(own, full, source) or _narrows(own, full)))
        or role(mention.head) == roles.COMPOUND  # the "GNU" of "GNU getopt"
        or renames(mention, naming, namer)
        or is_cited(naming.mention, source)
        or is_verbatim(mention, source)
    )


def renames(mention: Mention, naming: Naming, namer: Namer) -> bool:
    """Whether it would give a defined term, or a thing's name, words that are not its own."""
    own, source = namer.phrase(mention), namer.source
    if own is None or namer.entities[mention].person or mention.cluster.given_name:
        return False
    name, head = naming.name.text.casefold(), own.head.text
    if head.casefold() in name or _spells(head, name):
        return False
    is_term = head[0].isupper() and not source.grammar.capitalises_nouns
    is_term &= own.proper or not source.opens_sentence(own.head)
    return is_term and not is_defined_as(mention, naming.name.phrase.head, source)


def _spells(acronym: str, name: str) -> bool:
    letters = iter(name)
    return acronym[:2].isupper() and all(c in letters for c in acronym.lower() if c.isalpha())


def _repeats(own: Phrase, full: Phrase, source: DocFacts) -> bool:
    """Whether the name ends in what follows the phrase already: "its office at Kiel at Ulm"."""
    following = next(source.after(own.tokens[-1]), None)
    added = {token.lower_ for token in full.tokens if token.i >= full.head.i}
    return following is not None and is_word(following) and following.lower_ in added


def _narrows(own: Phrase, full: Phrase) -> bool:
    """Whether it only adds adjectives to a name: "the amended Lease" is not "the Lease"."""
    known = {token.lower_ for token in own.tokens}
    added = [t for t in full.tokens if t.lower_ not in known and t.pos_ != "DET"]
    added = [token for token in added if token.pos or not token.is_stop]
    return own.proper and bool(added) and all(t.is_lower and t.pos_ in _DESCRIBING for t in added)
