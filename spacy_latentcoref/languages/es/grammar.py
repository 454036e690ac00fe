"""A name fits for a stressed pronoun, and before a verb that has no subject."""

from spacy_latentcoref.languages.general import Place, Rules

_PROPER = "[^a-záéíóú].*"
_MASCULINE, _FEMININE = (
    f"(?:el|los|est?e|estos|esos) .+|{_PROPER}",
    f"(?:las?|est?as?) .+|{_PROPER}",
)
# "Lo vio a él" doubles its object, "entre ellos" is reciprocal, and the rest take no name.
_TAKES_PRONOUN = r"\b(?:a|entre|tod[oa]s|amb[oa]s|soy|eres|es|era|fue|son) |/"
_QUALIFIES = r" (?:mism|sol[oa]|dos\b|tres\b|tod[oa]s|[oy] (?:él|ell))|/"

_OPENS_CLAUSE = (
    r"(?:^|\n|[.!?;:,(]|\d|\b(?:y|pero|que|porque|cuando|mientras|aunque|si|donde|pues|luego"
    r"|entonces|después|así|hoy|ayer|ahora|además|finalmente|actualmente)\b)[ \n\"“«¡]*"
)
# What goes between a subject and its verb.
_LEAD = (
    r"(?<!\w)(?P<lead>(?:(?:ya|también|tampoco|nunca|jamás|siempre|todavía|aún|no) ){0,3}"
    r"(?:(?:se|me|te|n?os|l[aeo]s?) ){0,3}(?:(?:han?|hab(?:ía|rá|ría)n?|hayan?|hubieran?) )?)"
)
# A question puts its subject last, and so does a speech tag.
_INVERTS = r"(?:¿[^?]*|[\"”»,]{2} ?|[—–] ?|[?!][\"”»]?,? (?-i:(?=[a-z]|\Z)))(?:\w{2,3} ){0,2}"
_NOT_FINITE = r"\w*(?:[aeií]r|ndo)(?:se|me|te|nos|l[aeo]s?)*|\w*(?:[ai]d[oa]|ch[oa]|[lrsei]t[oa])s"
_OF_NAME = r" (?:de(?: l[ao]s?)?|del)(?: [A-ZÁÉÍÓÚ][\w-]+)+"


def _pronoun(word: str, name: str, plural: bool) -> Place:
    return Place(word, name, not_before=_TAKES_PRONOUN, not_after=_QUALIFIES, plural=plural)


def _subject(word: str, plural: bool) -> Place:
    finite = f"(?!(?:{_NOT_FINITE}|trat[aó]|trataba|hay)$){word}"
    return Place(
        finite, before=_OPENS_CLAUSE + _LEAD, not_before=_INVERTS, not_after="[,.]", plural=plural
    )


RULES = Rules(
    pronouns=[
        _pronoun("él", _MASCULINE, plural=False),
        _pronoun("ella", _FEMININE, plural=False),
        _pronoun("ellos", f"{_MASCULINE}|.+ [ye] .+", plural=True),
        _pronoun("ellas", _FEMININE, plural=True),
    ],
    subjects=[_subject(r"\w+n", plural=True), _subject(r"\w*[^n]", plural=False)],
    first_words=[
        ("(?:un|del|al)(?!\0$)", "el"),
        ("una(?!\0$)", "la"),
        ("(?:unos|varios|algunos)(?!\0$)", "los"),
        ("(?:unas|varias|algunas)(?!\0$)", "las"),
        # A clinical note opens without an article: "Varón de 45 años".
        ("varón|hombre|niño|chico", r"el \g<0>"),
        ("mujer|niña|chica", r"la \g<0>"),
        ("(?:tod|much|otr|amb)[oa]s?|cada|dos|tres|cuatro|cinco|seis|paciente", r"\g<0>"),
        ("el|l[ao]s?|est?[aeo]s?|sus?|mis?|nuestr[ao]s?", r"\g<0>"),
    ],
    own_article=(
        "El (?:Salvador|Cairo|Paso|País|Mundo|Greco)|La (?:Habana|Paz|Haya|Rioja|Plata|Meca|Coruña)"
        "|Los Ángeles|Las (?:Vegas|Palmas)"
    ),
    complement=rf"[a-zñáéíóú]\S*\x00{_OF_NAME}",
    definite="(?:el|la|l[ao]s|est?[ae]|est?[ao]s) ",
    plural="(?:l|est?)[ao]s ",
    incomplete=r"(?i)\b(?:el|l[ao]s?|del|al) \x00",
    unfit=r"[,;:]|\b(?:[yeo] (?:del?|al?)|sus?|que)\b|^(?:[Dd]el|[Aa]l?) |^[a-z]+$",
    joins=[
        (r"\b([Dd])e \x00el ", r"\1el "),
        (r"\by \x00(?=[Hh]?[IiÍí](?![aeou]))", "e "),
        (r"\bo \x00(?=[Hh]?[OoÓó])", "u "),
    ],
    separator=", ",
    conjunction=" y ",
)
