"""What a question or a request in a chat is about."""

from collections.abc import Iterator

from spacy.tokens import Span, Token

from spacy_latentcoref.languages import roles
from spacy_latentcoref.languages.context import has_child, role

_FORMS = {
    "masculine": "he him his",
    "feminine": "she her hers",
    "neuter": "it its",
    "plural": "they them their theirs",
}
# The pronouns that may stand for a topic, with their genders.
PRONOUNS = {form: gender for gender, forms in _FORMS.items() for form in forms.split()}
_REQUESTS = frozenset("tell describe explain define summarise summarize introduce".split())
_ASKING = frozenset("what whats who whos which where when why how".split())
_SUBJECTS = (roles.SUBJECT, roles.PASSIVE_SUBJECT)
_BESIDE_NAME = (roles.APPOSITION, roles.RELATIVE_CLAUSE, roles.PUNCTUATION, roles.ADVERB)


def is_inquiry(sentence: Span) -> bool:
    """Whether it is a question or a request, even one typed without its mark."""
    words = [token for token in sentence if not token.is_space]
    if not words:
        return False
    first = words[0]
    return (
        "?" in words[-1].text
        or first.lower_ in _ASKING
        or (first.pos_ == "AUX" and len(words) > 2)
        or any(_is_request(token) for token in words[:4])
    )


def _is_request(verb: Token) -> bool:
    return verb.lower_ in _REQUESTS and not any(
        role(child) in _SUBJECTS and child.lower_ != "you" for child in verb.children
    )


def topic_of(sentence: Span, opens_chat: bool) -> tuple[Span, Token] | None:
    """The phrase that a sentence puts up for discussion, and its head."""
    if not is_inquiry(sentence):
        is_title = opens_chat and _is_noun(sentence.root)  # or a search
        return (_trimmed(sentence), sentence.root) if is_title else None
    for head, is_announced in _asked_about(sentence):
        if head.pos_ == "PROPN" or not _is_dependent(head, opens_chat or is_announced):
            return _phrase(head, sentence), head
    return None


def _asked_about(sentence: Span) -> Iterator[tuple[Token, bool]]:
    """Head nouns, the likeliest first, and whether each is announced as in "What about ...?"."""
    nouns = [token for token in sentence if _is_noun(token) and role(token) != roles.COMPOUND]
    root = sentence.root
    for noun in nouns:
        is_about = noun.head.lower_ == "about" and noun.i > noun.head.i
        if is_about or (_is_request(noun.head) and role(noun) == roles.OBJECT):
            yield noun, not is_about or noun.head.i < sentence.start + 6
    # "What is gout?" turns to gout, but "Did the album sell?" stays with the band.
    has_pronoun = any(token.lower_ in PRONOUNS for token in sentence)
    if root.lemma_ != "be" or has_pronoun or has_child(root, roles.EXPLETIVE):
        return
    for wanted in (*_SUBJECTS, roles.PREDICATE):
        for noun in nouns:
            is_wanted = noun.head == root and role(noun) == wanted
            if is_wanted and not any(t.lower_ in _ASKING | {"any", "many"} for t in noun.subtree):
                yield noun, False


def _is_noun(token: Token) -> bool:
    # Taggers take rare nouns for adjectives, but the parse still gives them a noun's place.
    is_placed = token.pos_ in ("ADJ", "X") and role(token) in (*_SUBJECTS, roles.OBLIQUE)
    is_noun = token.pos_ in ("NOUN", "PROPN") or (is_placed and not token.is_stop)
    return is_noun and token.ent_type_ not in ("DATE", "TIME")


def _is_dependent(head: Token, stands_alone: bool) -> bool:
    """As "the symptoms", "its cause" and "other books" are on what was said before."""
    words = {child.lower_ for child in head.lefts}
    if words & {*PRONOUNS, "other", "any", "this", "that", "these", "those"}:
        return True
    is_specific = any(token.pos_ == "PROPN" for token in head.lefts)
    return "the" in words and not (is_specific or stands_alone)


def _phrase(head: Token, sentence: Span) -> Span:
    start = max(head.left_edge.i, sentence.start)
    end = head.i + 1
    for child in head.rights:
        if role(child) in _BESIDE_NAME or child.tag_ == "POS":
            break
        if role(child) in (roles.CONJUNCT, roles.COORDINATOR) or child.lower_ == "of":
            end = min(child.right_edge.i + 1, sentence.end)
    return _trimmed(head.doc[start:end])


def _trimmed(span: Span) -> Span:
    words = [token.i for token in span if not (token.is_space or token.is_punct)]
    return span.doc[words[0] : words[-1] + 1] if words else span


def may_be_empty(pronoun: Token) -> bool:
    """Whether "it" stands where it often refers to nothing: "is it true that", "it takes"."""
    if pronoun.lower_ != "it" or role(pronoun) not in _SUBJECTS:
        return False
    verb = pronoun.head
    if verb.lemma_ not in ("be", "take", "seem", "matter", "cost", "feel", "help"):
        return False
    clauses = (roles.OPEN_CLAUSE, roles.COMPLEMENT_CLAUSE, roles.ADVERBIAL_CLAUSE)
    return any(has_child(own, clause) for own in (verb, *verb.rights) for clause in clauses)
