"""A name fits for "er", "sie" and "es" where its nominative is known.

The accusative of "sie" and "es" needs the same form.
"""

import re

from spacy_latentcoref.languages.context import Context
from spacy_latentcoref.languages.general import GeneralGrammar, Place, Rules
from spacy_latentcoref.languages.grammar import Name
from spacy_latentcoref.languages.lexicon import Lexicon

_NOUN = r"[A-ZÄÖÜ][\w-]*"
_PROPER = r"[A-ZÄÖÜ].*"
_FEMININE_NOUN = rf"{_NOUN}(?:in|ung|heit|keit|schaft|ion|tät|ei|ik|ie|stadt)"
# A final -n may be a weak noun's ending, as in "den Jungen".
_STRONG_NOUN = rf"{_NOUN}(?:[^n\W]|ann|ohn|ein)"
_ADJECTIVE = r"[a-zäöüß]+e"
_ANY_ADJECTIVE = r"[\w-]+e"
_QUALIFIES = r" (?:beide|alle|gibt|gab|oder (?:er|sie))\b|/"
_PLURAL_VERB = r" (?:sind|[a-zäöüß]+[elr]n)\b"
# The subject pronoun that each of these goes with. "Sein" and "ihm" fit two.
_SUBJECTS = {"er": "er|ihn", "es": "es", "sie": "sie|ihr(?:e[mnrs]?)?|ihnen"}
_PREPOSITIONS = "an|auf|aus|bei|hinter|in|mit|nach|neben|seit|unter|von|vor|wegen|zu|zwischen|über"
_LATIN = {"Jesu": "Jesus", "Christi": "Christus", "Jesu Christi": "Jesus Christus"}
# In mentions and in tokens.
_MOST_MENTIONS, _NEAR = 50, 300


def _place(word: str, name: str, write: str = r"\g<0>", not_after: str = _QUALIFIES) -> Place:
    return Place(
        word, name, write, not_before=r"/|\b(?:er|sie) oder |gibt |gab ", not_after=not_after
    )


def _neuter(name: str, write: str = r"\g<0>") -> Place:
    """The word may only hold the place of a later subject or clause."""
    later = r" (?:de[rmn]|die|ein\w*)\b|[^.,]*, (?:dass|ob|wenn|[^.,]*\bzu )"
    return _place("es", name, write, f"{_QUALIFIES}|{later}")


RULES = Rules(
    pronouns=[
        _place("er", rf"{_PROPER}|(?:der|dieser) (?!{_ADJECTIVE}n )(?!{_FEMININE_NOUN}$).+"),
        _place("er", rf"(?:de[mn]|eine[mn]) ({_STRONG_NOUN})", r"der \1"),
        _place("er", rf"(?:de[mn]|eine[mn]) ({_ADJECTIVE})n ({_STRONG_NOUN})", r"der \1 \2"),
        _place("er", rf"ein ({_NOUN})", r"der \1"),
        _place("er", rf"ein ({_ADJECTIVE})r ({_NOUN})", r"der \1 \2"),
        _neuter(rf"{_PROPER}|(?:das|dieses) (?!{_ADJECTIVE}n ).+(?<!s)|das .+"),
        _neuter(rf"(?:dem|ein|einem) ({_NOUN})", r"das \1"),
        _neuter(rf"ein ({_ADJECTIVE})s ({_NOUN})", r"das \1 \2"),
        Place("sie", ".+", plural=True, not_after=_QUALIFIES),
        # "Die Regierung … sie haben" would lose its agreement.
        _place(
            "sie",
            f"{_PROPER}|die(?:se)? {_FEMININE_NOUN}",
            not_after=f"{_QUALIFIES}|{_PLURAL_VERB}",
        ),
        _place("sie", rf"diese? (?!{_FEMININE_NOUN}$).+|die (?!{_FEMININE_NOUN}$).+"),
        _place("sie", rf"eine ((?:{_ADJECTIVE} )?{_NOUN})", r"die \1"),
        _place("sie", rf"(?:der|einer) ({_ANY_ADJECTIVE})n ({_FEMININE_NOUN})", r"die \1 \2"),
        _place("sie", rf"(?:einer ({_NOUN})|der ({_FEMININE_NOUN}))", r"die \1\2"),
    ],
    first_words=[
        (r"d(?:e[mnrs]|ie|as)|(?:dies|[msd]?ein|ihr|unser)(?:e[mnrs]?)?", r"\g<0>"),
        (r"(?:all|viel|einig|ander|mehrer|beid|manch|jed)e[mnrs]?|mehr|etwa|rund", r"\g<0>"),
        (r"(?:zwei|drei|vier|fünf|sechs|sieben|acht|neun|zehn)(?!\0$)", r"die \g<0>"),
    ],
    definite=r"(?:d(?:e[mnr]|ie|as)|diese[rs]?|ein(?:e[mnr]?)?) ",
    incomplete=(
        r"\b(?i:d(?:e[mnrs]|ie|as)|ein\w{0,2}|[aiu]m|[iau]ns|vom|zu[mr]|beim)"
        rf" (?:{_ADJECTIVE}[mnrs]? )?\x00"
        # "Goethes Werk" and "die Hauptstadt Bayerns"
        rf"|s\x01 (?:{_ADJECTIVE}[mnrs]? )?[A-ZÄÖÜ]|{_NOUN} \x00.*s\x01"
    ),
    unfit=(
        r"[,;:]|\b(?:sein|ihr)(?:e[mnrs]?)?\b|^(?:de[mnr]|eine[mnr]) .* und | und (?:de[mn]|ein)"
        r"|^(?i:[aiv]o?m|zu[mr]|beim|ins|herrn|königs|kaisers) "
        r"|^\w*(?i:präsident|prinz|graf|fürst|kolleg)en "
        # A noun that declines like an adjective: "ein Beamter", but "der Beamte".
        r"|^ein .*(?:[mlrzgnd]t|net|sch|lich|en|nd|ig|md)er$"
    ),
    separator=", ",
    conjunction=" und ",
    capitalises_nouns=True,
)


class GermanGrammar(GeneralGrammar):
    def cite(self, name: Name) -> Name:
        """In the nominative, as far as the entity's pronouns and the text show that."""
        first, last = name.phrase.tokens[0], name.phrase.tokens[-1]
        doc, text = first.doc, name.text
        if name.phrase.proper and re.fullmatch("[A-ZÄÖÜ].*s", text):
            near = {token.text for token in doc[max(last.i - _NEAR, 0) : last.i + _NEAR]}
            is_genitive = last.text[:-1] in near and text not in _LATIN.values()
            return name._replace(text=text[:-1] if is_genitive else text)
        text = _LATIN.get(text, text)
        if re.search(self.rules.unfit, text):
            return name
        words = [doc[i].lower_ for i in sorted(name.heads)[:_MOST_MENTIONS]]
        fitting = [k for k, own in _SUBJECTS.items() if any(re.fullmatch(own, w) for w in words)]
        fitting = fitting or ["er"] * text.startswith(("den ", "einen "))
        if len(fitting) != 1:
            return name._replace(text=text)
        before = next(Context(doc).before(first), first).lower_
        if fitting == ["sie"] and re.fullmatch(_PREPOSITIONS, before):
            text = re.sub(f"^der (?={_NOUN}$)", "die ", text)
        for place in self.rules.pronouns:
            if (
                [place.word] == fitting
                and not place.plural
                and (own := re.fullmatch(place.name, text))
            ):
                return name._replace(text=own.expand(place.write))
        return name._replace(text=text)


def make_grammar(dictionary: Lexicon) -> GermanGrammar:
    return GermanGrammar("de", RULES)
