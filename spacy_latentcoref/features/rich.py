"""The default variant's features. A network conjoins them, so few are conjoined here."""

from collections.abc import Mapping
from typing import Any

from spacy_latentcoref.features import rich_arcs, rich_mentions
from spacy_latentcoref.features.base import Features, FeatureSet
from spacy_latentcoref.mentions.table import Mentions
from spacy_latentcoref.structures.arcs import Arcs
from spacy_latentcoref.util.hashing import hash_columns


class RichFeatures(FeatureSet):
    def __init__(self, lexical: bool, bits: int) -> None:
        self.lexical, self.bits, self.mention_rows = lexical, bits, 1 << bits
        self.used = {
            "arcs": rich_arcs.CATALOGUE.current(),
            "mentions": rich_mentions.CATALOGUE.current(None if lexical else rich_mentions.NEUTRAL),
            "vectors": rich_mentions.VECTORS.current(None if lexical else ()),
        }
        self._measure()

    def use(self, record: Mapping[str, Any]) -> None:
        super().use(record)
        self._measure()

    def _measure(self) -> None:
        self.arc_rows, self.mention_dimensions = self.used["arcs"].rows, self.used["vectors"].rows

    def for_mentions(self, mentions: Mentions) -> Features:
        columns = self.used["mentions"].columns
        # Unnamed, a book's table of all values is freed before the hashing.
        ids = hash_columns(
            rich_mentions.feature_values(mentions, self.lexical).take(columns, axis=1), self.bits
        )
        if self.mention_dimensions:
            return rich_mentions.with_word_vectors(ids, mentions, self.used["vectors"])
        return Features.of_ids(ids)

    def for_arcs(self, mentions: Mentions, arcs: Arcs) -> Features:
        return Features.of_ids(rich_arcs.rows_of(mentions, arcs, self.used["arcs"]))
