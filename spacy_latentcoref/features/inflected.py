"""The rich features, and more for what English lacks: inflection, compounds, unwritten subjects.

Throughout, `a` is the anaphor and `b` the other.
"""

from typing import NamedTuple

import numpy as np

from spacy_latentcoref.features.base import Features
from spacy_latentcoref.features.hashing import buckets, hash_columns, pair
from spacy_latentcoref.features.named import HASHED, Catalogue, Feature
from spacy_latentcoref.features.rich import RichFeatures
from spacy_latentcoref.languages import lexicon, roles
from spacy_latentcoref.languages.profile import (
    COMMON,
    FEMININE,
    NEUTER,
    POSSESSIVE,
    REFLEXIVE,
)
from spacy_latentcoref.mentions import codes
from spacy_latentcoref.mentions.properties import NAME, NOMINAL, PRONOUN
from spacy_latentcoref.mentions.table import Mentions
from spacy_latentcoref.structures.arcs import DUMMY, Arcs
from spacy_latentcoref.syntax.records import token_records
from spacy_latentcoref.util.symbols import symbols

MENTIONS = Catalogue(
    Feature("morphology", HASHED, "Its head's morphology"),
    Feature("ending", HASHED, "The end of its head"),
    Feature("name_opening", HASHED, "Without letters: its first word's length and first character"),
    Feature("predicate", HASHED, "The lemma that governs a pronoun, and whether it is the subject"),
    Feature("clause", HASHED, "A pronoun's function, and all that hangs on its governor"),
    Feature("word_and_next", HASHED, "A pronoun or host, and the word after it"),
    Feature("previous_word", HASHED, "The word before a pronoun or host"),
    Feature("opening", HASHED, "Its function, the commas before it, and whether it follows one"),
    Feature("first_of_paragraph", HASHED, "Its place among its paragraph's mentions"),
    Feature("topic", HASHED, "Whether it repeats the first subject of the text or paragraph"),
    Feature("case_marker", HASHED, "Its adposition"),
)
_CITATIONS = 16
ARCS = Catalogue(
    Feature("agreement", _CITATIONS * 40, "The very pronoun, and the other's gender and number"),
    Feature("pronouns", _CITATIONS**2, "Both pronouns"),
    Feature("given_name", 24, "Whether a name's sex by the lexicon is the pronoun's gender"),
    Feature("paragraphs", 8, "Line breaks between them, for a pronoun or not"),
    Feature("clauses", 64, "Commas and stops between them, and whether each is a subject"),
    Feature("stops", 64, "Stops between them, and how early the other is in its sentence"),
    Feature("spelling", 16, "Whether their heads start alike and end alike"),
    Feature("subjects_between", 32, "Subjects of main clauses after the other"),
    Feature("closer_inflected", 48, "Closer antecedents that agree in grammar, and if this does"),
    Feature("closer_inflected_subjects", 64, "The same among subjects"),
    Feature("clause_subject", 16, "Whether the other is the subject of a clause around it"),
)
_COMMAS, _STOPS = symbols(",;:，；："), symbols(".!?。！？")
# The characters that make a word's end or start: in a script with letters, and in one without.
_ENDING, _STEM = {True: 3, False: 1}, {True: 5, False: 2}
_ARGUMENTS = sum(
    1 << role
    for role in (roles.SUBJECT, roles.OBJECT, roles.INDIRECT_OBJECT, roles.EXPLETIVE, roles.COPULA)
)
# In arcs of the parse: how far above a word its clause's subject is sought.
_CLIMB = 6
# The uses of an anaphor.
_NO_PRONOUN, _OWNER, _SUBJECT, _OTHER_PRONOUN = range(4)


class _Words(NamedTuple):
    """For each mention."""

    ending: np.ndarray
    opening: np.ndarray
    prefix: np.ndarray
    suffix: np.ndarray
    paragraph: np.ndarray
    pause: np.ndarray  # the commas and stops before it
    stops: np.ndarray
    commas: np.ndarray  # those in its own sentence
    follows_pause: np.ndarray
    sex: np.ndarray  # of a name's first word, times 4, and its strength
    use: np.ndarray
    subjects: np.ndarray  # of main clauses, up to and with it
    inner_clause: np.ndarray  # the nearest word above it that has another mention for its subject
    outer_clause: np.ndarray  # the next such word


class InflectedFeatures(RichFeatures):
    def __init__(self, bits: int) -> None:
        super().__init__(True, bits)
        self.used = {**self.used, "words": MENTIONS.current(), "word_arcs": ARCS.current()}
        self.mention_rows = 2 << bits
        self._measure()

    def _measure(self) -> None:
        super()._measure()
        self.arc_rows += self.used["word_arcs"].rows if "word_arcs" in self.used else 0

    def for_mentions(self, mentions: Mentions) -> Features:
        features = super().for_mentions(mentions)
        values = _of_mentions(mentions).take(self.used["words"].columns, axis=1)
        # Their many rare values get rows of their own, where they disturb no common ones.
        features.ids = np.hstack([features.ids, hash_columns(values, self.bits) + (1 << self.bits)])
        return features

    def for_arcs(self, mentions: Mentions, arcs: Arcs) -> Features:
        used, first = self.used["word_arcs"], self.used["arcs"].rows
        ids = _of_arcs(mentions, arcs)[:, used.columns] + (used.offsets + first)
        return Features.of_ids(np.hstack([super().for_arcs(mentions, arcs).ids, ids], dtype="i4"))


def _words(mentions: Mentions) -> _Words:
    table, tokens = mentions.table, mentions.tokens
    has_letters = mentions.doc.vocab.writing_system.get("has_letters", True)
    ending, stem = _ENDING[has_letters], _STEM[has_letters]
    heads, firsts = (
        [tokens.text(key) for key in tokens.lower[table[name]].tolist()]
        for name in ("head", "name_start")
    )
    spaces = np.flatnonzero(tokens.is_space)
    breaks = spaces[["\n" in tokens.text(key) for key in tokens.orth[spaces].tolist()]]
    is_stop = np.isin(tokens.orth, _STOPS)
    is_stop[breaks[~is_stop[breaks - 1]]] = True  # a heading has no stop
    is_pause = np.isin(tokens.orth, _COMMAS) | is_stop
    pause, head, start = is_pause.cumsum(), table["head"], table["start"]
    entry = mentions.lexicon.entries[mentions.token_rows[table["name_start"]]]
    sex, strength = (entry[name][:, lexicon.FIRST_WORD] for name in ("gender", "gender_strength"))
    is_subject = table["function"] == codes.SUBJECT
    owns = (table["pronoun_kind"] == POSSESSIVE) | (table["function"] == codes.POSSESSOR)
    uses = [table["type"] != PRONOUN, owns, is_subject], [_NO_PRONOUN, _OWNER, _SUBJECT]
    inner = _clause_above(mentions, np.where(is_subject, table["governor"], head))
    return _Words(
        ending=symbols(word[-ending:] for word in heads),
        opening=symbols(f"{min(len(word), 4)}{word[0]}" * (not has_letters) for word in firsts),
        prefix=symbols(word[: stem if has_letters else 1] for word in heads),
        suffix=symbols(word[-stem:] for word in heads),
        paragraph=breaks.searchsorted(head),
        pause=pause[head],
        stops=is_stop.cumsum()[head],
        commas=(pause - np.maximum.accumulate(pause * is_stop))[head],
        follows_pause=(start == 0) | (is_pause | (tokens.is_space > 0))[start - 1],
        sex=(sex * 4 + strength) * (sex <= FEMININE) * (table["type"] == NAME),
        use=np.select(*uses, _OTHER_PRONOUN),
        subjects=(is_subject & (tokens.role[table["governor"]] == roles.ROOT)).cumsum(),
        inner_clause=inner,
        outer_clause=_clause_above(mentions, inner),
    )


def _clause_above(mentions: Mentions, words: np.ndarray) -> np.ndarray:
    """For each word, the nearest one above it that governs a subject, or else -1."""
    table, parents = mentions.table, mentions.tokens.head
    # The place -1 stands for no word, and stays there.
    above = np.append(np.where(parents == np.arange(len(parents)), -1, parents), -1)
    has_subject = np.zeros(len(above), bool)
    has_subject[table["governor"][table["function"] == codes.SUBJECT]] = True
    found = above[words]
    for _ in range(_CLIMB):
        found = np.where(has_subject[found], found, above[found])
    return np.where(has_subject[found], found, -1)


def _of_mentions(mentions: Mentions) -> np.ndarray:
    table, tokens, words = mentions.table, mentions.tokens, mentions.once("words", _words)
    kind, head, function = table["type"], table["head"], table["function"]
    is_pronoun, is_hosted = kind == PRONOUN, table["slot"] >= codes.ATTACHED
    markers, marker_of = np.flatnonzero(tokens.role == roles.CASE), np.zeros(len(tokens), np.int64)
    marker_of[tokens.head[markers]] = tokens.lower[markers]
    place = np.arange(len(table)) - words.paragraph.searchsorted(words.paragraph)
    dependents = token_records(tokens)["dependents"][table["governor"]] & _ARGUMENTS
    lower = np.append(tokens.lower, 0)
    out, values = MENTIONS.blank(len(table))
    out["morphology"] = tokens.morph[head]
    out["ending"] = words.ending * ((kind == NAME) | (kind == NOMINAL))
    out["name_opening"] = words.opening * ~is_pronoun
    governed = pair(table["governor_lemma"], function == codes.SUBJECT)
    out["predicate"] = governed * (words.use > _OWNER)
    out["clause"] = pair(pair(function, is_hosted), dependents) * is_pronoun
    out["word_and_next"] = pair(table["head_word"], lower[head + 1]) * (words.use > _OWNER)
    out["previous_word"] = pair(lower[head - 1], is_hosted) * is_pronoun
    out["opening"] = pair(function, np.minimum(words.commas, 3) * 2 + words.follows_pause)
    out["first_of_paragraph"] = pair(np.minimum(place, 3), np.minimum(words.paragraph, 1))
    whole = np.zeros_like(words.paragraph)
    out["topic"] = _is_topic(table, whole) * 2 + _is_topic(table, words.paragraph)
    out["case_marker"] = marker_of[head]
    return values


def _is_topic(table: np.ndarray, part: np.ndarray) -> np.ndarray:
    """Whether each has the head of the first named subject in its part of the text."""
    subjects = np.flatnonzero((table["function"] == codes.SUBJECT) & (table["type"] != PRONOUN))
    topics = np.full(part.max(initial=0) + 1, -1)
    topics[part[subjects[::-1]]] = table["head_lemma"][subjects[::-1]]
    return table["head_lemma"] == topics[part]


def _of_arcs(mentions: Mentions, arcs: Arcs) -> np.ndarray:
    table, words = mentions.table, mentions.once("words", _words)
    # A dummy's row is ignored, but must stay in range.
    a, b = arcs.anaphor, np.where(arcs.antecedent == DUMMY, arcs.anaphor, arcs.antecedent)
    out, values = ARCS.blank(len(arcs))
    _inflection(table, words, a, b, out)
    _position(table, words, a, b, out)
    agrees = _agrees(table, a, b) & (arcs.antecedent != DUMMY)
    is_rival = agrees & (table["function"][b] == codes.SUBJECT)
    use = words.use[a]
    out["closer_inflected"] = (_closer(arcs, agrees, 5) * 2 + agrees) * 4 + use
    out["closer_inflected_subjects"] = (
        _closer(arcs, is_rival, 3) * 4 + agrees + is_rival
    ) * 4 + use
    return values


def _inflection(
    table: np.ndarray, words: _Words, a: np.ndarray, b: np.ndarray, out: np.ndarray
) -> None:
    kind, gender, number, sex = table["type"], table["gender"], table["number"], words.sex[b]
    citation = np.where(table["slot"] > 0, _CITATIONS - 1, table["citation"].clip(0, 14))
    word = citation * 2 + (table["pronoun_kind"] == POSSESSIVE)
    out["agreement"] = word[a] * 20 + (gender * 4 + number)[b]
    out["pronouns"] = citation[a] * _CITATIONS + citation[b]
    is_sexed = ((kind == PRONOUN) & (gender > 0) & (gender <= FEMININE))[a] & (sex >= 4)
    is_same = sex // 4 == gender[a]
    out["given_name"] = is_sexed * ((1 + is_same) * 8 + sex % 4 * 2 + (number[a] > 1))
    alike = (words.prefix[a] == words.prefix[b]) * 2 + (words.suffix[a] == words.suffix[b])
    is_wording = (kind[a] <= NOMINAL) & (kind[b] <= NOMINAL)
    out["spelling"] = is_wording * (alike * 4 + kind[a] * 2 + kind[b])


def _position(
    table: np.ndarray, words: _Words, a: np.ndarray, b: np.ndarray, out: np.ndarray
) -> None:
    is_subject, use = table["function"] == codes.SUBJECT, words.use[a]
    is_pronoun, subjects = use != _NO_PRONOUN, is_subject[a] * 2 + is_subject[b]
    out["paragraphs"] = (words.paragraph[a] - words.paragraph[b]).clip(0, 3) * 2 + is_pronoun
    out["clauses"] = buckets(np.maximum(words.pause[a] - words.pause[b], 0)) * 4 + subjects
    earliness = (words.commas == 0) * 2 + words.follows_pause
    out["stops"] = ((words.stops[a] - words.stops[b]).clip(0, 3) * 4 + earliness[b]) * 4 + use
    between = (words.subjects[np.maximum(a - 1, b)] - words.subjects[b]).clip(0, 3)
    out["subjects_between"] = (between * 4 + subjects) * 2 + is_pronoun
    clause = np.where(is_subject, table["governor"], -2)[b]
    level = np.where(clause == words.inner_clause[a], 1, 2 * (clause == words.outer_clause[a]))
    out["clause_subject"] = level * 4 + use


def _agrees(table: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """By grammar alone: where nouns have gender, "he" may be a thing."""
    gender = np.where(table["gender"] == COMMON, 0, table["gender"])
    # The same possessive serves the masculine and the neuter.
    owns = table["pronoun_kind"][a] == POSSESSIVE
    is_shared = owns & (gender[b] == NEUTER) & (gender[a] != FEMININE)
    number, person = table["number"], table["person"]
    is_third = ((person == 0) | (person == codes.THIRD)) & (table["pronoun_kind"] < REFLEXIVE)
    agrees = (gender[a] == gender[b]) | (gender[a] * gender[b] == 0) | is_shared
    agrees &= (number[a] == number[b]) | (number[a] * number[b] == 0)
    return agrees & is_third[b] & (table["end"][b] <= table["start"][a])


def _closer(arcs: Arcs, flags: np.ndarray, most: int) -> np.ndarray:
    """For each arc, the flagged ones before it among its anaphor's."""
    before = flags.cumsum() - flags
    return np.minimum(before - before[arcs.dummies][arcs.owner], most)
