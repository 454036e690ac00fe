"""A chat's history as plain data."""

from typing import Any

import numpy as np
from spacy.vocab import Vocab

from spacy_latentcoref.pipeline.conversation.history import History, Topic
from spacy_latentcoref.pipeline.conversation.sentences import (
    LABELS,
    NUMBERS,
    Entity,
    Reference,
    Sentence,
)
from spacy_latentcoref.text.documents.prose import Literal

_COUNTS = ("turns", "sentences", "entities")
_PLAIN = ("number", "turn", "speaker", "words", "spaces")


def history_to_json(history: History, vocab: Vocab) -> dict[str, Any]:
    sentences, entities = _reachable(history)
    return {
        "counts": {name: getattr(history, name) for name in _COUNTS},
        "window": [sentence.number for sentence in history.window],
        "topics": [vars(topic) | {"entity": topic.entity.id} for topic in history.topics],
        "introductions": {word: own.number for word, own in history.introductions.items()},
        "sentences": [_sentence_to_json(sentence, vocab) for sentence in sentences],
        "entities": [
            vars(entity)
            | {"sources": [sentence.number for sentence in entity.sources]}
            | {"members": [member.id for member in entity.members]}
            | {"pronouns": list(entity.pronouns)}
            for entity in entities
        ],
    }


def _reachable(history: History) -> tuple[list[Sentence], list[Entity]]:
    waiting: list[Sentence | Entity] = [*history.window, *history.introductions.values()]
    waiting += [topic.entity for topic in history.topics]
    seen = set()
    while waiting:
        if (own := waiting.pop()) not in seen:
            seen.add(own)
            if isinstance(own, Sentence):
                waiting += [reference.entity for reference in own.references]
            else:
                waiting += [*own.sources, *own.members]
    return (
        sorted((own for own in seen if isinstance(own, Sentence)), key=lambda own: own.number),
        sorted((own for own in seen if isinstance(own, Entity)), key=lambda own: own.id),
    )


def _sentence_to_json(sentence: Sentence, vocab: Vocab) -> dict[str, Any]:
    labels, numbers = np.hsplit(sentence.layers, [len(LABELS)])
    return {
        "number": sentence.number,
        "turn": sentence.turn,
        "speaker": sentence.speaker,
        "words": list(sentence.words),
        "spaces": list(sentence.spaces),
        "labels": [[vocab.strings[key] for key in row] for row in labels.tolist()],
        "numbers": numbers.astype(np.int64).tolist(),
        "literals": [list(literal) for literal in sentence.literals],
        "references": [vars(own) | {"entity": own.entity.id} for own in sentence.references],
    }


def history_from_json(data: dict[str, Any], vocab: Vocab) -> History:
    """Raises KeyError, TypeError or ValueError if the data is damaged."""
    entities = {own["id"]: Entity(**own) for own in data["entities"]}
    sentences = {own["number"]: _sentence(own, entities, vocab) for own in data["sentences"]}
    for own in data["entities"]:
        entity = entities[own["id"]]
        entity.sources = [sentences[number] for number in own["sources"]]
        entity.members = [entities[number] for number in own["members"]]
    return History(
        **{name: int(data["counts"][name]) for name in _COUNTS},  # type: ignore[arg-type]
        window=[sentences[number] for number in data["window"]],
        topics=[Topic(**own | {"entity": entities[own["entity"]]}) for own in data["topics"]],
        introductions={word: sentences[number] for word, number in data["introductions"].items()},
    )


def _sentence(data: dict[str, Any], entities: dict[int, Entity], vocab: Vocab) -> Sentence:
    size = len(data["words"])
    labels = np.array([list(map(vocab.strings.add, row)) for row in data["labels"]], np.uint64)
    numbers = np.array(data["numbers"], np.int64).reshape(size, len(NUMBERS))
    references = [
        Reference(**own | {"entity": entities[own["entity"]]}) for own in data["references"]
    ]
    # spaCy follows heads without checking them.
    heads = np.arange(size) + numbers[:, NUMBERS.index("HEAD")]
    is_inside = all(0 <= own.start <= own.head < own.end <= size for own in references)
    if not (is_inside and len(data["spaces"]) == size and 0 <= heads.min() <= heads.max() < size):
        raise ValueError(f"sentence {data['number']} points outside itself")
    return Sentence(
        **{name: data[name] for name in _PLAIN},
        layers=np.hstack([labels.reshape(size, len(LABELS)), numbers.astype(np.uint64)]),
        literals=[Literal(*own) for own in data["literals"]],
        references=references,
    )
