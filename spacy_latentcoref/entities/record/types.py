"""An entity's type, by a linear model over the clues in all of its mentions.

A language may have trained weights, `weights/LANG/types.npz`. Any other gets a few set by hand.
"""

from collections.abc import Iterator
from functools import cache, lru_cache

import numpy as np
from spacy.tokens import Token

from spacy_latentcoref.entities.record.clusters import Cluster, Mention
from spacy_latentcoref.languages import lexicon, roles
from spacy_latentcoref.languages.context import role
from spacy_latentcoref.languages.names import name_words, parse_name
from spacy_latentcoref.languages.profile import NUMBER, get_profile
from spacy_latentcoref.languages.profile import PERSON as GRAMMATICAL_PERSON
from spacy_latentcoref.util.storage import Bundle
from spacy_latentcoref.util.symbols import symbols
from spacy_latentcoref.weights.finder import PACKAGED, dictionary

# None is for times and amounts, and for what nothing is known of.
TYPES = (None, "person", "organisation", "place", "event", "thing")
# The labels of spaCy's entity recognisers, and the mention types of corpora.
_LABELS = (
    "date time money percent quantity",
    "person per",
    "org organization organisation gpe_org",
    "gpe gpe_loc loc location fac facility place",
    "event evt",
    "product prod work_of_art law language veh vehicle object substance plant animal abstract",
)
TYPE_OF_LABEL = {
    label: kind for kind, own in zip(TYPES, _LABELS, strict=True) for label in own.split()
}
# The templates that need a tagger and a parser, and the one that needs an entity recogniser.
PARSED, RECOGNISED = ("governor", "described"), ("entity",)
# Their values are words, of which the lexicon says more.
_LOOKED_UP = ("head", "modifier", "described", "governor")
# Training holds a weight back less where its feature is larger.
_TRUST = {"entity": 2.0, "pronoun": 2.0, "name": 3.0, "kind": 2.0, "vector": 3.0}
_MOST_MENTIONS, _MOST_MODIFIERS = 12, 3

# A template, the mention's type and a value: ("head", "noun", "firm").
Clue = tuple[str, str, str]


def evidence(cluster: Cluster) -> list[tuple[list[Clue], float]]:
    """The clues of its names and nouns, and those of its pronouns, each with their weight."""
    said = [mention for mention in cluster if not mention.is_pronoun]
    said = said[:: -(-len(said) // _MOST_MENTIONS) or 1]
    pronouns = [("pronoun", "", m.head.lower_) for m in cluster if m.type == "pronoun"]
    clues = [clue for mention in said for clue in _clues(mention)]
    # One pronoun may be a wrong link. Many are not.
    return [(clues, 1 / max(len(said), 1)), (pronouns, 1 / (len(pronouns) + 1))]


def _clues(mention: Mention) -> Iterator[Clue]:
    head, span, kind = mention.head, mention.span, mention.type
    yield "head", kind, head.lower_
    if span.start < head.i:
        yield "first", kind, span[0].lower_
    if head.ent_iob:
        yield "entity", kind, head.ent_type_.lower()
    if span.end < len(span.doc) and span.doc[span.end].text == ":":
        yield "label", kind, ""  # of a speaker, or a heading
    if kind == "noun" and head.is_lower:
        return
    name = mention.capitalised_words()
    yield "shape", kind, f"{head.shape_} {min(len(name), 3)}"
    if head.ent_iob:
        yield "entity", f"{head.shape_[:2]} {head.ent_iob_}", head.ent_type_.lower()
    if len(name) > 1 or not head.is_ascii:
        yield "name", kind, " ".join(token.text for token in name)
    for token in [token for token in name if token != head][:_MOST_MODIFIERS]:
        yield "modifier", kind, token.lower_
    if head.dep:
        yield "governor", head.dep_, head.head.lemma_.lower()
        for token in _descriptions(head):
            yield "described", "", token.lower_


def _descriptions(head: Token) -> list[Token]:
    """The nouns that say what it is: "Acme, a firm", "the firm Acme" and "Acme is a firm"."""
    own = role(head)
    found = [token for token in head.rights if role(token) == roles.APPOSITION]
    if own == roles.APPOSITION:
        found.append(head.head)
    elif own == roles.SUBJECT:
        found += [token for token in head.head.rights if role(token) == roles.PREDICATE]
    return [token for token in found if token.pos_ == "NOUN"]


def features(clue: Clue, lang: str) -> dict[str, float]:
    """What the model reads of one clue."""
    template, kind, value = clue
    if template == "name":
        name = parse_name(value, lang)
        facts: dict[str, object] = {"title": name.title and name.title.kind}
        facts["legal form"] = bool(name.legal_form)
        facts |= {
            "suffix": bool(name.suffix),
            "initial": any(len(word) == 1 for word in name.given),
        }
        return {f"{fact}={own}": _TRUST["name"] for fact, own in facts.items() if own}
    size = _TRUST.get(template, 1.0)
    found = {f"{template} {kind}={value}": size, f"{template}={value}": size}
    if template == "pronoun":
        profile = get_profile(lang)
        own = profile.pronoun_features[profile.pronoun_row(symbols([value]))[0]]
        found[f"person {own[GRAMMATICAL_PERSON]} number {own[NUMBER]}"] = size
    elif template in _LOOKED_UP:
        words, known = dictionary(lang), name_words(lang)
        row, title = words.rows(symbols([value]))[0], known.title(value)
        facts = {
            "class": words.semantic_class[row],
            "supersense": words.supersense[row],
            "kind": known.kinds.get(value),
            "personhood": words.personhood[row],
            "title": title and title.kind,
            **{
                f"gender {use}": (words.gender[row, use], words.gender_strength[row, use])
                for use in range(3)
            },
        }
        found |= {f"{template} {kind} {fact}={own}": 1.0 for fact, own in facts.items()}
        found[f"{template} kind={known.kinds.get(value)}"] = _TRUST["kind"]
        vector = words.vectors[words.vector_row[row]] / lexicon.VECTOR_LENGTH * _TRUST["vector"]
        found |= {
            f"{template} {kind} vector {i}": own for i, own in enumerate(vector.tolist()) if own
        }
    return found


def guess_type(
    weighted: list[tuple[list[Clue], float]], lang: str, may_be_person: bool = True
) -> str | None:
    scores = [1e-6, 0.0 if may_be_person else -np.inf] + [0.0] * (len(TYPES) - 2)
    for clues, weight in weighted:
        for i, own in enumerate(zip(*(_scores(clue, lang) for clue in clues), strict=True)):
            scores[i] += weight * sum(own)
    return TYPES[scores.index(max(scores))]


def forget_weights() -> None:
    """After training has replaced them."""
    _model.cache_clear()
    _scores.cache_clear()


@lru_cache(1 << 15)
def _scores(clue: Clue, lang: str) -> tuple[float, ...]:
    rows, weights = _model(lang)
    known = [(rows[name], own) for name, own in features(clue, lang).items() if name in rows]
    found, values = zip(*known, strict=True) if known else ((), ())
    return tuple((np.array(values) @ weights[list(found)]).tolist())


@cache
def _model(lang: str) -> tuple[dict[str, int], np.ndarray]:
    """The features' rows, and a weight in each for each type."""
    path = PACKAGED / lang / "types.npz"
    trained = Bundle.read(path) if path.is_file() else None
    names = trained.meta["features"] if trained else []
    # Too rare in the corpora to be learnt in full, and nearly sure.
    votes = {"title=honorific": "person", "title=kin": "person", "legal form=True": "organisation"}
    if not trained:
        votes |= {f"entity={label}": kind for label, kind in TYPE_OF_LABEL.items() if kind}
        votes |= {
            f"{own} kind={kind}": kind for own in ("head", "modifier") for kind in TYPES if kind
        }
        votes |= dict.fromkeys(
            ["head name title=rank", "head noun title=rank", "head noun title=post"], "person"
        )
        votes |= dict.fromkeys(
            ["modifier name title=rank", f"head noun class={lexicon.PERSON}"], "person"
        )
        votes |= dict.fromkeys(["person 1 number 1", "person 2 number 1"], "person")
    rows = {name: row for row, name in enumerate(dict.fromkeys([*names, *votes]))}
    weights = np.zeros((len(rows), len(TYPES)))
    weights[: len(names)] = trained.arrays["weights"] if trained else 0
    for name, kind in votes.items():
        weights[rows[name], TYPES.index(kind)] += 1
    return rows, weights
