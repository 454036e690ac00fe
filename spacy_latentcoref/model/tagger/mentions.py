"""From what the tagger says to the table of mentions. Its tags stand in for a spaCy pipeline's, so
a Doc gets the same result with a parse as without one."""

import numpy as np
from spacy.parts_of_speech import ADP, DET, NOUN, PRON, PROPN, SPACE
from spacy.tokens import Doc
from thinc.api import Model

from spacy_latentcoref.languages import profile as values
from spacy_latentcoref.languages.lexicon import Lexicon
from spacy_latentcoref.mentions import codes, properties
from spacy_latentcoref.mentions.candidates import Candidates
from spacy_latentcoref.mentions.hints import Hints
from spacy_latentcoref.mentions.hosted import as_pronouns
from spacy_latentcoref.mentions.stored import supplied_ranges
from spacy_latentcoref.mentions.table import Mentions, describe
from spacy_latentcoref.model.tagger import network, tags
from spacy_latentcoref.model.tagger.edges import STOPS
from spacy_latentcoref.model.tagger.reading import FOUND, Tagged, read
from spacy_latentcoref.syntax.tokens import ENTITY_BEGIN, ENTITY_INSIDE, Tokens
from spacy_latentcoref.util.symbols import symbols

_POS_OF_VALUE = np.array([0, PROPN, NOUN, PRON])


def tagged_mentions(
    encoder: Model, tagger: Model, doc: Doc, lexicon: Lexicon, hints: Hints
) -> Mentions:
    tokens, supplied = Tokens.from_doc(doc), supplied_ranges(doc)
    if supplied is None:  # An alias is a name, whatever the tagger says.
        aliases = hints.alias_ranges(tokens)
        known = np.array([(a, b - 1, tags.PHRASE, tags.NAME) for a, b in aliases], FOUND)
    else:
        known = phrases_over(supplied)
    tagged = read(encoder, tagger, doc, tokens, known)
    if supplied is not None:
        tagged = tagged._replace(found=tagged.found[np.isin(_keys(tagged.found), _keys(known))])
    mentions = described(doc, tokens, tagged, lexicon, hints)
    mentions.is_supplied = supplied is not None
    return mentions


def phrases_over(ranges: np.ndarray) -> np.ndarray:
    """Of FOUND. A phrase that ends where a shorter one does takes the slot of a coordination."""
    found = np.zeros(len(ranges), FOUND)
    found["start"], found["head"] = ranges[:, 0], ranges[:, 1] - 1
    found = found[np.lexsort((-found["start"], found["head"]))]
    found["slot"][1:] = found["head"][1:] == found["head"][:-1]
    return found


def _keys(found: np.ndarray) -> np.ndarray:
    """Equal for mentions that a Doc could not tell apart."""
    return (found["start"] << 32 | found["head"]) << 2 | np.maximum(found["slot"] - 1, 0)


def described(doc: Doc, tokens: Tokens, tagged: Tagged, lexicon: Lexicon, hints: Hints) -> Mentions:
    """`likeliest` covers the whole Doc."""
    found = tagged.found[np.unique(_keys(tagged.found), return_index=True)[1]]
    found = found[np.lexsort((found["slot"], -found["head"], found["start"]))]
    tokens = _retagged(tokens, tagged.likeliest, found)
    start, head, slot = (np.ascontiguousarray(found[key]) for key in ("start", "head", "slot"))
    spans = Candidates(start, head + 1, head, np.full(len(head), -1), slot)
    # The general profile, so that a language's word lists can change without changing a score.
    margins, profile = np.zeros(len(spans), np.float32), values.get_profile("xx")
    mentions = describe(doc, tokens, spans, margins, profile, lexicon, hints)
    _fill_slots(mentions.table, slot)
    mentions.once("tagged", lambda own: tagged.encoding)
    return mentions


def _retagged(tokens: Tokens, likeliest: np.ndarray, found: np.ndarray) -> Tokens:
    pos = np.where(tokens.is_space, SPACE, tags.PARTS_OF_SPEECH[likeliest[:, tags.POS]])
    entity_type, entity_iob = np.zeros((2, len(tokens)), np.int64)
    phrases, labels = found[found["slot"] == tags.PHRASE], symbols(tags.ENTITIES)
    pos[phrases["head"]] = _POS_OF_VALUE[phrases["value"]]
    for start, head, _, _ in phrases[phrases["value"] == tags.NAME].tolist():
        # A title is part of the name, since it may be all that tells two people apart.
        first = next(i for i in range(start, head + 1) if pos[i] not in (DET, ADP))
        entity_type[first : head + 1] = labels[likeliest[head, tags.ENTITY] or -1]
        entity_iob[first : head + 1], entity_iob[first] = ENTITY_INSIDE, ENTITY_BEGIN
    rows, which = np.unique(likeliest[:, tags.FIRST_FEATURE :], axis=0, return_inverse=True)
    features = ([own[k] for own, k in zip(tags.MORPHOLOGY, row, strict=True)] for row in rows)
    texts = ["|".join(filter(None, own)) for own in features]
    morph = np.array(list(map(tokens.strings.add, texts)), np.uint64).view(np.int64)[which.ravel()]
    unknown = np.zeros(len(tokens), np.int64)
    return tokens.with_columns(
        **dict.fromkeys(("lemma", "tag", "dep", "role"), unknown),
        **{"pos": pos, "morph": morph, "head": np.arange(len(tokens))},
        **{"entity_type": entity_type, "entity_iob": entity_iob, "sentence": _sentences(tokens)},
    )


def _sentences(tokens: Tokens) -> np.ndarray:
    """One starts at the first word after a stop or a blank line."""
    stops = ((STOPS(tokens.orth) > 0) | network.breaks_in(tokens)).cumsum()
    words = np.flatnonzero((tokens.is_punct | tokens.is_space) == 0)
    starts = np.zeros(len(tokens), np.int64)
    starts[words[1:]] = np.diff(stops[words]) > 0
    return starts.cumsum()


def _fill_slots(table: np.ndarray, slot: np.ndarray) -> None:
    """`describe` took each mention for the phrase that ends in its token."""
    joined = slot == tags.COORDINATION
    for name in ("gender", "gender_strength", "alias", "hinted_gender", "referent", "title"):
        table[name][joined] = 0
    table["slot"] = slot
    table["coordinated"][joined], table["number"][joined] = 1, values.PLURAL
    table["type"][joined], table["form"][joined] = properties.NOMINAL, codes.NOUN_FORM
    as_pronouns(table)
