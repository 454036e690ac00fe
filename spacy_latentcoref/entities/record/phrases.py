"""Cuts a mention down to the words that name its entity.

Parsers stumble on rare names, so punctuation, capitals and function words decide first, and
tags, entities and the parse refine that where a Doc has them.
"""

from itertools import takewhile

from spacy.tokens import Span, Token

from spacy_latentcoref.entities.record.tidying import (
    NAME_PARTICLES,
    is_no_name,
    joins_words,
    own_paragraph,
    tidy_name,
    whole_name,
    whole_words,
    without_prefix,
)
from spacy_latentcoref.languages import roles
from spacy_latentcoref.languages.context import has_child, is_listed, is_word, role
from spacy_latentcoref.languages.grammar import Phrase, WordLists
from spacy_latentcoref.text.facts import DocFacts

# A phrase keeps its prepositional phrases up to this many tokens.
_SHORT = 8
_LONGEST = 24
_REACH = 32
_OPENING, _CLOSING = frozenset("([{（"), frozenset(")]}）")
_COMMAS = frozenset(",，、،")
_BREAKS = _COMMAS | {";", ":", "—", "–", "--", "…", "...", "!", "?", "-"}
_CLAUSES = (roles.RELATIVE_CLAUSE, roles.COMPLEMENT_CLAUSE, roles.ADVERBIAL_CLAUSE)
_PERSONS = ("PERSON", "PER")


def around_head(span: Span, head: Token) -> Span:
    """In a list or a chain of phrases, each mention may run to the end of them all. Reading only
    this much of it keeps the work linear."""
    if len(span) <= _REACH:
        return span
    return span.doc[max(span.start, head.i - _REACH) : min(span.end, head.i + _REACH)]


def find_head(span: Span, source: DocFacts, lexicon: WordLists) -> Token:
    span = span[: 2 * _REACH]
    tokens = _without_brackets(span) or [span[0]]
    root = span.root if source.parsed and len(span) > 1 else None
    if root is not None and root in _trim(tokens, lexicon):
        # A root in a clause is the parser's slip: the mention is not one subtree.
        in_clause = any(t.lower_ in lexicon.relatives for t in tokens[1 : tokens.index(root)])
        if not in_clause and root.pos_ != "ADP" and root.lower_ not in lexicon.definite_articles:
            return root
    head = tokens[0]
    ends = lexicon.prepositions | lexicon.relatives | lexicon.coordinators
    for token in tokens[1:]:
        if not joins_words(token) and (token.lower_ in ends or token.text in _BREAKS):
            if head.lower_ not in lexicon.determiners:
                break
        elif is_word(token) and token.lower_ not in lexicon.possessive_markers:
            head = token
    return head


def find_type(span: Span, head: Token, source: DocFacts, lexicon: WordLists) -> str:
    alone = sum(map(is_word, span[:_REACH])) == 1
    listed = is_listed(head, lexicon.pronouns) and not is_acronym(head, source)
    if source.grammar.is_pronoun(span):
        return "pronoun"
    if alone and (head.pos_ in ("PRON", "DET") or listed):
        return "pronoun"
    if head.pos_ == "PROPN":
        return "name"
    clause = span[0].lower_ not in lexicon.determiners or (
        len(span) > 2 and has_child(head, roles.SUBJECT)
    )
    if head.pos_ in ("VERB", "AUX") and clause and not _is_capitalised(head):
        return "verb"
    return "name" if not head.pos_ and _is_capitalised(head) else "noun"


def is_acronym(token: Token, source: DocFacts) -> bool:
    """Tells the "US" from "us", and "IT" from "it"."""
    return token.is_upper and token.pos_ in ("PROPN", "NOUN") and not source.shouts(token)


def shorten(
    span: Span, head: Token, named: bool, person: bool, source: DocFacts, lexicon: WordLists
) -> Phrase | None:
    """`named`: the mention's type is "name". `person`: "he" or "she" refers to it."""
    span, head = whole_words(own_paragraph(around_head(span, head), head), head, person)
    if named and person:
        span = whole_name(span, lexicon)
    tokens = _trim(without_prefix(_without_brackets(span)), lexicon)
    while tokens and tokens[-1].i > head.i and _cannot_end(tokens[-1], lexicon):
        tokens = _trim(tokens[:-1], lexicon)
    function_words = lexicon.pronouns | lexicon.coordinators
    if all(is_listed(t, function_words) and not is_acronym(t, source) for t in tokens):
        return None
    if is_no_name(tokens, lexicon):
        return None
    # In "run `make` to build it" the code is no thing that is spoken of, as a subject would be.
    is_subject = role(head) in (roles.SUBJECT, roles.PASSIVE_SUBJECT)
    if len(tokens) == 1 and source.is_literal(tokens[0]) and not is_subject:
        return None
    if _ends_in_verb(tokens, source, lexicon):
        tokens, named = tokens[:-1], True
    if head not in tokens or head.lower_ in lexicon.definite_articles:
        head = tokens[-1]
    if _is_title(tokens, source, lexicon):
        listed = any(token.lower_ in lexicon.coordinators for token in tokens)
        return Phrase(tokens, head, proper=True, coordinated=listed)
    if tokens[0].lower_ in lexicon.determiners and not _is_capitalised(head):
        named = False  # taggers take "the van" for a name
    if not person and (conjuncts := _coordination(tokens, head, source, lexicon)):
        return Phrase(conjuncts, head, proper=named, coordinated=True)
    apposed = _apposed_name(tokens, head, person)
    # "The Chief Operating Officer, Ana Ruiz" has capitals, but the name is hers.
    is_office = (
        person and apposed and apposed.ent_type_ in _PERSONS and head.ent_type_ not in _PERSONS
    )
    is_office = is_office and head.lower_ in lexicon.titles | lexicon.offices
    if is_office or not (named or _looks_named(tokens, head, person, source, lexicon)):
        name = apposed and _proper_name(tokens, apposed, person, source, lexicon)
        if name and apposed:
            return _tidied(name, apposed, person, source, lexicon)
    elif name := _proper_name(tokens, head, person, source, lexicon):
        return _tidied(name, head, person, source, lexicon)
    kept = _noun_phrase(tokens, head, source, lexicon)
    if not 0 < len(kept) <= _LONGEST or _needs_its_clause(kept, tokens, head, lexicon):
        return None
    return Phrase(kept, head, proper=False)


def _ends_in_verb(tokens: list[Token], source: DocFacts, lexicon: WordLists) -> bool:
    """As in "Tom rang", which a tagger may take for one noun phrase."""
    *name, last = tokens
    is_past = last.lower_ in lexicon.past_tenses or (
        bool(lexicon.past_tenses) and last.lower_.endswith("ed") and len(last) > 5
    )
    if not (is_past and name and all(token.pos_ == "PROPN" for token in name)):
        return False
    if source.shouts(last):
        # Capitals hide the difference between "ANN ROSE CAME" and "ANN SAID SHE CAME".
        following = next(source.after(last), last)
        goes_on = following.lower_ in lexicon.pronouns | lexicon.determiners | lexicon.relatives
        is_clause = goes_on and source.opens_sentence(name[0])
        return is_clause or last.pos_ == "VERB" or role(last) == roles.ROOT
    return last.is_lower and all(token.is_title for token in name)


def _tidied(
    name: list[Token], head: Token, person: bool, source: DocFacts, lexicon: WordLists
) -> Phrase | None:
    if person:  # "Lund et al." is the name of a group, and of no one in it
        name = name[:1] + list(takewhile(lambda token: token.text != "et", name[1:]))
    name = tidy_name(name, person or head.ent_type_ in _PERSONS, source, lexicon)
    return Phrase(name, head if head in name else name[-1], proper=True) if name else None


def _is_title(tokens: list[Token], source: DocFacts, lexicon: WordLists) -> bool:
    """As in "I read A Room with a View", whose article is part of the name."""
    first = tokens[0]
    if first.lower_ not in lexicon.determiners or not first.is_title or len(tokens) > _SHORT:
        return False
    small = lexicon.determiners | lexicon.prepositions | lexicon.coordinators
    in_title_case = all(token.is_title or token.text in small for token in tokens)
    return len(tokens) > 1 and in_title_case and not source.opens_sentence(first)


def _needs_its_clause(
    kept: list[Token], tokens: list[Token], head: Token, lexicon: WordLists
) -> bool:
    """Whether the cut would turn "people who smoke" into all people."""
    bare = head.tag_ == "NNS" and all(t.pos_ in ("NOUN", "ADJ") for t in kept)
    bare &= kept[0].lower_ not in lexicon.determiners
    return bare and len(tokens) > len(kept) and tokens[len(kept)].lower_ in lexicon.relatives


def _without_brackets(span: Span) -> list[Token]:
    tokens, depth = [], 0
    for token in span:
        if token.text in _OPENING:
            depth += 1
        elif token.text in _CLOSING:
            depth = max(depth - 1, 0)
        elif not depth and not token.is_space:
            tokens.append(token)
    return tokens


def _trim(tokens: list[Token], lexicon: WordLists) -> list[Token]:
    """Drop punctuation, emoji and a possessive ending from the edges."""
    start, end = 0, len(tokens)
    while start < end and _is_debris(tokens[start]):
        start += 1
    while start < end and (_is_debris(tokens[end - 1]) or _marks_owner(tokens[end - 1], lexicon)):
        end -= 1
    # A quotation mark stays if its partner does.
    inside = sum(token.text in '"“”' for token in tokens[start:end])
    if inside % 2 and end < len(tokens) and tokens[end].text in '"”':
        end += 1
    elif inside % 2 and start and tokens[start - 1].text in '"“':
        start -= 1
    return tokens[start:end]


def _cannot_end(token: Token, lexicon: WordLists) -> bool:
    """The last word of a mention that was cut short, or that ran on into its clause."""
    opens = token.text in lexicon.prepositions or token.text in lexicon.definite_articles
    floats = token.text in lexicon.floating and token.nbor(-1).pos_ in ("NOUN", "PROPN")
    return (floats or (opens and token.pos_ in ("ADP", "DET"))) and not joins_words(token)


def _is_debris(token: Token) -> bool:
    return not (is_word(token) or token.is_currency or token.text in "%#+")


def _marks_owner(token: Token, lexicon: WordLists) -> bool:
    """False for the ending of "Macy's" in "She works at Macy's"."""
    if token.lower_ not in lexicon.possessive_markers:
        return False
    is_subject = 0 < token.i < len(token.doc) - 1 and token.nbor().tag_ in ("VBD", "VBZ", "MD")
    if is_subject and token.nbor(-1).ent_type_ == "ORG":
        return False
    in_name = token.ent_type_ == "ORG" and token.ent_iob_ == "I"
    return not in_name or role(token.head) == roles.POSSESSOR


def _is_capitalised(token: Token) -> bool:
    return not token.text.islower() and token.text != token.lower_


def _coordination(
    tokens: list[Token], head: Token, source: DocFacts, lexicon: WordLists
) -> list[Token]:
    """All conjuncts of "Ines, Pavel and their son", or nothing if the mention is not a list."""
    start = 1 if head == tokens[-1] else tokens.index(head) + 1
    has_conjunct = any(role(word) == roles.CONJUNCT and word.head == head for word in tokens)
    for i in range(start, len(tokens) - 1):
        token = tokens[i]
        if joins_words(token):
            continue
        if token.lower_ in lexicon.coordinators or token.pos_ == "CCONJ":
            if token.i < head.i and head.pos_ != "PROPN":
                return []
            last = next(
                (word for word in tokens[i + 1 :] if role(word) == roles.CONJUNCT), tokens[i + 1]
            )
            kept = _noun_phrase(tokens[i + 1 :], last, source, lexicon)
            listed = [*_without_age(tokens[:i]), token, *kept]
            return listed if kept and len(listed) <= _LONGEST else []
        if token.lower_ in lexicon.relatives or token.pos_ == "VERB":
            return []
        if (token.lower_ in lexicon.prepositions or token.pos_ == "ADP") and not has_conjunct:
            return []
    return []


def _without_age(tokens: list[Token]) -> list[Token]:
    """The first conjunct of "Ada, 42, and Bo"."""
    if len(tokens) < 4:
        return tokens
    name, comma, age, closing = tokens[-4:]
    has_age = name.pos_ == "PROPN" and age.is_digit and comma.text == closing.text == ","
    return tokens[:-3] if has_age else tokens


def _looks_named(
    tokens: list[Token], head: Token, person: bool, source: DocFacts, lexicon: WordLists
) -> bool:
    """Whether a head that was not tagged as a name is one all the same."""
    if not lexicon.determiners or tokens[0].lower_ in lexicon.determiners | lexicon.pronouns:
        return False
    if not _is_capitalised(head) or source.shouts(head):
        return False
    if head.pos_ == "NUM" or head.ent_type_ == "CARDINAL":
        return False  # "One of the twins", "Dozens of fans"
    return person or bool(head.ent_type_) or not source.opens_sentence(head)


def _apposed_name(tokens: list[Token], head: Token, person: bool) -> Token | None:
    """The name in "her brother Tom" or in "the mayor, Ana Ruiz"."""
    for token in tokens:
        if role(token) == roles.APPOSITION and token.head == head and token.pos_ == "PROPN":
            if token.ent_type_ in _PERSONS or (person and token.ent_type_ != "GPE"):
                return token
            if token.ent_type_ and head.i + 1 in (token.left_edge.i, token.left_edge.i - 1):
                return token
    return None


def _proper_name(
    tokens: list[Token], head: Token, person: bool, source: DocFacts, lexicon: WordLists
) -> list[Token]:
    """The name around the head; nothing for "a Toyota" or "his Toyota", which are not names."""
    entity = source.entity(head)
    person = person or head.ent_type_ in _PERSONS
    function_words = lexicon.determiners | lexicon.pronouns | lexicon.relatives
    function_words |= lexicon.prepositions | lexicon.coordinators | lexicon.possessive_markers

    def in_name(token: Token) -> bool:
        if token.lower_ in function_words or token.pos_ == "DET":
            return is_acronym(token, source)
        if token.lower_ in lexicon.titles and token.lower_.endswith("."):
            return True
        if not token.pos_ and token.is_alpha and token.text.upper() == token.lower_:
            return True  # Neither a tag nor the script can tell.
        return _is_capitalised(token) or (token.pos_ == "PROPN" and not _is_capitalised(head))

    def in_entity(token: Token) -> bool:
        return entity is not None and entity.start <= token.i < entity.end

    def links(token: Token) -> bool:
        if token.lower_ in NAME_PARTICLES or token.text == "et" or joins_words(token):
            return True
        if token.text == "." and token.i:
            return token.nbor(-1).lower_ in lexicon.titles or len(token.nbor(-1)) == 1
        if token.lower_ in lexicon.definite_articles and token.i:
            return not person and token.nbor(-1).lower_ in lexicon.name_links
        return not person and token.lower_ in lexicon.name_links | lexicon.possessive_markers

    start = end = tokens.index(head)
    full_name = person and entity is not None and len(entity) > 1
    for i in range(start - 1, -1, -1):
        token = tokens[i]
        title = token.lower_.rstrip(".") in lexicon.titles or token.text == "."
        first_name = not i and token.pos_ == "PROPN" and not source.entity(token)
        if full_name and not (in_entity(token) or title or first_name):
            break
        particle = not i and token.lower_ in NAME_PARTICLES and token.pos_ != "DET"
        if in_name(token) or particle or (in_entity(token) and is_word(token) and i):
            start = i
        elif not (links(token) or in_entity(token)):
            break
    for i in range(end + 1, len(tokens)):
        token = tokens[i]
        if in_name(token) or token.like_num or (in_entity(token) and is_word(token)):
            end = i
        elif not (links(token) or (in_entity(token) and token.text not in _COMMAS)):
            break
    if end == len(tokens) - 2 and tokens[-1].lower_ in lexicon.possessive_markers:
        end += 1  # `_trim` has kept it as part of the name
    name, before = tokens[start : end + 1], tokens[:start]
    before = [token for token in before if is_word(token)]
    if not before:
        return name
    after_noun = before[-1].pos_ == "NOUN" or before[-1].i < name[0].i - 1
    if before[0].lower_ in lexicon.definite_articles or (
        before[0].pos_ == "DET" and not lexicon.determiners
    ):
        if len(before) == 1 or not (person or after_noun):
            return [before[0], *name] if len(before) == 1 else tokens[: end + 1]
    elif not (person or after_noun) or before[-1].lower_ in function_words:
        return []
    return name


def _noun_phrase(
    tokens: list[Token], head: Token, source: DocFacts, lexicon: WordLists
) -> list[Token]:
    """Up to the first clause or break after the head, and shorter still if that is long."""
    first = tokens.index(head) + 1
    clause_starts = {
        token.left_edge.i
        for token in tokens[first:]
        if role(token) in _CLAUSES and token.left_edge.i > head.i
    }
    ends = []
    for i in range(first, len(tokens)):
        token = tokens[i]
        if joins_words(token):
            continue
        opens_clause = token.lower_ in lexicon.relatives or token.i in clause_starts
        if token.text in _BREAKS or opens_clause or token.pos_ in ("VERB", "AUX"):
            ends.append(i)
            break
        if token.lower_ in lexicon.prepositions or token.pos_ == "ADP":
            ends.append(i)
    else:
        ends.append(len(tokens))
    end = max((end for end in ends if end <= _SHORT), default=ends[0])
    while (
        end > first
        and not joins_words(tokens[end - 1])
        and (
            tokens[end - 1].lower_ in lexicon.prepositions | lexicon.coordinators
            or tokens[end - 1].pos_ in ("ADP", "CCONJ")
        )
    ):
        end -= 1
    return _without_open_quote(_trim(tokens[:end], lexicon))


def _without_open_quote(tokens: list[Token]) -> list[Token]:
    """A phrase that was cut inside a quotation has lost the closing mark. That of inches stays."""
    marks = [token for token in tokens if token.text in ('"', "“", "”")]
    is_open = len(marks) % 2 and marks[-1].i and marks[-1].nbor(-1).whitespace_
    return [token for token in tokens if not (is_open and token == marks[-1])]
