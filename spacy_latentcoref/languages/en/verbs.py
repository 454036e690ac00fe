"""Contracted auxiliaries in full, and the agreement of verbs with a singular subject."""

import re
from collections.abc import Iterator
from itertools import dropwhile, islice

from spacy.tokens import Token

from spacy_latentcoref.languages import roles
from spacy_latentcoref.languages.context import (
    Context,
    end_of,
    is_subject,
    is_word,
    joins_words,
    role,
)
from spacy_latentcoref.languages.en import words
from spacy_latentcoref.languages.en.nouns import looks_plural
from spacy_latentcoref.languages.grammar import Change, in_case

_NEGATIONS = ("n't", "n’t", "nt")
_TIMES = frozenset({"day", "week", "month", "year", "morning", "evening", "night", "time"})
_DEGREES = frozenset({"very", "so", "too", "quite", "rather", "still", "well", "easily", "being"})
_PERFECT_ADVERBS = frozenset({"just", "never", "ever", "since", "finally", "recently"})
_OBJECT_PRONOUNS = frozenset({"me", "him", "us", "them"}) | words.REFLEXIVES
_AFTER_STATE = frozenset("well today tonight tomorrow here there".split())
_PREFIX = re.compile("re|un|over|under|mis|with|fore?|out|up|be|off|sub|pre|proof")
_NO_VERBS = (
    words.CONJUNCTIONS | words.PREPOSITIONS | words.DETERMINERS | words.LEXICON.pronouns
) - {"like"}
_AFTER_HAD = frozenset("better best a an the some little nothing to".split())
_AUXILIARY = re.compile(r"(are|were|have|do)(n['’]?t)?")


def expand(subject: str, clitic: str, following: list[Token], singular: bool) -> str | None:
    """The auxiliary that a clitic, given without its apostrophe, stands for before these words.

    None where two fit, as in "he'd put" and "he's given a book".
    """
    commas = [i for i, token in enumerate(following) if token.text == ","]
    if len(commas) > 1 and commas[0] == 0:  # "he'd, of course, left"
        following = following[commas[1] + 1 :]
    rest = list(dropwhile(_is_adverb, following))
    adverbs = [token.lower_ for token in following[: len(following) - len(rest)]]
    if clitic == "s":
        return _is_or_has(subject, adverbs, rest)
    if clitic == "d":
        return _had_or_would(adverbs, rest)
    full = {"re": "are", "ve": "have", "ll": "will", "m": "is"}[clitic]
    return words.SINGULAR_AUXILIARIES.get(full, full) if singular else full


def agree_with_singular(subject: Token, contracted: bool, source: Context) -> list[Change]:
    """The changes to the verbs of "they" when a singular name takes its place."""
    first = None if contracted else _finite_verb(subject, source)
    verbs = [] if first is None else [first]
    if is_subject(subject):
        # In "they sing and dance" both agree; in "they can sing and dance" neither does.
        has_auxiliary = auxiliary_of(subject.head) is not None
        past = first is not None and is_past(first)
        for verb in _conjoined_verbs(subject.head):
            finite = auxiliary_of(verb)
            if finite is None and verb.pos_ in ("VERB", "AUX"):
                finite = verb if verb.tag_ == "VBP" or not (has_auxiliary or past) else None
            if finite is not None and finite.i > subject.i and finite not in verbs:
                verbs.append(finite)
    return [
        Change(verb.idx, end_of(verb), in_case(form, verb.is_title, verb.is_upper))
        for verb in dict.fromkeys(map(_last_part, verbs))
        if (form := _singular_form(verb))
    ]


def is_tag_question(pronoun: Token, source: Context) -> bool:
    """As in "Omar is late, isn't he?"."""
    before = [token.lower_ for token in islice(source.before(pronoun), 3)]
    before = before[1:] if before and before[0] in _NEGATIONS else before
    after = [token.lower_ for token in islice(source.after(pronoun), 2)]
    after = after[1:] if after[:1] == ["not"] else after
    inverted = len(before) > 1 and before[0] in words.AUXILIARIES and before[1] == ","
    return inverted and after[:1] in (["?"], ["."], ["!"], [])


def _finite_verb(subject: Token, source: Context) -> Token | None:
    before = next((t for t in source.before(subject) if t.lower_ not in _NEGATIONS), None)
    after = next(dropwhile(_is_adverb, source.after(subject)), None)
    if before is not None and (
        before.lower_ in words.AUXILIARIES or _AUXILIARY.fullmatch(before.lower_)
    ):
        # Not a question in "The trouble is they work late".
        opener = next(source.before(before), None)
        if (
            opener is None
            or source.opens_sentence(before)
            or not is_word(opener)
            or opener.lower_ in words.CONJUNCTIONS | {"what", "who", "neither"}
            or (is_subject(subject) and before in (subject.head, auxiliary_of(subject.head)))
        ):
            return before
    if after is not None and is_word(after) and after.lower_ not in _NO_VERBS:
        return after
    if is_subject(subject) and not subject.conjuncts:
        return auxiliary_of(subject.head) or subject.head
    return None


def _last_part(verb: Token) -> Token:
    """The part of "co-own" that takes the ending."""
    while verb.i + 2 < len(verb.doc) and joins_words(verb.nbor(2)):
        verb = verb.nbor(2)
    return verb


def auxiliary_of(verb: Token) -> Token | None:
    return next((t for t in verb.lefts if role(t) in (roles.AUXILIARY, roles.COPULA)), None)


def _conjoined_verbs(verb: Token) -> Iterator[Token]:
    """The later verbs with the same subject. Parsers also hang them on the first one's object."""
    waiting = [verb]
    while waiting:
        for child in waiting.pop().rights:
            if role(child) in (roles.OBJECT, roles.PREDICATE):
                waiting.append(child)
            elif role(child) == roles.CONJUNCT and not any(
                is_subject(other) or role(other) == roles.EXPLETIVE for other in child.children
            ):
                waiting.append(child)
                yield child


def _singular_form(verb: Token) -> str | None:
    word = verb.lower_
    if match := _AUXILIARY.fullmatch(word):
        return words.SINGULAR_AUXILIARIES[match[1]] + (match[2] or "")
    if word in words.AUXILIARIES or word == "be" or not word.isalpha() or is_past(verb):
        return None
    if verb.tag_ in ("VBZ", "VBG", "MD") or word in words.PARTICIPLES:
        return None
    if re.search(r"(qu|wh)iz$", word):
        return word + "zes"
    if re.search(r"[^aeiou]y$", word):
        return word[:-1] + "ies"
    return word + ("es" if re.search(r"(s|x|z|ch|sh|[^aeiou]o)$", word) else "s")


def is_past(verb: Token) -> bool:
    if verb.lower_ in words.UNCHANGING and not verb.lower_.endswith(("come", "run")):
        return verb.tag_ not in ("VBP", "VB")
    return verb.lower_ in words.PAST_TENSES or _ends_in_ed(verb)


def _is_among(verb: Token, forms: frozenset[str]) -> bool:
    """Also finds "rebuilt" by "built"."""
    word, prefix = verb.lower_, _PREFIX.match(verb.lower_)
    is_derived = prefix is not None and word not in words.UNDERIVED
    return word in forms or bool(prefix and is_derived and word[prefix.end() :] in forms)


def _is_participle(verb: Token) -> bool:
    return _is_among(verb, words.PARTICIPLES | words.UNCHANGING) or _ends_in_ed(verb)


def _ends_in_ed(verb: Token) -> bool:
    return verb.lower_.endswith("ed") and verb.lower_ not in words.BASE_FORMS_IN_ED


def _had_or_would(adverbs: list[str], rest: list[Token]) -> str | None:
    if "rather" in adverbs or "sooner" in adverbs:
        return "would"
    if not rest or not is_word(rest[0]):
        return None
    verb, word = rest[0], rest[0].lower_
    if word in _AFTER_HAD or verb.like_num:
        return None if "no" in adverbs else "had"
    if _is_among(verb, words.UNCHANGING) or word in words.ALSO_BASE_FORMS:
        return "had" if "already" in adverbs else None
    if _is_participle(verb) or word in words.PAST_TENSES:
        return "had"
    # After "no", a noun may follow: "he'd no time", but "he'd no doubt agree".
    is_verb = word not in _NO_VERBS and adverbs[-1:] != ["no"] and not looks_plural(word)
    return "would" if is_verb else None


def _is_or_has(subject: str, adverbs: list[str], rest: list[Token]) -> str | None:
    """Tells "she's lost the key" from "she's lost", which taggers seldom do after "'s"."""
    if not rest or not _is_participle(rest[0]):
        is_had = adverbs[-1:] == ["no"] and rest and rest[0].lower_ in words.HAD_NOUNS
        return "has" if is_had else "is"
    if rest[1:] and joins_words(rest[1]):
        return "is" if len(rest) > 2 and _is_participle(rest[2]) else None  # "left-handed"
    word = rest[0].lower_
    rest = list(dropwhile(lambda token: token.lower_ in words.PARTICLES, rest[1:]))
    following = rest[0].lower_ if rest else ""
    has_object = bool(rest) and starts_object(rest)
    if word in words.PERFECT_PARTICIPLES or following in _OBJECT_PRONOUNS:
        return "has"
    if following == "by":  # but "it's risen by 5%", and "he's stopped by."
        is_agent = len(rest) > 1 and is_word(rest[1]) and not rest[1].like_num
        return "is" if is_agent and rest[1].lower_ not in words.MEASURES else None
    if word in words.NAMING_PARTICIPLES and rest and (is_word(rest[0]) or rest[0].is_quote):
        is_name = subject == "it" or rest[0].is_quote or word != "called"
        return "is" if is_name and following not in words.DETERMINERS - {"a", "an"} else None
    if has_object:
        # "He's given a book" and "she's worried the bus is late" need no "has".
        is_open = word in words.TWO_OBJECT_PARTICIPLES | words.FEELING_PARTICIPLES
        return None if is_open else "has"
    if following == "since" or "since" in adverbs:
        return "has"
    if not _DEGREES.isdisjoint(adverbs) or word.startswith("un"):
        return "is"
    if word in words.STATE_PARTICIPLES | words.FEELING_PARTICIPLES:
        # With no tag, a bare noun may be an object: "he's lost weight".
        is_open = (
            bool(rest) and not rest[0].pos_ and rest[0].is_alpha and following not in _NO_VERBS
        )
        is_open = is_open and not (_is_adverb(rest[0]) or following in _TIMES | _AFTER_STATE)
        return "is" if _PERFECT_ADVERBS.isdisjoint(adverbs) and not is_open else None
    # People do these things, but "it's grown in Peru" and "he's left with nothing".
    is_passive = (word, following) in words.PASSIVE_PAIRS or subject == "it"
    return "has" if word in words.ACTIVE_PARTICIPLES and not is_passive else None


def starts_object(tokens: list[Token]) -> bool:
    first = tokens[0]
    if any(token.lower_.removesuffix("s") in _TIMES for token in tokens[:2]):
        return False
    if first.lower_ in words.SUBJECTS - {"it", "you"} or first.lower_ == "that":
        return role(first) == roles.OBJECT
    if first.lower_ in words.DETERMINERS | words.LEXICON.pronouns or first.like_num:
        return True
    if first.lower_ in ("today", "tonight", "tomorrow", "yesterday"):
        return False
    if first.pos_ == "ADJ":
        return role(first.head) == roles.OBJECT
    return first.pos_ in ("NOUN", "PROPN") or (not first.pos_ and first.is_title)


def _is_adverb(token: Token) -> bool:
    word = token.lower_
    if word in words.ADVERBS or (word.endswith("ly") and word not in words.LY_VERBS):
        return True
    return token.pos_ == "ADV" and word not in ("better", "best") and not _is_participle(token)
