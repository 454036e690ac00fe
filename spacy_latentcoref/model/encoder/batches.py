"""Encoding Docs together, without holding the encodings of a whole batch of long ones."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from spacy.tokens import Doc

from spacy_latentcoref.model.encoder.encoding import Encoding

GROUP_TOKENS = 16_000


def in_groups(docs: Iterable[Doc], most: int) -> Iterator[list[Doc]]:
    """Of `most` Docs and GROUP_TOKENS at most. A longer Doc is a group by itself."""
    group: list[Doc] = []
    size = 0
    for doc in docs:
        if group and size + len(doc) > GROUP_TOKENS:
            yield group
            group, size = [], 0
        group.append(doc)
        size += len(doc)
        if len(group) >= most:
            yield group
            group, size = [], 0
    if group:
        yield group


class Batch:
    """When a Doc's turn comes, it is encoded along with the next few."""

    def __init__(
        self, docs: Sequence[Doc], encode: Callable[[Sequence[Doc]], list[Encoding]]
    ) -> None:
        self.docs, self.encode = docs, encode
        self.place = {id(doc): place for place, doc in enumerate(docs)}
        self.ready: dict[int, Encoding] = {}

    def __getitem__(self, doc: Doc) -> Encoding:
        if id(doc) not in self.ready:
            self.ready = {}
            following = self.docs[self.place.get(id(doc), len(self.docs)) + 1 :]
            group = next(in_groups([doc, *following], len(following) + 1))
            self.ready = dict(zip(map(id, group), self.encode(group), strict=True))
        return self.ready[id(doc)]
