"""Tells the "her" that owns something from the one that is an object."""

from collections.abc import Container
from itertools import islice, takewhile

from spacy.tokens import Token

from spacy_latentcoref.languages import lexicon, roles
from spacy_latentcoref.languages.context import Context, has_child, is_word, role
from spacy_latentcoref.languages.en import verbs, words
from spacy_latentcoref.languages.en.nouns import Nouns, looks_plural

_MARKUP = frozenset("*_#[")
_LONGEST_PHRASE = 5
_SHARES_SUBJECT = (roles.CONJUNCT, roles.OPEN_CLAUSE, roles.ADVERBIAL_CLAUSE)
NOT_AFTER_POSSESSIVE = (
    (words.DETERMINERS - {"every", "many", "few", "various", "most"})
    | (words.PREPOSITIONS - {"inside", "outside", "near"})
    | words.CONJUNCTIONS
    | words.LEXICON.pronouns
    | (words.AUXILIARIES - {"will", "might", "can"})
    | {"up", "out", "away", "again", "too", "yesterday", "today", "tomorrow", "here", "there"}
)
_ENDS_PHRASE = NOT_AFTER_POSSESSIVE | words.PARTICLES | words.POSSESSIVES | {"every", "last"}


def owns(her: Token, same: Container[int], nouns: Nouns, source: Context) -> bool | None:
    """None where both readings fit. `same` has the heads of her entity's mentions."""
    word = next_word(her, source)
    if word is None:
        return False
    if is_prefix(word) or word.lower_ == "own":
        return True
    if word.lower_ in NOT_AFTER_POSSESSIVE:
        return False
    if source.opens_sentence(her) or _follows_own_verb(her, same, source):
        return True
    verb = next(source.before(her), her).lower_
    # The words that she may own, and those after them.
    following = list(source.after(word))
    phrase = [word, *islice(takewhile(_continues_phrase, following), _LONGEST_PHRASE)]
    rest = following[len(phrase) - 1 :]
    if following and following[0].lower_ in words.LEXICON.possessive_markers:
        return True
    if word.lower_ == "back" and following and verbs.starts_object(following):
        return False  # "gave her back the key"
    if len(phrase) == 1 and _may_be_said_of_her(verb, word, rest, nouns):
        return None
    if (
        verb in words.JUDGING
        and len(phrase) == 1
        and not nouns.is_known(word)
        and word.pos_ == "ADJ"
    ):
        return False  # "found her attractive", whatever the tag of "her"
    if verb in words.MOVING and word.lower_ in ("home", "back"):
        return False if len(phrase) == 1 or word.lower_ == "back" else None
    if verb in words.PERCEIVING | words.CAUSING | words.CATCHING and _may_act(
        verb, word, following
    ):
        return _after_perception(verb, word, following, nouns)
    if verb in words.GIVING | words.HANDING and not _is_adverb(word):
        return _after_giving(verb, phrase, rest, nouns)
    if _has_marked_adjective(her, source):
        return True
    if her.tag_ or her.morph:
        return her.tag_ == "PRP$" or "Poss=Yes" in her.morph
    return _without_tags(verb, phrase, nouns)


def next_word(pronoun: Token, source: Context) -> Token | None:
    """The word that a pronoun may own, past an aside in parentheses and any opening marks."""
    following = list(source.after(pronoun))
    texts = [token.text for token in following]
    if texts[:1] == ["("] and ")" in texts:
        following = following[texts.index(")") + 1 :]
    for token in following:
        if is_word(token) or token.is_currency:
            return token
        opens = (token.is_quote or token.text in _MARKUP) and not token.whitespace_
        if not (opens and pronoun.whitespace_):
            break
    return None


def is_prefix(token: Token) -> bool:
    """As in "not-for-profit groups" and "no-fly zones"."""
    return not token.whitespace_ and token.i + 1 < len(token.doc) and token.nbor().text == "-"


def _continues_phrase(token: Token) -> bool:
    return token.is_alpha and token.lower_ not in _ENDS_PHRASE and not _is_adverb(token)


def _is_adverb(token: Token) -> bool:
    word = token.lower_
    is_derived = word == "well" or (
        word.endswith("ly") and word not in words.LY_VERBS | words.LY_NOUNS
    )
    return word in words.ADVERBS - {"first", "long", "very", "later"} or (
        is_derived and not any(map(_continues_phrase, token.doc[token.i + 1 : token.i + 2]))
    )


def _may_act(verb: str, word: Token, following: list[Token]) -> bool:
    """Whether the word may be what she does, as in "saw her duck" and "saw her face the crowd"."""
    if verb not in words.CAUSING and word.lower_.endswith("ing"):
        stem = word.lower_[:-3]
        return len(stem) > 2 and any(map(words.may_be_verb, (stem, stem + "e", stem[:-1])))
    if verb in words.CATCHING:
        return False
    if word.lower_ in words.INTRANSITIVE_NOUNS or word.lower_ in words.REACTIONS:
        return True
    goes_on = bool(following) and (
        verbs.starts_object(following) or following[0].lower_ in words.PARTICLES - {"again"}
    )
    return goes_on and word.lower_ in words.TRANSITIVE_NOUNS


def _after_perception(verb: str, word: Token, following: list[Token], nouns: Nouns) -> bool | None:
    """False where the word can only be a verb."""
    after = following[0].lower_ if following else ""
    if not nouns.is_known(word) or (verb in words.CAUSING and word.lower_ in words.REACTIONS):
        return False
    # "Made her work a pleasure" has no second verb, and "helped her cook a meal" may have none.
    has_object = after in _ENDS_PHRASE and verbs.starts_object(following)
    if has_object and after not in ("all", "both") and not verb.startswith(("mak", "mad")):
        return None if verb.startswith("help") and nouns.kind(word) == lexicon.PERSON else False
    is_thing = nouns.kind(word) == lexicon.OBJECT  # "her painting"
    goes_on = after in words.PREPOSITIONS - {"of"} | words.PARTICLES
    return False if word.lower_.endswith("ing") and goes_on and not is_thing else None


def _may_be_said_of_her(verb: str, word: Token, rest: list[Token], nouns: Nouns) -> bool:
    """As in "made her captain", "made her tea", "had her book a room" and "kept her company"."""
    if verb in words.HAVING:
        has_object = bool(rest) and rest[0].lower_ in words.DETERMINERS - {"that", "all"}
        return has_object and words.may_be_verb(word.lower_)
    is_post = verb.startswith(("mak", "mad")) and nouns.kind(word) == lexicon.PERSON
    is_served = verb in words.PROVIDING and nouns.is_food(word)
    return is_post or is_served or (verb, word.lower_) in words.OBJECT_PAIRS


def _after_giving(verb: str, phrase: list[Token], rest: list[Token], nouns: Nouns) -> bool | None:
    """She is given something only if that can stand without a determiner, and goes to no other."""
    last, after = phrase[-1], [token.lower_ for token in rest[:2]]
    if verb.startswith("ask") and last.lower_ == "questions":
        return False
    if nouns.kind(phrase[0]) == lexicon.PERSON or (
        rest and rest[0].lower_ in _ENDS_PHRASE and verbs.starts_object(rest)
    ):
        return True
    is_mass = last.lower_ in words.MASS_NOUNS or nouns.is_substance(last)
    if not (is_mass or looks_plural(last.lower_) or last.is_title):
        # An adjective alone is said of her: "left her speechless".
        is_noun = nouns.is_known(last) and verb not in words.GIVING
        return True if is_noun or after[:1] == ["to"] else _by_tags(phrase[0].nbor(-1), verb)
    if after[:1] == ["to"] and last.lower_ not in words.NOUNS_WITH_TO:
        is_receiver = len(rest) > 1 and (rest[1].is_title or verbs.starts_object(rest[1:]))
        return True if is_receiver and rest[1].lower_ not in words.INTRANSITIVE_NOUNS else None
    if after[:1] in (["away"], ["up"], ["out"]):
        return True
    # "Gave her dog biscuits" may have two objects.
    is_one_thing = not any(map(nouns.is_known, filter(_may_be_noun, phrase[:-1])))
    return False if verb in words.GIVING and is_one_thing and after[:1] != ["back"] else None


def _may_be_noun(token: Token) -> bool:
    return token.pos_ != "ADJ" and token.lower_ not in words.DESCRIBING_NOUNS


def _by_tags(her: Token, verb: str) -> bool | None:
    return None if verb in words.GIVING or not her.tag_ else her.tag_ == "PRP$"


def _without_tags(verb: str, phrase: list[Token], nouns: Nouns) -> bool | None:
    word = phrase[0]
    if _is_adverb(word):
        return False
    if verb in words.PREPOSITIONS | words.CONJUNCTIONS:
        return True
    if verb in words.PERCEIVING | words.CAUSING | words.JUDGING:
        if not nouns.is_known(word) or word.lower_ in words.DESCRIBING_NOUNS:
            return False if len(phrase) == 1 and verb in words.CAUSING else None
        return None if word.is_title else True
    return None if word.lower_ in words.PARTICLES else True


def _has_marked_adjective(her: Token, source: Context) -> bool:
    """Taggers lose the thread at the marks in "her *new* hat" and "her (old) coat"."""
    following = list(source.after(her))
    if following[0].text not in _MARKUP | {"("}:
        return False
    return [token.pos_ for token in following if is_word(token)][:2] == ["ADJ", "NOUN"]


def _follows_own_verb(her: Token, same: Container[int], source: Context) -> bool:
    """In "Ada hurt her back", an object that was Ada would have to be "herself"."""
    before = list(islice(source.before(her), 2))
    if len(before) < 2 or before[0].lower_ in words.PREPOSITIONS | words.CONJUNCTIONS:
        return False
    if not source.parsed:
        return is_word(before[0]) and before[1].i in same
    verb = before[0]
    for above in islice(verb.ancestors, _LONGEST_PHRASE):
        # In "Ada asked Bo to show her photos", the object of "asked" shows them.
        is_passed_on = role(verb) == roles.OPEN_CLAUSE and has_child(above, roles.OBJECT)
        if has_child(verb, roles.SUBJECT) or role(verb) not in _SHARES_SUBJECT or is_passed_on:
            break
        verb = above
    return any(token.i in same for token in verb.lefts if role(token) == roles.SUBJECT)
