"""A name fits for "er", "sie" and "es" where its nominative is known.

The accusative of "sie" and "es" needs the same form.
"""

from spacy_latentcoref.languages.general import Place, Rules

_NOUN = r"[A-ZÄÖÜ][\w-]*"
_PROPER = r"[A-ZÄÖÜ].*"
_FEMININE_NOUN = rf"{_NOUN}(?:in|ung|heit|keit|schaft|ion|tät|ei|ik|ie|stadt)"
# A final -n may be a weak noun's ending, as in "den Jungen".
_STRONG_NOUN = rf"{_NOUN}(?:[^n\W]|ann|ohn|ein)"
_ADJECTIVE = r"[a-zäöüß]+e"
_QUALIFIES = r" (?:beide|alle|gibt|gab|oder (?:er|sie))\b|/"
_PLURAL_VERB = r" (?:sind|[a-zäöüß]+[elr]n)\b"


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
        _place("sie", f"{_PROPER}|die {_FEMININE_NOUN}", not_after=f"{_QUALIFIES}|{_PLURAL_VERB}"),
        _place("sie", rf"diese? (?!{_FEMININE_NOUN}$).+|die (?!{_FEMININE_NOUN}$).+"),
        _place("sie", rf"eine ((?:{_ADJECTIVE} )?{_NOUN})", r"die \1"),
        _place("sie", rf"(?:einer ({_NOUN})|der ({_FEMININE_NOUN}))", r"die \1\2"),
    ],
    first_words=[(r"d(?:e[mnrs]|ie|as)|(?:dies|[msd]?ein|ihr|unser)(?:e[mnrs]?)?", r"\g<0>")],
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
