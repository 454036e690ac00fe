"""The words of each language that are, or may be, third-person anaphors."""

import re
from dataclasses import dataclass

from scripts.labelling.records import PRONOUN

# Arabic vowel marks and the stretching stroke. The marks are no `\w`, but do not end a word.
MARKS = "\u064b-\u065f\u0670\u0640"
LETTER = rf"[\w{MARKS}]"
_NEVER = re.compile("(?!)")


@dataclass(frozen=True)
class Words:
    pronoun: re.Pattern[str]
    """Whatever may be a third-person pronoun, possessive or demonstrative."""
    certain: re.Pattern[str]
    """Those of them that can be nothing else."""
    host: re.Pattern[str] = _NEVER
    """Words that may end in an attached pronoun."""
    speaker: re.Pattern[str] = _NEVER
    """Pronouns of the first and second person."""


def _words(pattern: str) -> re.Pattern[str]:
    """An elided word ends with its apostrophe."""
    either = "|".join(pattern.split())
    return re.compile(rf"(?<!{LETTER})(?:{either})(?:(?<=['’])|(?!{LETTER}))", re.IGNORECASE)


def _no_acronyms(pattern: str) -> re.Pattern[str]:
    return _words(f"(?!(?-i:[A-Z]{{2}}))(?:{'|'.join(pattern.split())})")


def _arabic(pattern: str) -> re.Pattern[str]:
    """With or without vowel marks and hamza."""
    marked = re.sub(
        "[\u0621-\u063a\u0641-\u064a]", lambda letter: f"(?:{letter[0]}[{MARKS}]*)", pattern
    )
    return _words(marked.replace("ا", "[اأإآ]"))


_ZH_PLURAL = "[们們俩倆]?"
_ZH = (
    f"(?:(?<![其吉])[他它]|[她牠祂]){_ZH_PLURAL}|(?<![尤极極耳])其(?![他它她中实實余餘馀次后後间間])"
    # The pronoun of early modern prose is far more often a syllable of a foreign name.
    "|(?<![·霍洛路易罗羅沃普鲁魯诺諾])"
    f"伊(?![朗拉斯丽麗莎利犁万萬凡藤达達比始甸恩尔爾本夫娃戈波普索特萨薩莉豆势勢姆德布什兹茲凯凱莱萊]){_ZH_PLURAL}"
)
_ZH_CERTAIN = (
    f"(?:(?<![其吉排利维維犹猶马馬无無])[他它](?![人国國乡鄉杀殺者])|[她牠祂]){_ZH_PLURAL}"
)
_AR_SUFFIX = "ه(?:ا|ما?|ن)?"
_AR_PARTICLE = "ل|ب|في|من|عن|علي|الي|لدي|مع|عند|بين|(?:ل|ب|ك)?ان|لكن"
_ES = "él ell[ao]s? sus? suy[ao]s?"
_FR = "ils? elles? eux lui leurs? sa ses"
_DE = "er es ihn ihm seine[mnrs]?"
_NL = "hij hem zij ze hen hun diens z['’]n"

WORDS = {
    "en": Words(_words(f"{PRONOUN.pattern} this that these those"), PRONOUN),
    "zh": Words(
        re.compile(_ZH),
        re.compile(_ZH_CERTAIN),
        speaker=re.compile("[我你妳您咱][们們]?"),
    ),
    "ar": Words(
        _arabic(f"(?:و|ف)?ل?ه(?:و|ي|ما?|ن) (?:و|ف)?(?:{_AR_PARTICLE}){_AR_SUFFIX}"),
        _arabic("(?:و|ف)?ه(?:و|ي|ما)"),
        _arabic(f"{LETTER}+?{_AR_SUFFIX}"),
        _arabic("و?(?:انا|نحن|انتم?)"),
    ),
    "es": Words(
        _words(f"{_ES} ello l[aeo]s? ést[aeo]s? est[aeo]s? es[aeo]s? aqu[eé]l(?:l[ao]s?)?"),
        _no_acronyms(_ES),
        _words(
            r"\w*(?:[aeií]r|[aáeé]ndo|[áéíóú]\w*[aenr]|[aei]d)(?:se|me|te|n?os)?l[aeo]s? "
            r"(?:haz|pon|ten|d[aei]|ve)(?:se|me|te|nos)?l[aeo]s?"
        ),
        _words("yo tú vos usted(?:es)? n?os [nv]osotr[ao]s [mt][eíi] mis tus? [nv]uestr[ao]s?"),
    ),
    "fr": Words(
        _words(
            rf"(?:lui|elles?|eux)-mêmes? {_FR} son l[ae] les l['’] sien(?:ne)?s? y en "
            r"(?:celui|celles?|ceux)-(?:ci|là)"
        ),
        _no_acronyms(_FR),
        speaker=_words("je j['’] tu [mt](?:e|oi|on|a|es|['’]) [nv](?:ous|otre|os)"),
    ),
    "de": Words(
        _words(
            f"{_DE} sie ihnen ihr(?:e[mnrs]?)? sein dies(?:e[mnrs]?)? jene[mnrs]? "
            "deren dessen denen de[mnr] die das"
        ),
        # With a capital, these are also the polite "you".
        _no_acronyms(f"{_DE} (?-i:sie|ihnen|ihre[mnrs]?)"),
        speaker=_words("ich du wir [md]i(?:ch|r) uns euch (?:[md]ein|unser|eue?r)(?:e[mnrs]?)?"),
    ),
    "nl": Words(
        _words(f"{_NL} (?:hij|hem|zij|haar|hen)zelf zijn haar het deze die"),
        _no_acronyms(_NL),
        speaker=_words("ik m(?:e|ijn?) j(?:e|ij|ouw?|ullie) uw? w(?:e|ij) on(?:s|ze)"),
    ),
}
