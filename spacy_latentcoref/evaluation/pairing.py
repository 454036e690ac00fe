"""Pairing a key with a response, and checking that they are about the same text."""

import re
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from spacy_latentcoref.corpora.alignment import Alignment, align
from spacy_latentcoref.corpora.chains import whole_plurals
from spacy_latentcoref.corpora.document import Document, Range
from spacy_latentcoref.corpora.hosted import Attached, phrases
from spacy_latentcoref.corpora.links import get_links, set_links
from spacy_latentcoref.errors import InputError, warn
from spacy_latentcoref.evaluation.metrics import scored_clusters


def in_key_order(
    keys: Sequence[Document], responses: Sequence[Document], key_path: Path, path: Path
) -> list[Document]:
    """The response to each key. `path` is the file of the responses."""
    if not _pair_by_order(keys, responses, key_path, path):
        responses = _by_name(keys, responses, path)
    moved = list(responses)
    others = []
    for i, (key, response) in enumerate(zip(keys, responses, strict=True)):
        # Raw text has tokens of whitespace, which the formats with a token to a line cannot hold.
        if key.words != response.words and _visible(key) == _visible(response):
            moved[i] = align(response, key.words)
        elif key.words != response.words and _letters(key) == _letters(response):
            others.append(i)
    widened = on_key_tokens([keys[i] for i in others], (responses[i] for i in others))
    for i, response in zip(others, widened, strict=True):
        moved[i] = response
    _check_tokens(keys, moved, path)
    return moved


def on_key_tokens(keys: Sequence[Document], found: Iterable[Document]) -> list[Document]:
    """Each key with the clusters and links that were found in its text in place of its own.

    A mention that starts or ends inside one of the key's tokens takes in that token.
    """
    responses, widened = [], 0
    for key, own in zip(keys, found, strict=True):
        alignment = Alignment(own.words, key.words)
        # Where the key splits a word, its attached pronoun has a token of its own.
        clitics: dict[Range, Range] = {
            Attached((b - 1, b)): (b - 1, b) for _, b, _ in key.multiwords
        }
        moved = {
            m: clitics.get(to, to) for c in own.clusters for m in c if (to := alignment.mention(m))
        }
        widened += sum(alignment.exact(*mention) is None for mention in phrases(moved))
        clusters = {tuple(sorted(c)): [moved[m] for m in c if m in moved] for c in own.clusters}
        response = replace(
            key,
            clusters=scored_clusters(clusters.values(), keep_singletons=True),
            mention_heads={},
            mention_types={},
            members=whole_plurals(own.members, clusters),
        )
        links = get_links(own).items()
        set_links(response, {moved[a]: moved[b] for a, b in links if a in moved and b in moved})
        responses.append(response)
    if widened:
        warn(
            f"{widened:,} predicted mention(s) start or end inside a token of the corpus, and "
            "were widened to it."
        )
    return responses


def _letters(document: Document) -> str:
    return "".join("".join(document.words).split())


def _visible(document: Document) -> list[str]:
    return [word for word in document.words if word.strip()]


def _identity(document: Document) -> tuple[str, int]:
    # Only CoNLL has parts, and its writer has to give one.
    return document.name, document.part or 0


def check_same_names(missing: Iterable[str], extra: Iterable[str], path: Path) -> None:
    faults = [
        f"{what} {len(names)} document(s) {whose}: {', '.join(names[:3])}{', …' * (len(names) > 3)}"
        for names, what, whose in (
            (list(missing), "lacks", "of the key"),
            (list(extra), "has", "that the key lacks"),
        )
        if names
    ]
    if faults:
        raise InputError(
            f"The response {'; and it '.join(faults)}. Give both the same documents, under the "
            "same names.",
            path,
        )


def _pair_by_order(
    keys: Sequence[Document], responses: Sequence[Document], key_path: Path, path: Path
) -> bool:
    """Documents that have no name get their file's, which says nothing of which is which."""

    def unnamed(documents: Sequence[Document], file: Path) -> bool:
        pattern = re.compile(rf"{re.escape(file.stem)}(-[0-9]+)?")
        return all(pattern.fullmatch(document.name) for document in documents)

    if not (unnamed(keys, key_path) or unnamed(responses, path)):
        return False
    return list(map(_letters, keys)) == list(map(_letters, responses))


def _by_name(keys: Sequence[Document], responses: Sequence[Document], path: Path) -> list[Document]:
    waiting: dict[tuple[str, int], deque[Document]] = {}
    for response in responses:
        waiting.setdefault(_identity(response), deque()).append(response)
    ordered, missing = [], []
    for key in keys:
        if namesakes := waiting.get(_identity(key)):
            ordered.append(namesakes.popleft())
        else:
            missing.append(key.label)
    check_same_names(missing, (left.label for group in waiting.values() for left in group), path)
    return ordered


def _check_tokens(keys: Sequence[Document], responses: Sequence[Document], path: Path) -> None:
    differences = []
    for key, response in zip(keys, responses, strict=True):
        places = [
            f"token {i + 1} of {key.label} is {theirs!r}, and {ours!r} in the key"
            for i, (ours, theirs) in enumerate(zip(key.words, response.words, strict=False))
            if ours != theirs
        ]
        if len(key.words) != len(response.words):
            raise InputError(
                f"{key.label} has {len(response.words)} tokens, and {len(key.words)} in the key"
                f"{f' (first difference: {places[0]})' if places else ''}. Write the response on "
                "the key's tokens, as `latentcoref evaluate --output` does.",
                path,
            )
        differences += places
    if differences:
        warn(
            f"{path}: {len(differences)} word(s) differ from the key's; {differences[0]}. "
            "Mentions are matched by position."
        )
