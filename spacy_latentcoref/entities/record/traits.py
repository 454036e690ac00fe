"""What an entity is, and how the text refers to it."""

from functools import lru_cache

from spacy_latentcoref.entities.record.clusters import Cluster, Mention
from spacy_latentcoref.entities.record.types import TYPE_OF_LABEL, evidence, guess_type
from spacy_latentcoref.languages import lexicon, profile, roles
from spacy_latentcoref.languages.context import role
from spacy_latentcoref.languages.names import name_words, parse_name
from spacy_latentcoref.languages.profile import get_profile, word_features
from spacy_latentcoref.util.symbols import symbols
from spacy_latentcoref.weights.finder import dictionary

GENDER_NAMES = {
    profile.MASCULINE: "masculine",
    profile.FEMININE: "feminine",
    profile.NEUTER: "neuter",
}
SEXED = ("masculine", "feminine")
# The share of the votes that a gender needs.
_CLEAR = 2 / 3


def type_and_gender(cluster: Cluster, lang: str) -> tuple[str | None, str | None]:
    """A corpus's own label decides the type, and a hint the gender."""
    pronouns = [
        _pronoun(m.head.lower_, str(m.head.morph), lang) for m in cluster if m.type == "pronoun"
    ]
    votes = [gender for _, gender in pronouns if gender]
    said = [mention for mention in cluster if not mention.is_pronoun]
    labels = (mention.span.label_.lower() for mention in cluster if mention.span.label)
    if labelled := [TYPE_OF_LABEL[label] for label in labels if label in TYPE_OF_LABEL]:
        kind = max(dict.fromkeys(labelled), key=labelled.count)
    elif not said and all(own[0] == 3 and own[1] in (None, "plural") for own in pronouns):
        kind = None
    elif cluster[0].type == "noun" and _noun(cluster[0].head.lower_, lang)[0]:
        kind = "thing"  # though a pet is a "he" or a "she"
    else:
        is_it = _clear(votes) == "neuter" and not get_profile(lang).grammatical_gender
        kind = guess_type(evidence(cluster), lang, may_be_person=not is_it)
        # Several people are each an entity of their own.
        lists = sum(_joins_two(mention, lang) for mention in said) if kind == "person" else 0
        is_list = 2 * lists > len(said) and sum(own in SEXED for own in votes) < lists
        if is_list or cluster.members:
            return None, "plural"
    if kind == "person":
        votes += [own for mention in said if (own := _sex(mention, lang))]
    return kind, cluster.given_gender or _clear(votes)


def _clear(votes: list[str]) -> str | None:
    gender = max(dict.fromkeys(votes), key=votes.count, default=None)
    return gender if gender and votes.count(gender) >= _CLEAR * len(votes) else None


def _sex(mention: Mention, lang: str) -> str | None:
    """As a person's noun or title shows it."""
    head = mention.head
    if mention.type != "name":
        return None if "Number=Plur" in head.morph else _noun(head.lower_, lang)[1]
    words = [token.text for token in mention.capitalised_words()]
    gender = GENDER_NAMES.get(parse_name(words, lang).gender)
    is_family = head.tag_ == "NNPS" and mention.span[0].pos_ == "DET"  # "the Miss Lunds"
    return "plural" if gender and is_family else gender


@lru_cache(1 << 10)
def _pronoun(word: str, morphology: str, lang: str) -> tuple[int, str | None]:
    """Its person, and the gender that it shows."""
    own = get_profile(lang)
    listed, tagged = (
        own.pronoun_features[own.pronoun_row(symbols([word]))[0]],
        word_features(morphology),
    )
    person, number, gender = (
        listed[column] or tagged[column]
        for column in (profile.PERSON, profile.NUMBER, profile.GENDER)
    )
    shown = "plural" if number == profile.PLURAL else GENDER_NAMES.get(gender)
    return person or 3, shown if person == 3 else None


@lru_cache(1 << 12)
def _noun(word: str, lang: str) -> tuple[bool, str | None]:
    """Whether it is an animal, and the sex of the person that it means."""
    words = dictionary(lang)
    row = words.rows(symbols([word]))[0]
    gender = GENDER_NAMES.get(words.natural_gender[row])
    kind = words.semantic_class[row]
    return kind == lexicon.ANIMAL, gender if gender in SEXED and kind == lexicon.PERSON else None


def _joins_two(mention: Mention, lang: str) -> bool:
    """As "Ida and her son" does."""
    span, head = mention.span, mention.head
    if mention.type == "name" and len(span) > 2 and span[1].lower_ in name_words(lang).conjunctions:
        return True  # as in "Mr. and Mrs. Lund"
    following = head.rights if head.has_dep() else ()
    return any(role(token) == roles.CONJUNCT and token.i < span.end for token in following)
