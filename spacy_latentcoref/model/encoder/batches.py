"""Encoding Docs together, without holding the encodings of a whole batch of long ones."""

from collections.abc import Callable, Sequence

from spacy.tokens import Doc

from spacy_latentcoref.model.encoder.encoding import Encoding

GROUP_TOKENS = 16_000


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
            group, size = [doc], len(doc)
            for following in self.docs[self.place.get(id(doc), len(self.docs)) + 1 :]:
                size += len(following)
                if size > GROUP_TOKENS:
                    break
                group.append(following)
            self.ready = dict(zip(map(id, group), self.encode(group), strict=True))
        return self.ready[id(doc)]
