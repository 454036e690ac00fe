"""A corpus's splits in memory, with their trees."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from spacy.tokens import Doc
from spacy.util import get_lang_class

from spacy_latentcoref import keys
from spacy_latentcoref.corpora.docbin import read_docs
from spacy_latentcoref.corpora.docs import clusters_of
from spacy_latentcoref.errors import InputError, LatentCorefError
from spacy_latentcoref.languages.profile import get_profile
from spacy_latentcoref.syntax.forest import Forest
from spacy_latentcoref.syntax.sources import source_from
from spacy_latentcoref.syntax.tokens import Tokens

_SOURCES = {"corpus": "CorpusTrees", "dependency": "DependencyTrees"}


class KeptTrees:
    """A tree source that runs once for each Doc."""

    def __init__(self, name: str) -> None:
        kind, _, model = name.partition(":")
        if name in _SOURCES:
            self.config: dict[str, Any] = {"@misc": f"latentcoref.{_SOURCES[name]}.v1"}
        elif kind == "benepar" and model:
            self.config = {"@misc": "latentcoref.BeneparTrees.v1", "model": model}
        else:
            raise LatentCorefError(
                f"There is no tree source {name!r}. Choose auto, corpus, dependency or "
                "benepar:MODEL."
            )
        self.name, self._source = name, source_from(self.config)
        self._kept: dict[Doc, tuple[Tokens, Forest]] = {}

    def __call__(self, doc: Doc) -> tuple[Tokens, Forest]:
        if doc not in self._kept:
            self._kept[doc] = self._source(doc)
        tokens, forest = self._kept[doc]
        return tokens.with_columns(), forest  # a copy, so that what it computes is not kept here


@dataclass
class Corpus:
    lang: str
    trees: KeptTrees
    train: list[Doc]
    held_out: dict[str, list[Doc]]  # "dev", and "test" if given
    seed: int = 0

    @classmethod
    def read(
        cls, train: Path, dev: Path, test: Path | None, lang: str, trees: str, seed: int
    ) -> "Corpus":
        try:
            vocab = get_lang_class(lang)(create_tokenizer=lambda nlp: None).vocab
        except ImportError as error:
            message = f"spaCy has no language {lang!r}. Give --lang a code such as en or de."
            raise LatentCorefError(message) from error
        splits = {}
        for name, path in {"train": train, "dev": dev, "test": test}.items():
            if path is not None:
                splits[name] = [doc for doc in read_docs(path, vocab) if len(doc)]
                if not any(map(clusters_of, splits[name])):
                    message = "It has no gold clusters. Give a corpus from `latentcoref parse`."
                    raise InputError(message, path)
        if trees == "auto":
            trees = "corpus" if has_trees(splits["train"]) else "dependency"
        return cls(lang, KeptTrees(trees), splits.pop("train"), splits, seed)

    def only(self, split: str) -> "Corpus":
        return replace(self, held_out={split: self.held_out[split]})

    def labels(self, candidates: str) -> Sequence[str] | None:
        """A detector's `labels` for "phrases", the paper's NP nodes, or for "all" candidates."""
        return get_profile(self.lang).candidate_labels if candidates == "phrases" else None

    def description(self) -> dict[str, Any]:
        splits = {"train": self.train, **self.held_out}
        sizes = {
            name: {"documents": len(docs), "tokens": sum(map(len, docs))}
            for name, docs in splits.items()
        }
        return {"language": self.lang, "trees": self.trees.name, "seed": self.seed, "splits": sizes}


def has_trees(docs: list[Doc]) -> bool:
    return any(len(doc.spans.get(keys.CONSTITUENTS, ())) for doc in docs)
