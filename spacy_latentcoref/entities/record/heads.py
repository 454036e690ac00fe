"""The head and the type of a mention that no resolver has described, with or without a parse."""

from spacy.tokens import Span, Token

from spacy_latentcoref.entities.record.edges import REACH, trim, without_brackets
from spacy_latentcoref.languages import roles
from spacy_latentcoref.languages.context import has_child, is_listed, is_word, joins_words
from spacy_latentcoref.text.facts import DocFacts

COMMAS = frozenset(",，、،")
BREAKS = COMMAS | {";", ":", "—", "–", "--", "…", "...", "!", "?", "-"}


def find_head(span: Span, source: DocFacts) -> Token:
    span, words = span[: 2 * REACH], source.grammar.lexicon
    tokens = without_brackets(span) or [span[0]]
    root = span.root if source.parsed and len(span) > 1 else None
    if root is not None and root in trim(tokens, words):
        # A root in a clause is the parser's slip: the mention is not one subtree.
        in_clause = any(t.lower_ in words.relatives for t in tokens[1 : tokens.index(root)])
        if not in_clause and root.pos_ != "ADP" and root.lower_ not in words.definite_articles:
            return root
    head = tokens[0]
    ends = words.prepositions | words.relatives | words.coordinators
    for token in tokens[1:]:
        if not joins_words(token) and (token.lower_ in ends or token.text in BREAKS):
            if head.lower_ not in words.determiners:
                break
        elif is_word(token) and token.lower_ not in words.possessive_markers:
            head = token
    return head


def find_type(span: Span, head: Token, source: DocFacts) -> str:
    words, alone = source.grammar.lexicon, sum(map(is_word, span[:REACH])) == 1
    listed = is_listed(head, words.pronouns) and not is_acronym(head, source)
    if source.grammar.is_pronoun(span) or (alone and (head.pos_ in ("PRON", "DET") or listed)):
        return "pronoun"
    if head.pos_ == "PROPN":
        return "name"
    clause = span[0].lower_ not in words.determiners or (
        len(span) > 2 and has_child(head, roles.SUBJECT)
    )
    if head.pos_ in ("VERB", "AUX") and clause and not is_capitalised(head):
        return "verb"
    return "name" if not head.pos_ and is_capitalised(head) else "noun"


def is_acronym(token: Token, source: DocFacts) -> bool:
    """Tells the "US" from "us", and "IT" from "it"."""
    return token.is_upper and token.pos_ in ("PROPN", "NOUN") and not source.shouts(token)


def is_capitalised(token: Token) -> bool:
    return token.orth != token.lower
