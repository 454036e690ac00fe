"""The tagger, by the name that a config selects. Every spaCy user imports this."""

from spacy.util import registry
from thinc.api import Model

from spacy_latentcoref.util.arguments import check_number, check_whole


@registry.architectures("latentcoref.Tagger.v1")
def tagger(width: int = 192, dropout: float = 0.1) -> Model:
    from spacy_latentcoref.model.tagger.network import build_tagger

    check_whole("Tagger", 1, 1 << 14, width=width)
    check_number("Tagger", dropout=dropout, below=1)
    return build_tagger(width, dropout)
