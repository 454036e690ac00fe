"""Score each rule of `entities/rules.py` on and off, and measure the precision of its links.

A document is encoded once. It is scored again only where a rule changes what the scorer sees, and
judged again only where the rule changes a link.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np
from spacy.tokens import Doc

from spacy_latentcoref.corpora.docs import from_doc
from spacy_latentcoref.corpora.hosted import phrases
from spacy_latentcoref.entities.chains import Revised
from spacy_latentcoref.entities.rules import RULES, Rule, Rules
from spacy_latentcoref.evaluation.metrics import Scores, f1, scored_clusters
from spacy_latentcoref.evaluation.pronouns import has_pronoun_labels, pronoun_labels
from spacy_latentcoref.keys import CLUSTER_PREFIX
from spacy_latentcoref.languages import roles
from spacy_latentcoref.mentions.hints import Hints
from spacy_latentcoref.mentions.properties import NAME, PRONOUN
from spacy_latentcoref.model.annotations import predictions_of, write_clusters
from spacy_latentcoref.model.coref import CorefModel, no_clock
from spacy_latentcoref.model.training.labels import link_labels, matched
from spacy_latentcoref.output.audit import judged
from spacy_latentcoref.structures.arcs import DUMMY, RIGHT, UNKNOWN, ScoredArcs

ALL_ON = ""


class Trial:
    """One parsed Doc with gold clusters, resolved with any one rule off."""

    def __init__(self, model: CorefModel, doc: Doc) -> None:
        self.model, self.key = model, from_doc(doc)
        self.mentions = model.find_mentions(doc, Hints())
        starts = [token.idx for token in doc]
        self._split = pronoun_labels(self.key.meta, starts, self.key.label).split
        clusters = list(map(phrases, self.key.clusters))
        marked = {mention for cluster in clusters for mention in cluster}
        clusters += [[member] for member in set().union(*self._split.values()) - marked]
        self._numbers = {mention: n for n, cluster in enumerate(clusters) for mention in cluster}
        self._entity = matched(self.mentions, model.parts.trees(doc)[1], clusters)
        self._runs: dict[bytes, list[ScoredArcs]] = {}
        self._counts: dict[bytes, np.ndarray] = {}

    def links(self, off: str = ALL_ON) -> Revised:
        model = self.model
        rules = Rules(self.mentions, model.recurring, [off])
        if (seen := rules.mentions.table.tobytes()) not in self._runs:
            self._runs[seen] = list(model.scored_runs(rules.mentions, self.mentions, no_clock))
        return rules.decode(model.parts.structure, self._runs[seen], model.calibration)

    def counts(self, links: Revised) -> np.ndarray:
        """Those of the metrics; or, where pronouns are labelled, right and wrong replacements."""
        seen = links.antecedent.tobytes() + links.scores.tobytes()
        seen += repr((links.rulings, links.members)).encode()
        if seen not in self._counts:
            self._counts[seen] = self._count(links)
        return self._counts[seen]

    def made(self, links: Revised) -> Iterator[tuple[str, bool]]:
        """For each link of a rule that the labels can judge: the rule, and whether it is right."""
        antecedent = self._typical(links)[links.antecedent]
        labels = link_labels(self.mentions, self._entity, antecedent)
        # Corpora do not link names that stand as a predicate, or beside or inside another mention.
        table, sizes = self.mentions.table, np.bincount(self._entity + 1)[self._entity + 1]
        is_apposed = np.isin(table["role"], (roles.APPOSITION, roles.PREDICATE)) & (sizes == 1)
        is_open = (self._entity < 0) | is_apposed
        labels[(table["type"] != PRONOUN) & (is_open | is_open[antecedent])] = UNKNOWN
        for j, ruling in links.rulings.items():
            if labels[j] != UNKNOWN:
                yield ruling.rule, labels[j] == RIGHT
        for j, (members, ruling) in links.members.items():
            if has_pronoun_labels(self.key.meta):
                gold = {self._numbers[own] for own in self._split.get(int(table["head"][j]), ())}
                found = set(self._entity[list(members)].tolist())
                # As in a link, a member that the corpus does not mark may well be the right one.
                if not (-1 in found and len(gold) == len(found) and found - {-1} <= gold):
                    yield ruling.rule, found == gold

    def _typical(self, links: Revised) -> np.ndarray:
        """For each name, a use of it in its entity that has the gold entity of most such uses.
        Many links lead to a name's first use, and one odd label there must not fail them all."""
        table, typical = self.mentions.table, np.append(np.arange(len(self.mentions)), DUMMY)
        for own in map(np.array, links.entities()):
            own = own[(table["type"][own] == NAME) & (self._entity[own] >= 0)]
            for name in set(table["titled_name"][own].tolist()):
                uses = own[table["titled_name"][own] == name]
                gold = self._entity[uses]
                typical[uses] = uses[(gold == np.bincount(gold).argmax()).argmax()]
        return typical

    def _count(self, links: Revised) -> np.ndarray:
        model, doc, ranges = self.model, self.mentions.doc, self.model.ranges(self.mentions)
        if not has_pronoun_labels(self.key.meta):
            scores = Scores()
            found = [[ranges[m] for m in own] for own in links.entities()]
            scores.add(scored_clusters(self.key.clusters, keep_singletons=False), found)
            return scores.counts[0]
        calibrated = model.calibration, model.reliability
        clusters = predictions_of(
            self.mentions.table, links, *calibrated, 0, False, lambda _: ranges
        )
        write_clusters(doc, clusters, CLUSTER_PREFIX)
        right = [
            own.is_right
            for descriptions in {False, "telling" in self.key.meta}
            for own in judged([self.key], [doc], CLUSTER_PREFIX, descriptions=descriptions)
            if own.written
        ]
        return np.array([sum(right), len(right) - sum(right)])


@dataclass
class Measurement:
    model: CorefModel
    # By corpus, and by the rule that is off.
    totals: dict[str, dict[str, np.ndarray]] = field(default_factory=dict)
    # By rule, how often it was right and wrong in the links that it made.
    made: dict[str, Counter[bool]] = field(default_factory=lambda: defaultdict(Counter))

    def add(self, docs: Iterable[Doc], corpus: str | None = None) -> None:
        """Only a corpus with a name is also scored without each rule."""
        for trial in filter(lambda own: len(own.mentions), (Trial(self.model, d) for d in docs)):
            for rule, is_right in trial.made(trial.links()):
                self.made[rule][is_right] += 1
            for name in (ALL_ON, *(rule.name for rule in RULES)) if corpus else ():
                off, totals = trial.links(name), self.totals.setdefault(corpus or "", {})
                totals[name] = totals.get(name, 0) + trial.counts(off)

    def table(self) -> str:
        """In Markdown: what each rule adds to each corpus's score."""
        rows = [["Rule", "Links right", "Precision", *self.totals]]
        rows += [["---"] * len(rows[0]), *map(self._row, RULES)]
        rows.append(["With all rules", "", "", *(_shown(t[ALL_ON]) for t in self.totals.values())])
        return "\n".join(f"| {' | '.join(row)} |" for row in rows)

    def _row(self, rule: Rule) -> list[str]:
        made = self.made[rule.name]
        links = f"{made[True]:,} of {made.total():,}", f"{precision(made):.3f}"
        gains = (_shown(own[ALL_ON], own[rule.name]) for own in self.totals.values())
        return [f"`{rule.name}`", *(("", "") if rule.precision is None else links), *gains]


def precision(outcomes: Counter[bool]) -> float:
    """With one right and one wrong link added, so that few links give no certainty."""
    return (outcomes[True] + 1) / (outcomes.total() + 2)


def _shown(counts: np.ndarray, without: np.ndarray | None = None) -> str:
    sign = "" if without is None else "+"
    if counts.ndim == 1:
        right, wrong = counts if without is None else counts - without
        return f"{right:{sign},}, {wrong:{sign},}" if right or wrong else "0"
    gain = 100 * (f1(counts, "conll") - (0 if without is None else f1(without, "conll")))
    return f"{gain:{sign}.2f}" if round(gain, 2) else "0"


def measure(
    model: CorefModel, scored: Mapping[str, Iterable[Doc]], further: Iterable[Iterable[Doc]]
) -> str:
    """`further` corpora count only for the precision of the rules' links."""
    measurement = Measurement(model)
    for name, docs in scored.items():
        measurement.add(docs, name)
    for docs in further:
        measurement.add(docs)
    return measurement.table()
