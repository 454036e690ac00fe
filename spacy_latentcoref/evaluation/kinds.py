"""The error analysis of corpus documents, whose parse says what kind each mention is."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from spacy import symbols as pos

from spacy_latentcoref.corpora.document import Document, Range
from spacy_latentcoref.corpora.hosted import Hosted
from spacy_latentcoref.corpora.links import get_links
from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.evaluation.analysis import (
    NAME,
    NOUN,
    OTHER,
    PRONOUN_CLASSES,
    ErrorAnalysis,
    Kind,
)
from spacy_latentcoref.evaluation.documents import check_mention_type, scored_pair
from spacy_latentcoref.evaluation.settings import Match, Settings
from spacy_latentcoref.languages import profile as features
from spacy_latentcoref.languages.profile import Profile, get_profile, word_features
from spacy_latentcoref.syntax.tags import features_of, pos_of
from spacy_latentcoref.util.symbols import symbols

_SPEECH_ROLE, _HE_SHE, _IT_THEY = PRONOUN_CLASSES


def analyze_documents(
    keys: Sequence[Document],
    responses: Sequence[Document],
    settings: Settings | None = None,
    lang: str = "en",
) -> ErrorAnalysis:
    """The keys need tags and heads; see `parses.with_parse`. Spans match only exactly."""
    settings = replace(settings or Settings(), match=Match.exact, keep_repeated=False)
    check_mention_type(keys, settings)
    analysis = ErrorAnalysis()
    for key, response in zip(keys, responses, strict=True):
        pair = scored_pair(key, response, settings)
        analysis.add(pair.key, pair.response, mention_kinds(key, lang), get_links(response))
    return analysis


def mention_kinds(document: Document, lang: str = "en") -> Kind:
    profile = get_profile(lang)
    tags = document.pos or document.tags

    @cache
    def kind(mention: Range) -> str:
        if isinstance(mention, Hosted):
            return OTHER
        head = document.head_of(mention)
        if head is None or tags is None:
            raise LatentCorefError(
                f"{document.label} has no tags and parse to classify its mentions by. Parse it "
                "with `latentcoref parse`."
            )
        part = pos_of(tags[head])
        if part in (pos.PRON, pos.DET):
            morphology = document.morphs[head] if document.morphs else features_of(tags[head])
            return _pronoun_class(document.words[head], morphology, profile)
        return {pos.PROPN: NAME, pos.NOUN: NOUN}.get(part, OTHER)

    return kind


def _pronoun_class(word: str, morphology: str, profile: Profile) -> str:
    row = profile.pronoun_row(symbols([word.lower()]))[0]
    values = profile.pronoun_features[row] if row else word_features(morphology)
    if values[features.PERSON] in (1, 2):
        return _SPEECH_ROLE
    personal = (features.PERSONAL, features.POSSESSIVE, features.REFLEXIVE)
    if values[features.PRONOUN_KIND] not in personal:
        return OTHER
    gendered = values[features.GENDER] in (features.MASCULINE, features.FEMININE)
    several = values[features.NUMBER] in (features.PLURAL, features.DUAL)
    if profile.data.get("pronouns") and not (row or several or values[features.GENDER]):
        return OTHER  # such as the English "one"
    return _HE_SHE if gendered and not several else _IT_THEY
