"""A chat as plain data. Format 1 had no checksum, so each field is checked as well."""

import json
from collections import deque
from collections.abc import Callable, Iterable
from copy import copy
from graphlib import TopologicalSorter
from typing import Any
from zlib import crc32

import numpy as np
from spacy.language import Language
from spacy.parts_of_speech import IDS
from spacy.vocab import Vocab

from spacy_latentcoref.errors import LatentCorefError, check_format
from spacy_latentcoref.languages.loader import code_of
from spacy_latentcoref.pipeline.conversation.history import History, Topic
from spacy_latentcoref.pipeline.conversation.linking import GENDERS
from spacy_latentcoref.pipeline.conversation.sentences import (
    ANAPHORS,
    LABELS,
    Context,
    Entity,
    Reference,
    Sentence,
)
from spacy_latentcoref.text.documents.prose import Literal
from spacy_latentcoref.util.textfile import SURROGATE

FORMAT = 2
_COUNTS = ("turns", "sentences", "entities")
_PLAIN = ("number", "turn", "speaker", "words", "spaces")


def chat_to_json(history: History, options: dict[str, Any], nlp: Language) -> dict[str, Any]:
    sentences, entities = _reachable(history)
    data = {
        "counts": {name: getattr(history, name) for name in _COUNTS},
        "window": [sentence.number for sentence in history.window],
        "topics": [vars(topic) | {"entity": topic.entity.id} for topic in history.topics],
        "introductions": {word: own.number for word, own in history.introductions.items()},
        "sentences": [_sentence_to_json(sentence, nlp.vocab) for sentence in sentences],
        "entities": [
            vars(entity)
            | {"sources": [sentence.number for sentence in entity.sources]}
            | {"members": [member.id for member in entity.members]}
            | {"pronouns": list(entity.pronouns)}
            for entity in entities
        ],
    }
    head = {"format": FORMAT, "language": nlp.lang, "options": options}
    return head | data | {"checksum": _checksum(data)}


def _checksum(data: dict[str, Any]) -> str:
    """The same after a database has sorted the keys, or written 1.0 as 1."""
    plain = json.loads(json.dumps(data), parse_int=float, parse_float=lambda n: round(float(n), 4))
    return f"crc32:{crc32(json.dumps(plain, sort_keys=True).encode()):08x}"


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
    return {name: copy(getattr(sentence, name)) for name in _PLAIN} | {
        "labels": [[vocab.strings[key] for key in row] for row in labels.tolist()],
        "numbers": numbers.astype(np.int64).tolist(),
        "literals": [list(literal) for literal in sentence.literals],
        "references": [vars(own) | {"entity": own.entity.id} for own in sentence.references],
    }


def chat_from_json(data: Any, nlp: Language) -> tuple[History, dict[str, Any]]:
    """The history and the options."""
    try:
        check_format("This saved chat", data["format"], FORMAT)
        if data["language"] != nlp.lang:
            raise LatentCorefError(
                f'This chat was saved for the language "{data["language"]}", and the pipeline '
                f'is for "{nlp.lang}". Restore it with a pipeline of its own language.'
            )
        topics = code_of(nlp.vocab.lang, "topics")
        genders = {own: own for own in GENDERS} | (topics.PRONOUNS if topics else {})
        shape = _shape(data, genders)
        history = {name: data[name] for name in shape}
        options = {"threshold": _or_none(_is_share), "brackets": bool, "markup": _or_none(_is_word)}
        _check(history, shape, "chat")
        if data["format"] != 1 or "checksum" in data:
            _check(data["checksum"], _checksum(history).__eq__, "the checksum")
            options["nominals"] = bool
        _check(data["options"], options, "chat.options")
        return _history(history, genders, nlp.vocab), data["options"]
    except LatentCorefError:
        raise
    except (LookupError, TypeError, ValueError, ArithmeticError) as error:
        raise LatentCorefError(
            f"This is not a saved chat, or it is damaged ({error!r:.200}). Give the dict that "
            "`to_json()` returned, unchanged, after `json.loads` if you stored it as text."
        ) from error


def _is_word(value: Any) -> bool:
    return isinstance(value, str) and value != "" and not SURROGATE.search(value)


def _is_share(value: Any) -> bool:
    return type(value) in (int, float) and 0 <= value <= 1


def _or_none(fits: Callable[[Any], bool]) -> Callable[[Any], bool]:
    return lambda value: value is None or fits(value)


def _shape(data: dict[str, Any], genders: Iterable[str]) -> dict[str, Any]:
    turn, sentence, entity = (range(data["counts"][n] + (n == "entities")) for n in _COUNTS)
    label = tuple(set(IDS) if name == "POS" else str for name in LABELS)
    reference = {"start": int, "end": int, "head": int, "entity": entity, "confidence": _is_share}
    return {
        "counts": dict.fromkeys(_COUNTS, range(2**53)),
        "window": [sentence],
        "topics": [{"entity": entity, "sentence": sentence, "turn": turn, "confidence": _is_share}],
        "introductions": dict.fromkeys(filter(_is_word, data["introductions"]), sentence),
        "sentences": [
            {"number": sentence, "turn": turn, "speaker": _is_word, "words": [_is_word]}
            | {"spaces": [bool], "labels": [label], "numbers": [(int, range(4))]}
            | {"literals": [(_is_word, _is_word)]}
            | {"references": [reference | {"type": {"name", "noun", "verb", *ANAPHORS}}]}
        ],
        "entities": [
            {"id": entity, "sources": [sentence], "is_named": bool, "pronouns": [set(genders)]}
            | {"members": [entity], "given_name": _or_none(_is_word)}
        ],
    }


def _check(value: Any, shape: Any, place: str) -> None:
    """A shape is a dict, list or tuple of shapes, a range or set of values, a type, or a test."""
    if isinstance(shape, dict):
        fits = isinstance(value, dict) and value.keys() == shape.keys()
        for key in shape if fits else ():
            _check(value[key], shape[key], f"{place}.{key}")
    elif isinstance(shape, list | tuple):
        fits = isinstance(value, list) and (isinstance(shape, list) or len(value) == len(shape))
        for i, item in enumerate(value if fits else ()):
            _check(item, shape[i % len(shape)], f"{place}[{i}]")
    elif isinstance(shape, range | set):
        fits = type(value) is (int if isinstance(shape, range) else str) and value in shape
    else:
        fits = type(value) is shape if isinstance(shape, type) else shape(value) is True
    if not fits:
        raise ValueError(f"{place} is {value!a:.60}")


def _history(data: dict[str, Any], genders: dict[str, str], vocab: Vocab) -> History:
    entities = {own["id"]: Entity(**own) for own in data["entities"]}
    sentences = {own["number"]: _sentence(own, entities, vocab) for own in data["sentences"]}
    TopologicalSorter({own["id"]: own["members"] for own in data["entities"]}).prepare()
    count, window = data["counts"]["sentences"], data["window"]
    if len(entities) + len(sentences) < len(data["entities"]) + len(data["sentences"]):
        raise ValueError("two sentences or entities have one number")
    if window != list(range(count - len(window), count)) or (count and not window):
        raise ValueError("the window is not the last sentences")
    for own in data["entities"]:
        entity = entities[own["id"]]
        entity.sources = [sentences[number] for number in own["sources"]]
        entity.members = [entities[number] for number in own["members"]]
        entity.pronouns = [genders[name] for name in own["pronouns"]]
    return History(
        **data["counts"],
        window=deque(sentences[number] for number in window),
        topics=[Topic(**own | {"entity": entities[own["entity"]]}) for own in data["topics"]],
        introductions={word: sentences[number] for word, number in data["introductions"].items()},
    )


def _sentence(data: dict[str, Any], entities: dict[int, Entity], vocab: Vocab) -> Sentence:
    size, heads = len(data["words"]), [i + own[0] for i, own in enumerate(data["numbers"])]
    # spaCy follows heads without checking them.
    TopologicalSorter({i: [head] for i, head in enumerate(heads) if head != i}).prepare()
    if not (
        size == len(heads) == len(data["spaces"])
        and 0 <= min(heads) <= max(heads) < size
        and all(0 <= own["start"] <= own["head"] < own["end"] <= size for own in data["references"])
    ):
        raise ValueError(f"sentence {data['number']} points outside itself")
    labels = np.array([list(map(vocab.strings.add, row)) for row in data["labels"]], np.uint64)
    sentence = Sentence(
        **{name: copy(data[name]) for name in _PLAIN},
        layers=np.hstack([labels, np.array(data["numbers"], np.int64).astype(np.uint64)]),
        literals=[Literal(*own) for own in data["literals"]],
        references=[
            Reference(**own | {"entity": entities[own["entity"]]}) for own in data["references"]
        ],
    )
    Context(vocab, [sentence]).doc.ents  # noqa: B018  (spaCy refuses what it cannot read)
    return sentence
