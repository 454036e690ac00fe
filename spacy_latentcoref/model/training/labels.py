"""What a training Doc's annotation says about each arc."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from spacy.tokens import Doc

from spacy_latentcoref import keys
from spacy_latentcoref.corpora.docs import clusters_of
from spacy_latentcoref.corpora.hosted import Range, mention_at, phrases, type_of
from spacy_latentcoref.evaluation.pronouns import PRONOUN as WORD
from spacy_latentcoref.evaluation.pronouns import PronounLabels, has_pronoun_labels, pronoun_labels
from spacy_latentcoref.languages import roles
from spacy_latentcoref.mentions.candidates import Candidates
from spacy_latentcoref.mentions.codes import ATTACHED, DROPPED, OTHER_PRONOUN
from spacy_latentcoref.mentions.properties import NAME, PRONOUN, type_names
from spacy_latentcoref.mentions.spans import head_keys
from spacy_latentcoref.mentions.table import Mentions
from spacy_latentcoref.structures.arcs import DUMMY, RIGHT, UNKNOWN, WRONG, Arcs, label_arcs
from spacy_latentcoref.syntax.forest import Forest

# In a Doc's meta: what a teacher believed.
TAUGHT = "latentcoref_taught"
# In tokens: a name further from the noun is often the parser's slip.
_APPOSED = 3


@dataclass(frozen=True)
class Use:
    """How a Doc is used in training. The corpus reader sets this for the Docs of extra corpora."""

    weight: float = 1.0
    # Above 0: another annotation scheme, which the features may tell from the main one.
    domain: int = 0
    # Only the marked mentions are evidence, as in LitBank, which marks six types of entity.
    partial: bool = False

    @classmethod
    def of(cls, doc: Doc) -> "Use":
        return cls(**doc.user_data.get(keys.DOCUMENT, {}).get("use", {}))

    def mark(self, doc: Doc) -> Doc:
        if self != Use():
            doc.user_data.setdefault(keys.DOCUMENT, {})["use"] = asdict(self)
        return doc


def marks_only_pronouns(doc: Doc) -> bool:
    """Its noun phrases are cut at their heads, and most are unmarked."""
    return Use.of(doc).partial and has_pronoun_labels(meta_of(doc))


def is_taught(doc: Doc) -> bool:
    meta = meta_of(doc)
    return isinstance(meta, dict) and TAUGHT in meta


def gold_entities(mentions: Mentions, forest: Forest, prefix: str) -> np.ndarray:
    entity = matched(mentions, forest, clusters_of(mentions.doc, prefix, hosted=True))
    if mentions.doc.lang_ != "en" and marks_only_pronouns(mentions.doc):
        _across_appositions(mentions, entity)
        _with_relatives(mentions, entity)
    return entity


def matched(mentions: Mentions, forest: Forest, clusters: Sequence[Sequence[Any]]) -> np.ndarray:
    """Each mention's cluster, or -1. A span that is no mention counts for its head's."""
    tokens = mentions.tokens
    gold = {span: number for number, cluster in enumerate(clusters) for span in cluster}
    ranges = typed_ranges(mentions)
    entity = np.array([gold.pop(span, -1) for span in ranges], dtype=np.int64)
    rest = Candidates.from_ranges([own for own in phrases(gold) if own[0] < own[1]], tokens, forest)
    numbers = [gold[span] for span in rest.ranges()]
    by_head = dict(zip(head_keys(tokens, rest).tolist(), numbers, strict=True))
    for mention, key in enumerate(head_keys(tokens, mentions.spans).tolist()):
        if entity[mention] < 0 and not type_of(ranges[mention]):
            entity[mention] = by_head.pop(key, -1)
    return entity


def typed_ranges(mentions: Mentions) -> list[Range]:
    """A hosted mention differs from its host."""
    typed = zip(mentions.spans.ranges(), type_names(mentions.table), strict=True)
    return [mention_at(*span, own) for span, own in typed]


def _nouns_by_head(table: np.ndarray) -> dict[int, int]:
    single = np.flatnonzero((table["coordinated"] == 0) & (table["type"] != PRONOUN))
    return dict(zip(table["head"][single].tolist(), single.tolist(), strict=True))


def _across_appositions(mentions: Mentions, entity: np.ndarray) -> None:
    """Of "the mayor, Ida Lund" such labels may mark either half, and both are the entity."""
    table, nouns = mentions.table, _nouns_by_head(mentions.table)
    for j in nouns.values():
        if table["role"][j] == roles.APPOSITION and table["type"][j] == NAME:
            i = nouns.get(table["governor"][j], j)
            if table["start"][j] - table["head"][i] <= _APPOSED and min(entity[i], entity[j]) < 0:
                entity[[i, j]] = max(entity[i], entity[j])


def _with_relatives(mentions: Mentions, entity: np.ndarray) -> None:
    """Such labels leave out relative pronouns, whose nouns the parse shows."""
    table, tokens, nouns = mentions.table, mentions.tokens, _nouns_by_head(mentions.table)
    verbs = table["governor"]
    is_relative = (table["form"] == OTHER_PRONOUN) & (tokens.role[verbs] == roles.RELATIVE_CLAUSE)
    for j in np.flatnonzero(is_relative & (table["head"] < verbs) & (entity < 0)).tolist():
        i = nouns.get(tokens.head[verbs[j]], j)
        if i < j:
            entity[[i, j]] = entity[i] if entity[i] >= 0 else entity.max() + 1


def labels_of(mentions: Mentions, entity: np.ndarray, arcs: Arcs) -> np.ndarray:
    meta = meta_of(mentions.doc)
    if isinstance(meta, dict) and meta.get("gap"):
        return _gap_labels(mentions, arcs, meta["gap"])
    labels = label_arcs(arcs, entity)
    partial = Use.of(mentions.doc).partial
    if has_pronoun_labels(meta):
        _with_pronoun_labels(labels, mentions, entity, arcs, partial)
    elif partial:
        labels[entity[arcs.anaphor] < 0] = UNKNOWN
    return labels


def link_labels(mentions: Mentions, entity: np.ndarray, antecedent: np.ndarray) -> np.ndarray:
    """The label of each mention's link. Where only some nouns are marked, it takes two that are."""
    # Each mention with two arcs: the dummy, and its link.
    pairs = np.stack([np.full(len(entity), DUMMY), antecedent], axis=1)
    arcs = Arcs(0, np.arange(len(entity) + 1) * 2, pairs.ravel())
    labels = labels_of(mentions, entity, arcs)[1::2]
    if marks_only_pronouns(mentions.doc):
        labels[(entity >= 0) & (entity[antecedent] >= 0) & (entity != entity[antecedent])] = WRONG
    return np.where(antecedent == DUMMY, UNKNOWN, labels)


def _with_pronoun_labels(
    labels: np.ndarray, mentions: Mentions, entity: np.ndarray, arcs: Arcs, partial: bool
) -> None:
    """Third-person pronouns are all labelled, so one that is in no cluster has no antecedent."""
    doc, table = mentions.doc, mentions.table
    marked, first = marks_of(doc), table["start"]
    is_word = table["type"] == PRONOUN if marked.pronouns is not None else table["end"] - first == 1
    unknown = is_word & np.isin(first, list(marked.unsure))
    groups = {members: number for number, members in enumerate(marked.split.values())}
    group = np.array([groups.get(marked.split.get(i, ()), -1) for i in first.tolist()])
    j, i, linking = arcs.anaphor, arcs.antecedent, arcs.antecedent != DUMMY
    together = linking & (group[j] >= 0) & (group[j] == group[i]) & is_word[j] & is_word[i]
    labels[~linking & arcs.any_of_anaphor(together)], labels[together] = WRONG, RIGHT
    labels[unknown[j] | (linking & unknown[i])] = UNKNOWN
    if not partial:
        return
    third = is_word & [bool(WORD.fullmatch(doc[h].text)) for h in table["head"].tolist()]
    has_right = arcs.any_of_anaphor(linking & (labels == RIGHT))
    if marked.pronouns is None:
        # Of other mentions only some are marked, and mostly those that corefer. So they tell
        # which antecedent is right, but not whether there is one.
        is_known = linking & has_right & ((entity[i] >= 0) | third[i])
        labels[~third[j] & ~is_known] = UNKNOWN
        return
    # These labels have every wording of an entity, unless it is only repeated in the same words.
    is_labelled = (entity >= 0) | np.isin(first, [*marked.empty, *marked.event, *marked.split])
    is_labelled |= third & (meta_of(doc).get("lang", "en") == "en")
    is_labelled |= (table["slot"] == ATTACHED) | ((table["slot"] == DROPPED) & marked.all_dropped)
    is_open, heads = is_word & ~is_labelled, table["head_lemma"]
    may_repeat = (
        linking & ~is_word[j] & (heads[j] == heads[i]) & (np.minimum(entity[j], entity[i]) < 0)
    )
    is_unsettled = arcs.any_of_anaphor(may_repeat) & ~has_right
    labels[is_open[j] | (linking & is_open[i]) | may_repeat | is_unsettled] = UNKNOWN


def marks_of(doc: Doc) -> PronounLabels:
    name = doc.user_data.get(keys.DOCUMENT, {}).get("name", "")
    return pronoun_labels(meta_of(doc), doc.to_array("IDX").tolist(), name)


def meta_of(doc: Doc) -> Any:
    return doc.user_data.get(keys.DOCUMENT, {}).get("meta", {})


def _gap_labels(mentions: Mentions, arcs: Arcs, gap: dict[str, Any]) -> np.ndarray:
    """GAP says of one pronoun and two names whether they corefer."""
    table = mentions.table
    offset = mentions.doc.to_array("IDX").astype(np.int64)[table["head"]]

    def heads_in(bounds: list[int]) -> np.ndarray:
        return (bounds[0] <= offset) & (offset < bounds[1]) & (table["coordinated"] == 0)

    def namesakes(flags: np.ndarray) -> np.ndarray:
        return flags | (np.isin(table["string"], table["string"][flags]) & (table["type"] == NAME))

    labels = np.full(len(arcs), UNKNOWN, dtype=np.int8)
    pronouns = np.flatnonzero(heads_in(gap["pronoun"]))
    if not len(pronouns):
        return labels
    pronoun = pronouns[-1]
    right, wrong = np.zeros((2, len(table)), dtype=bool)
    for name in ("a", "b"):
        (right if gap[f"{name}_coref"] else wrong)[namesakes(heads_in(gap[name]))] = True
    right &= ~wrong
    j, i = arcs.anaphor, arcs.antecedent
    own = (j == pronoun) & (i != DUMMY)
    if right[i[own]].any():
        # Other names are other people, unless they share a word with the right one.
        shared = table["name_words"] & np.bitwise_or.reduce(table["name_words"][right])
        other = (table["type"] == NAME) & (shared & (shared - 1) == 0)
        other |= (table["type"] == PRONOUN) & (table["form"] != table["form"][pronoun])
        labels[own & (wrong | other)[i]] = WRONG
        labels[own & right[i]] = RIGHT
        labels[arcs.dummies[pronoun]] = WRONG
    elif wrong[i[own]].any() and not (gap["a_coref"] or gap["b_coref"]):
        labels[own] = np.where(wrong[i[own]], WRONG, RIGHT)
    elif right.any() and not right[:pronoun].any():
        # The pronoun comes first, so it is the name that must find it.
        labels[own & wrong[i]] = WRONG
        labels[arcs.dummies[pronoun]] = RIGHT
        first = right.argmax()
        if ((j == first) & (i == pronoun)).any():
            labels[(j == first) & (i == pronoun)] = RIGHT
            labels[arcs.dummies[first]] = WRONG
    return labels
