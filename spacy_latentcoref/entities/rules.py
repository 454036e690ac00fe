"""The rules that overrule the scorer, in the order in which they work.

`spacy project run rules` measures each, and docs/rules.md has the results.
"""

from collections.abc import Callable, Iterable, Iterator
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
_LEAST_RIVAL = 0.005


class Rule(NamedTuple):
    name: str
    stage: str
    function: Callable[..., Any]
    # The share of its links that were right, which is their probability. None if it makes none.
    precision: float | None = None
    any_language: bool = False  # else only for one that has entities.json, and with a parse
    for_tagger: bool = False  # only for mentions that no parse has described


RULES = (
    Rule("same_name", JOIN, cast.same_name, 0.962, any_language=True),
    Rule("spelling_variant", JOIN, spellings.spelling_variant, 0.75, any_language=True),
    Rule("short_name", JOIN, cast.short_name, 0.892, any_language=True),
    Rule("stated_alias", JOIN, stated.stated_alias, 0.897),
    Rule("letter", JOIN, letters.letter, 0.959),
    Rule("introduction", JOIN, speakers.introduction, 0.889),
    Rule("narrator_answers", JOIN, speakers.narrator_answers, 0.923),
    Rule("post", JOIN, descriptions.post, 0.857),
    Rule("object_is_not_subject", PART, binding.object_is_not_subject, any_language=True),
    Rule("subject_is_not_object", PART, binding.subject_is_not_object, any_language=True),
    Rule("owner_is_not_owned", PART, descriptions.owner_is_not_owned),
    Rule("other_speaker", PART, speakers.other_speaker, any_language=True),
    Rule("namesake", PART, spellings.namesake),
    Rule("one_name_each", VETO, impossible.is_other_name, any_language=True),
    Rule("he_is_not_she", VETO, impossible.is_other_sex, any_language=True),
    Rule("company_is_no_person", VETO, impossible.is_company, any_language=True),
    Rule("they_is_not_one", VETO, impossible.is_one_person, any_language=True),
    Rule("frequent_name", REVISE, spellings.frequent_name, 0.5, any_language=True),
    Rule("apposition", REVISE, descriptions.apposition, 0.591),
    Rule("faded_description", REVISE, descriptions.faded_description),
    Rule("narrator_is_not_spoken_of", REVISE, speakers.narrator_is_not_spoken_of, 0.8),
    Rule("former_and_latter", REVISE, phrases.former_and_latter, 0.6),
    Rule("idiom", REVISE, phrases.idiom),
    Rule("same_speaker", REVISE, speakers.same_speaker, 0.533),
    Rule("runner_up", REVISE, descriptions.runner_up, 0.44),
    Rule("couple", REVISE, plurals.couple, 0.636),
    Rule("tagged_speaker", REVISE, parties.tagged_speaker, 0.958, for_tagger=True),
    Rule("named_listener", REVISE, parties.named_listener, 0.882, for_tagger=True),
    Rule("part_sexes", REVISE, binding.part_sexes, any_language=True),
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
        self._rules = [
            rule
            for rule in RULES
            if rule.name not in off
            and (
                rule.any_language
                or (not is_parsed if rule.for_tagger else is_parsed and text.lists)
            )
        ]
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
        alias, parts = self._text.table["alias"], Partition()
        hinted = np.flatnonzero(alias).tolist()
        latest: dict[int, int] = {}
        for j in hinted:
            if alias[j] in latest:
                parts.join(latest[alias[j]], j)
                self._joined[j] = latest[alias[j]], SURE
            latest[alias[j]] = j
        hint, grouped = {parts.first(j): number for number, j in latest.items()}, set(hinted)
        for ruling, group in self._results(JOIN):
            grouped.update(group)
            hub = min(group)
            for j in group:
                one, other = parts.first(hub), parts.first(j)
                if one != other and not (one in hint and other in hint):
                    first, second = parts.join(one, other)
                    near = hub if first == one else j
                    self._joined[second] = near if near < second else first, ruling
                    if second in hint:
                        hint[first] = hint.pop(second)
        numbers, members = dict(hint), sorted(grouped)
        unused = int(alias.max(initial=0)) + 1
        alias[members] = [
            numbers.setdefault(parts.first(j), unused + len(numbers)) for j in members
        ]


_RULINGS = {rule.name: Ruling(rule.name, rule.precision or 0.0) for rule in RULES}
