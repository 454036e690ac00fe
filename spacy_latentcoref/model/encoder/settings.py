"""Which encoder is used, and how. It is all stated, so that weights open without their encoder."""

from dataclasses import dataclass

from spacy_latentcoref.model.encoder.encoding import Selection

# The linear maps of a layer, by their names in transformers' BERT and its kin.
PROJECTIONS = {
    "query": "attention.self.query",
    "key": "attention.self.key",
    "value": "attention.self.value",
    "mix": "attention.output.dense",
    "expand": "intermediate.dense",
    "contract": "output.dense",
}
# The feed-forward part of a layer is this many times as wide as the rest.
EXPANSION = 4


@dataclass(frozen=True)
class Settings:
    name: str
    revision: str | None
    fingerprint: str
    width: int
    selection: Selection
    int8: bool
    # The layers whose linear maps have a learnt change, of this rank; 0 is the full rank.
    adapted: tuple[int, ...] = ()
    rank: int = 0
    window: int = 512  # the most subwords that are read at once
    overlap: int = 128  # how many of those come before the window's own

    def adapter_shapes(self) -> dict[str, tuple[int, int]]:
        """A change is `x @ down @ up`, or with the full rank `x @ change.T`."""
        shapes, width = {}, self.width
        for layer in self.adapted:
            # A top layer whose states are not used only attends.
            attends = layer == self.selection.depth > max(self.selection.layers)
            for role in ("query", "key") if attends else PROJECTIONS:
                inputs = width * EXPANSION if role == "contract" else width
                outputs = width * EXPANSION if role == "expand" else width
                if self.rank:
                    shapes[f"{layer}.{role}.down"] = inputs, self.rank
                    shapes[f"{layer}.{role}.up"] = self.rank, outputs
                else:
                    shapes[f"{layer}.{role}.change"] = outputs, inputs
        return shapes
