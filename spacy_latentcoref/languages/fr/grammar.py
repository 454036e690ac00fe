"""A name fits for a subject pronoun before its verb, and for "elle" after a preposition."""

from spacy_latentcoref.languages.general import Place, Rules

_PROPER = "[^a-zàâéèêîô].*"
_MASCULINE = f"(?:l['’]|(?:les?|ces?|cet) ).+|{_PROPER}"
_FEMININE = f"(?:l['’]|(?:la|les|cette|ces) ).+|{_PROPER}"
_VOWEL = "[aeiouàâéèêîôœAEIOUÀÂÉÈÊÎÔŒ]"
# "Le" loses its vowel before some words in "h", and not before others.
_AFTER_MUTE_H = "(?:omm|istoi|ôt|ôp|eur|abit|uma|iver|erb|iron|ipp|érit|élic|ypo)"
_UNKNOWN_H = f"[hH](?!{_AFTER_MUTE_H})"
# "Dit-il", "il ou elle", "c'est elle", and the stressed "Marie, elle, part".
_TAKES_PRONOUN = r"[-‑/]|\b(?:ils? ou|est|était|sont|ont|t|entre|toutes|tous) "
_QUALIFIES = (
    r"[-‑/]| (?:ou elle|seule|aussi|deux|qui|toutes)"
    r"| (?:n['’]|ne )?(?:y (?:en )?a|faut|fallait|était une fois|s['’]agi)"
)
_NAME = r"[A-ZÀÂÉÈÎ][\w-]+"
_OF_NAME = f" (?:de (?:la |l['’])?|d['’]|du |des ){_NAME}(?: {_NAME})*"
_NUMBER = "deux|trois|quatre|cinq|six|sept|huit|neuf|dix|onze|douze|quinze|vingt"


def _pronoun(word: str, name: str, plural: bool) -> list[Place]:
    after_preposition = r"\b(?:d['’]|(?:à|avec|pour|par|sans|sur|chez|vers|contre|selon) )"
    return [
        Place(
            word,
            name,
            before=before,
            after=after,
            not_before=_TAKES_PRONOUN,
            not_after=_QUALIFIES,
            plural=plural,
        )
        for before, after in (("", r"\s+\w"), (after_preposition, ""))
    ]


RULES = Rules(
    pronouns=[
        *_pronoun("il", _MASCULINE, plural=False),
        *_pronoun("elle", _FEMININE, plural=False),
        *_pronoun("ils", f"{_MASCULINE}|.+ et .+", plural=True),
        *_pronoun("elles", _FEMININE, plural=True),
    ],
    first_words=[
        (f"(?:un|du|au)(?!\0(?:{_UNKNOWN_H}|$))", "le"),
        (f"une(?!\0(?:{_UNKNOWN_H}|$))", "la"),
        ("(?:des|aux|plusieurs)(?!\0$)", "les"),
        (f"(?:{_NUMBER})(?=\0[a-zéê]+[sx]$)", r"les \g<0>"),
        (f"{_NUMBER}|tou(?:te?|s|tes)|certaine?s|quelques|beaucoup|chaque|de|d['’]", r"\g<0>"),
        ("l['’ae]|[lcsm]es|ce|cet|cette|[sm](?:a|on)|leurs?|notre|nos|une?", r"\g<0>"),
    ],
    own_article="Le (?:Havre|Mans|Caire|Monde|Figaro|Pen|Corbusier)|La (?:Haye|Rochelle|Fontaine)",
    elision=(f"^l[ae] (?={_VOWEL}|h{_AFTER_MUTE_H})", "l'"),
    complement=rf"[a-zéèêîœ]\S*\x00{_OF_NAME}",
    definite="l['’]|(?:l[ae]|les|ces?|cet|cette) ",
    plural="[lc]es ",
    incomplete=r"(?i)\b(?:l['’]|(?:l[ae]|les|du|des|aux?|en) )\x00",
    unfit=r"[,;:]|\b(?:et (?:d[eu]s?|aux?|à)|s[ae]s?|son|leurs?|qu[ie])\b",
    joins=[
        (rf"([Qq]u)['’]\x00(?!{_VOWEL})", r"\1e "),
        (r"\b([Ss])['’]\x00", r"\1i "),
        (r"\b([Dd])['’]\x00les ", r"\1es "),
        (rf"\b([Dd])['’]\x00(?!{_VOWEL})", r"\1e "),
        (r"\bà \x00les ", "aux "),
        (r"\bÀ \x00les ", "Aux "),
    ],
    separator=", ",
    conjunction=" et ",
)
