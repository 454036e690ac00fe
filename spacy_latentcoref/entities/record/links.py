"""How sure it is that a name is right for a mention, along the chain of links between them.

A link's confidence is about its two mentions alone. Their wording can make it safer, or less safe,
to carry a name along it.
"""

from collections.abc import Container, Iterator, Sequence

from spacy_latentcoref.entities.record.clusters import Cluster, Mention
from spacy_latentcoref.entities.record.forms import Forms
from spacy_latentcoref.entities.record.phrases import Phrases
from spacy_latentcoref.languages import roles
from spacy_latentcoref.languages.context import role
from spacy_latentcoref.languages.grammar import Phrase
from spacy_latentcoref.text.facts import DocFacts

# In sentences: a text gives its own name in its title, or right after it.
_OPENING = 2
# What is left of the doubt about a link where a phrase repeats the words of its antecedent.
_REPEATED = 2 / 3
_RESTRICTING = (roles.PREPOSITION, roles.RELATIVE_CLAUSE)


class Links:
    def __init__(self, source: DocFacts, phrases: Phrases, forms: Forms) -> None:
        self._source, self._phrases, self._forms = source, phrases, forms
        self._lexicon = source.grammar.lexicon

    def parts(self, mentions: list[Mention], threshold: float) -> list[list[Mention]]:
        """Those of a cluster that confident links hold together."""
        if not threshold:
            return [mentions]
        part_of = {mentions[0]: [mentions[0]]}
        for mention, other, confidence in self._links(mentions):
            part_of[mention] = part_of[other] if confidence >= threshold else []
            part_of[mention].append(mention)
        return [part for mention, part in part_of.items() if part[0] is mention]

    def confidences(
        self, mentions: Sequence[Mention], saying: Container[Mention]
    ) -> dict[Mention, float]:
        """For each mention, the product of the links' confidences on the surest path to one that
        says the name."""
        best = {mention: float(mention in saying) for mention in mentions}
        links = list(self._links(mentions))
        for mention, other, confidence in reversed(links):
            best[other] = max(best[other], best[mention] * confidence)
        for mention, other, confidence in links:
            best[mention] = max(best[mention], best[other] * confidence)
        return best

    def _links(self, mentions: Sequence[Mention]) -> Iterator[tuple[Mention, Mention, float]]:
        """A mention without an antecedent was joined to the first by a hint, or by hand."""
        earlier: dict[Mention | None, Mention] = {mentions[0]: mentions[0]}
        for mention in mentions[1:]:
            other = earlier.get(mention.antecedent, mentions[0])
            yield mention, other, self._confidence(mention, other)
            earlier[mention] = mention

    def _confidence(self, mention: Mention, other: Mention) -> float:
        confidence = 1.0 if mention.confidence is None else mention.confidence
        is_worded = mention.is_nominal and other.is_nominal and self._lexicon.pointers
        if confidence == 1 or not is_worded:
            return confidence
        person = mention.cluster.is_one_person
        own, earlier = self._phrases.of(mention, person), self._phrases.of(other, person)
        if own is None or earlier is None:
            return confidence
        if self._means_the_text(own, earlier) or self._is_kind_of(own, earlier, mention.cluster):
            return confidence / 2
        return 1 - _REPEATED * (1 - confidence) if self._repeats(own, earlier) else confidence

    def _repeats(self, own: Phrase, earlier: Phrase) -> bool:
        """As "the browser" does "a web browser", with nothing after it that picks out another."""
        words, whole = {*self._forms.words(own)}, {*self._forms.words(earlier)}
        is_within = words == whole or (
            words < whole and bool(self._forms.added_nouns(earlier, own))
        )
        following = own.head.rights if self._source.parsed else ()
        return (
            own.tokens[0].lower_ in self._lexicon.pointers
            and own.head.lower_ == earlier.head.lower_
            and is_within
            and not any(role(token) in _RESTRICTING for token in following)
        )

    def _means_the_text(self, own: Phrase, earlier: Phrase) -> bool:
        """As a rule "this option" is the one that is being explained, not one that was cited."""
        first = own.tokens[0].lower_
        return (
            f"{first} {own.head.lower_}" in self._lexicon.self_references
            and earlier.tokens[0].lower_ != first
            and own.head.text not in self._source.quoted_terms
            and self._source.sentence(earlier.head) > _OPENING
        )

    def _is_kind_of(self, one: Phrase, other: Phrase, cluster: Cluster) -> bool:
        """As "Python 3" is of "Python", and "Acute DIC" of a "DIC" that the text had before."""
        short, long = sorted((one, other), key=lambda phrase: len(self._forms.words(phrase)))
        words, whole = self._forms.words(short), self._forms.words(long)
        if cluster.type == "person" or not (short.proper and long.proper and {*words} < {*whole}):
            return False
        if short.tokens[0].lower_ in self._lexicon.determiners:
            return long.head.lower_ not in words  # "the Affiliate Program"
        is_version = whole[-1] not in words and whole[-1][0].isdigit()
        is_later = self._source.first_uses[short.head.orth] < long.tokens[0].i
        return is_version or (is_later and cluster.type == "thing")
