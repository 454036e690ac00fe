"""The words that a sheet numbers. A false one costs a NONE, but a missing one has no label."""

import re
from collections.abc import Callable

import spacy
from spacy.language import Language
from spacy.tokens import Doc, Token

from scripts.labelling.records import Range
from scripts.labelling.words import MARKS, WORDS

_TAGGERS = {
    "en": "en_core_web_sm",
    "es": "es_core_news_md",
    "fr": "fr_core_news_md",
    "de": "de_core_news_md",
    "nl": "nl_core_news_md",
}
_VERBS = ("VERB", "AUX")
_SPANISH_VERB_FORM = re.compile(r"(?<!^ch)(?<!^[cp])(?:[aeií]r|ndo)(?:se|me|te|n?os)?l[aeo]s?$")
# "This", "God", "most important", "water", and nouns with the article, which take no pronoun.
_ARABIC_STEMS = re.compile("[وف]?[بكل]?(?:هذه|ا?لله|أهم|مياه|ال[موشكرسن]..+)")


def load_tagger(lang: str) -> Language:
    """Chinese and Arabic anaphors are found by their letters alone."""
    return spacy.load(_TAGGERS[lang]) if lang in _TAGGERS else spacy.blank(lang)


def pronouns(doc: Doc) -> list[Range]:
    """With possessives, demonstratives that stand alone, and words with an attached pronoun."""
    words, text, found = WORDS[doc.lang_], doc.text, set()
    is_pronoun = _IS_PRONOUN.get(doc.lang_)
    for match in [*words.pronoun.finditer(text), *words.host.finditer(text)]:
        if is_pronoun is None or words.certain.fullmatch(text, *match.span()):
            found.add(match.span())
        elif span := doc.char_span(*match.span(), alignment_mode="expand"):
            following = doc[span.end] if span.end < len(doc) else span[-1]
            if is_pronoun(match[0].lower().replace("’", "'"), span[0], following):
                found.add(match.span())
    return sorted(found)


def subjectless_verbs(doc: Doc) -> list[Range]:
    """Spanish finite verbs of the third person. Other languages' labellers find their own."""
    verbs = filter(_lacks_subject, doc) if doc.lang_ == "es" else ()
    return [(verb.idx, verb.idx + len(verb)) for verb in verbs]


def _lacks_subject(verb: Token) -> bool:
    if "VerbForm=Fin" not in verb.morph or verb.lower_ == "hay" or not verb.is_alpha:
        return False
    # The tagger can only guess the person of "tenía".
    if "Person=3" not in verb.morph and not verb.lower_.endswith(("aba", "ía", "era", "ó")):
        return False
    clause = verb.head if verb.dep_.startswith(("aux", "cop")) else verb
    return not any(child.dep_.startswith(("nsubj", "csubj")) for child in clause.children)


def _english(word: str, token: Token, following: Token) -> bool:
    if token.tag_ == "DT" or word != "that":
        return token.dep_ != "det" or following.tag_ in ("VBZ", "VBP", "VBD", "MD", ".", ",")
    return bool(token.is_sent_start) or following.lower_ in ("'s", "’s", ".", "?", "!")


def _arabic(word: str, token: Token, following: Token) -> bool:
    return not _ARABIC_STEMS.fullmatch(re.sub(f"[{MARKS}]", "", word))


def _spanish(word: str, token: Token, following: Token) -> bool:
    if word in ("le", "les", "ello") or word.startswith("ést"):
        return True
    if word in ("lo", "la", "los", "las"):
        is_relative = following.lower_ in ("que", "cual", "cuales", "de", "del")
        return not is_relative and (token.pos_ == "PRON" or following.pos_ in _VERBS)
    if WORDS["es"].pronoun.fullmatch(word):
        return token.pos_ == "PRON" and word not in ("esto", "eso", "aquello")
    return token.pos_ in _VERBS or bool(_SPANISH_VERB_FORM.search(word))


def _french(word: str, token: Token, following: Token) -> bool:
    if word in ("le", "la", "les", "l'"):
        is_before_verb = following.pos_ in _VERBS or following.lower_ in ("lui", "leur", "y", "en")
        return following.lower_ != "on" and (token.pos_ == "PRON" or is_before_verb)
    return word not in ("y", "en")


def _german(word: str, token: Token, following: Token) -> bool:
    if word == "sein":
        return token.pos_ not in _VERBS
    if word in ("deren", "dessen") or word.startswith(("sie", "ih")):
        return True
    return token.tag_ == "PDS" and word not in ("das", "dies")


def _dutch(word: str, token: Token, following: Token) -> bool:
    if word in ("deze", "die"):
        return token.tag_.startswith("VNW|aanw") and "prenom" not in token.tag_
    if word == "het":
        return token.pos_ == "PRON"
    return word != "zijn" or token.pos_ not in _VERBS


_IS_PRONOUN: dict[str, Callable[[str, Token, Token], bool]] = {
    "en": _english,
    "ar": _arabic,
    "es": _spanish,
    "fr": _french,
    "de": _german,
    "nl": _dutch,
}
