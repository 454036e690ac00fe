"""The rules that overrule the scorer, in the order in which they work.

`spacy project run rules` measures each, and docs/rules.md has the results.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from spacy_latentcoref.entities import (
    binding,
    cast,
    descriptions,
    impossible,
    letters,
    parties,
    phrases,
    plurals,
    speakers,
    spellings,
    stated,
)
from spacy_latentcoref.entities.chains import SURE, Chains, Partition, Revised, Ruling
from spacy_latentcoref.entities.evidence import Evidence
from spacy_latentcoref.entities.search import Vetoes
from spacy_latentcoref.mentions.table import Mentions
from spacy_latentcoref.structures.arcs import DUMMY, Links, ScoredArcs

# Before decoding, a rule gives groups of mentions that are one entity and no other group's,
# or pairs that cannot be one entity. During decoding, it refuses a
# mention an entity. Afterwards, it changes the links.
JOIN, PART, VETO, REVISE = "join", "part", "veto", "revise"
# A rule works on any Doc; on a parsed one whose language has entities.json; or on a tagger's.
ANY, WITH_WORDS, UNPARSED = "any", "with words", "unparsed"
_LEAST_RIVAL = 0.005


class Rule(NamedTuple):
    name: str
    stage: str
    function: Callable[..., Any]
    # The share of its links that were right, which is their probability. None if it makes none.
    precision: float | None = None
    scope: str = WITH_WORDS


RULES = (
    Rule("same_name", JOIN, cast.same_name, 0.965, scope=ANY),
    Rule("spelling_variant", JOIN, spellings.spelling_variant, 0.75, scope=ANY),
    Rule("short_name", JOIN, cast.short_name, 0.898, scope=ANY),
    Rule("stated_alias", JOIN, stated.stated_alias, 0.92),
    Rule("letter", JOIN, letters.letter, 0.912),
    Rule("introduction", JOIN, speakers.introduction, 0.889),
    Rule("narrator_answers", JOIN, speakers.narrator_answers, 0.923),
    Rule("post", JOIN, descriptions.post, 0.857),
    Rule("object_is_not_subject", PART, binding.object_is_not_subject, scope=ANY),
    Rule("owner_is_not_owned", PART, descriptions.owner_is_not_owned),
    Rule("other_speaker", PART, speakers.other_speaker, scope=ANY),
    Rule("namesake", PART, spellings.namesake),
    Rule("one_name_each", VETO, impossible.is_other_name, scope=ANY),
    Rule("he_is_not_she", VETO, impossible.is_other_sex, scope=ANY),
    Rule("they_is_not_one", VETO, impossible.is_one_person, scope=ANY),
    Rule("frequent_name", REVISE, spellings.frequent_name, 0.5, scope=ANY),
    Rule("apposition", REVISE, descriptions.apposition, 0.65),
    Rule("faded_description", REVISE, descriptions.faded_description),
    Rule("narrator_is_not_spoken_of", REVISE, speakers.narrator_is_not_spoken_of, 0.667),
    Rule("former_and_latter", REVISE, phrases.former_and_latter, 0.75),
    Rule("idiom", REVISE, phrases.idiom),
    Rule("same_speaker", REVISE, speakers.same_speaker, 0.531),
    Rule("runner_up", REVISE, descriptions.runner_up, 0.409),
    Rule("couple", REVISE, plurals.couple, 0.636),
    Rule("tagged_speaker", REVISE, parties.tagged_speaker, 0.958, scope=UNPARSED),
    Rule("named_listener", REVISE, parties.named_listener, 0.882, scope=UNPARSED),
    Rule("part_sexes", REVISE, binding.part_sexes, scope=ANY),
)


class Rules:
    """The rules at work on one Doc. Where `recurring` is 0, there are none."""

    def __init__(self, mentions: Mentions, recurring: int, off: Iterable[str] = ()) -> None:
        self.mentions = mentions
        self._rules: list[Rule] = []
        self._joined: dict[int, tuple[int, Ruling]] = {}
        if not recurring:
            return
        self._text = text = Evidence(mentions, recurring)
        is_parsed = mentions.tokens.role.any()
        scopes = {ANY, WITH_WORDS if text.lists else ANY} if is_parsed else {ANY, UNPARSED}
        self._rules = [rule for rule in RULES if rule.name not in off and rule.scope in scopes]
        self._add_aliases()
        text.apart += (pair for _, pair in self._results(PART))
        self.mentions = text.mentions

    def decode(
        self,
        structure: Any,
        runs: Iterable[ScoredArcs],
        calibration: Callable[[np.ndarray, Links], tuple[np.ndarray, np.ndarray]],
    ) -> Revised:
        """`runs` are scored on `self.mentions`, and `calibration` gives probabilities."""
        if not self._rules:
            return Revised(**vars(structure.decode(self.mentions.table, runs)))
        table = self.mentions.table
        vetoes = Vetoes.of(len(table), {rule.function for rule in self._rules}, self._text.apart)
        links = structure.decode(table, runs, vetoes)
        probability, of_rivals = calibration(table, links)
        rows = np.nonzero((of_rivals >= _LEAST_RIVAL) & (links.alternatives != DUMMY))
        rivals = (own.tolist() for own in (rows[0], links.alternatives[rows], of_rivals[rows]))
        chains = Chains(
            links.antecedent.tolist(), probability.tolist(), list(zip(*rivals, strict=True))
        )
        for j, (i, ruling) in self._joined.items():
            chains.link(j, i, ruling)
        for rule in self._rules:
            if rule.stage == REVISE:
                chains.ruling = _RULINGS[rule.name]
                rule.function(self._text, chains)
        binding.keep_apart(self._text, chains)
        antecedent = np.array(chains.antecedent)
        return Revised(antecedent, links.alternatives, links.scores, chains.rulings, chains.members)

    def _results(self, stage: str) -> Iterator[tuple[Ruling, Any]]:
        for rule in self._rules:
            if rule.stage == stage:
                yield from ((_RULINGS[rule.name], found) for found in rule.function(self._text))

    def _add_aliases(self) -> None:
        """Groups that share a mention become one, unless the user has said that they differ.

        A group's mentions are linked to its first, so that doubt does not grow with their number.
        """
        alias, hinted = self._text.table["alias"], defaultdict(list)
        for j, number in self._text.aliases():
            hinted[number].append(j)
        parts, grouped = Partition(self._text.aliases()), set[int]()
        for ruling, group in (*((SURE, own) for own in hinted.values()), *self._results(JOIN)):
            grouped.update(group)
            for first, second in filter(None, map(partial(parts.join, min(group)), group)):
                self._joined[second] = first, ruling
        unused, members = max(hinted, default=0) + 1, list(grouped)
        alias[members] = [parts.aliases.get(i, unused + i) for i in map(parts.first, members)]


_RULINGS = {rule.name: Ruling(rule.name, rule.precision or 0.0) for rule in RULES}
