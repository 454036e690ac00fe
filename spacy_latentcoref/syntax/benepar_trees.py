"""Trees from the Berkeley Neural Parser, which is the extra `[benepar]`.

benepar's own pipe overwrites tags, stores an object that cannot be serialised, and fails a whole
Doc for one odd sentence. So this adapter calls `benepar.Parser` itself and leaves the Doc alone.
"""

import unicodedata
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from spacy.tokens import Doc

from spacy_latentcoref.errors import LatentCorefError, how_to_install, warn
from spacy_latentcoref.languages.context import Context
from spacy_latentcoref.syntax.forest import Forest
from spacy_latentcoref.syntax.projection import project
from spacy_latentcoref.syntax.tokens import Tokens
from spacy_latentcoref.syntax.treebank import Phrase, build_forest
from spacy_latentcoref.util.symbols import symbol

# Where benepar's own pipe leaves its parse, in `Doc.user_data`.
_PIPE_OUTPUT: Any = ("._.", "_constituent_data", None, None)
# The published models take no more, and a chart's memory is quadratic in it.
_MAX_WORDS = 510
_ROOT = symbol("ROOT")


class BeneparTrees:
    def __init__(self, model: str, batch_size: int = 16) -> None:
        """`model` is a downloaded model's name or a path. It loads on first use."""
        if batch_size < 1:
            raise LatentCorefError(f"benepar's batch_size must be at least 1, not {batch_size}.")
        self.model, self.batch_size = model, batch_size

    @property
    def config(self) -> dict[str, Any]:
        name = "latentcoref.BeneparTrees.v1"
        return {"@misc": name, "model": self.model, "batch_size": self.batch_size}

    def __call__(self, doc: Doc) -> tuple[Tokens, Forest]:
        tokens = Tokens.from_doc(doc)
        bounds = list(pairwise([*Context(doc).sentence_starts, len(doc)]))
        earlier = doc.user_data.get(_PIPE_OUTPUT)
        if len(getattr(earlier, "loc_to_constituent", ())) == len(doc) > 0:
            return build_forest(doc, tokens, _phrases_of_pipe(earlier, bounds))

        texts = [_visible(token.text) for token in doc]
        sentences = [[i for i in range(*own) if texts[i]] for own in bounds]
        sentences = sorted(filter(None, sentences), key=len)  # less padding in a batch
        phrases: list[Phrase] = []
        tags = np.zeros(len(doc), dtype=np.int64)
        failed = []
        for low in range(0, len(sentences), self.batch_size):
            batch = sentences[low : low + self.batch_size]
            for words, tree in zip(batch, self._parse(doc, texts, batch), strict=True):
                if isinstance(tree, Exception):
                    failed.append((words[0], words[-1] + 1, tree))
                else:
                    phrases += _read_tree(tree, words, doc, tags)
        if failed:
            phrases += _fall_back(sorted(failed, key=lambda failure: failure[0]), tokens)
        return build_forest(doc, tokens, phrases, tags)

    def _parse(self, doc: Doc, texts: list[str], batch: list[list[int]]) -> list[Any]:
        """For each sentence an `nltk.Tree`, or the exception that it caused."""
        parser = _load(self.model, _modified(self.model))
        try:
            inputs = [_input(doc, texts, words) for words in batch]
            with warnings.catch_warnings():
                # torch_struct's, on every chart.
                warnings.filterwarnings("ignore", message=".*arg_constraints")
                return list(parser.parse_sents(inputs))
        except Exception as error:  # benepar reports odd input by assertions and StopIteration
            if len(batch) == 1:
                return [error]
        return [self._parse(doc, texts, [words])[0] for words in batch]


@contextmanager
def transformers_5_support() -> Iterator[None]:
    """While benepar loads a model, give tokenizers a method that transformers 5 removed."""
    from transformers import PreTrainedTokenizerBase, PreTrainedTokenizerFast

    def with_special_tokens(tokenizer: Any, ids: list[int]) -> list[int]:
        sample = tokenizer("a", return_special_tokens_mask=True)
        ordinary = [i for i, special in enumerate(sample["special_tokens_mask"]) if not special]
        return [*sample["input_ids"][: ordinary[0]], *ids, *sample["input_ids"][ordinary[-1] + 1 :]]

    name = "build_inputs_with_special_tokens"
    if hasattr(PreTrainedTokenizerFast, name):
        yield
        return
    setattr(PreTrainedTokenizerBase, name, with_special_tokens)
    try:
        yield
    finally:
        delattr(PreTrainedTokenizerBase, name)


@contextmanager
def _without_stale_buffers() -> Iterator[None]:
    """Old transformers saved constants, such as `embeddings.position_ids`, among the weights. Those
    that a model now makes for itself are passed over; any other misfit is still an error."""
    from benepar.parse_chart import ChartParser

    load = ChartParser.load_state_dict

    def load_weights(parser: Any, saved: dict[str, Any]) -> Any:
        constants = dict(parser.named_buffers()).keys() - parser.state_dict().keys()
        return load(parser, {key: value for key, value in saved.items() if key not in constants})

    ChartParser.load_state_dict = load_weights
    try:
        yield
    finally:
        del ChartParser.load_state_dict


def _modified(model: str) -> float:
    return Path(model).stat().st_mtime if Path(model).exists() else 0.0


@lru_cache(maxsize=2)
def _load(model: str, modified: float) -> Any:
    """Cached, so that a detector and a resolver share one copy."""
    try:
        import benepar
    except ImportError as error:
        raise LatentCorefError(
            f"benepar trees need an extra ({error}). {how_to_install('benepar')}"
        ) from error
    try:
        with transformers_5_support(), _without_stale_buffers():
            return benepar.Parser(model)
    except Exception as error:  # nltk, torch and transformers each raise their own
        if type(error) is LookupError:
            message = (
                f"The benepar model {model!r} is neither downloaded nor a path. Check the path, or "
                f"download it with `benepar.download({model!r})`."
            )
        else:
            message = (
                f"Cannot load {model!r} as a benepar model ({type(error).__name__}: {error}). "
                "Give a folder or checkpoint that benepar wrote, or download the model again."
            )
        raise LatentCorefError(message) from error


def _visible(text: str) -> str:
    """Without the characters that subword tokenizers drop, which breaks benepar's alignment."""
    kept = (c for c in text if c != "\ufffd" and unicodedata.category(c)[0] not in "CZ")
    return "".join(kept)


def _input(doc: Doc, texts: list[str], words: list[int]) -> Any:
    from benepar import InputSentence
    from benepar.integrations.spacy_plugin import SentenceWrapper

    if len(words) > _MAX_WORDS:
        raise ValueError(f"it has {len(words)} words, and the limit is {_MAX_WORDS}")
    plain = SentenceWrapper.TEXT_NORMALIZATION_MAPPING
    spaces = [bool(doc[word].whitespace_) or after > word + 1 for word, after in pairwise(words)]
    return InputSentence(
        words=[plain.get(texts[word], texts[word]) for word in words],
        space_after=[*spaces, False],
        # These become the leaves, so no word is escaped or has to be found again.
        escaped_words=[str(word) for word in words],
    )


def _read_tree(tree: Any, words: list[int], doc: Doc, tags: np.ndarray) -> list[Phrase]:
    """The tree's phrases, parents first. Its tags go to `tags`."""
    phrases: list[Phrase] = []
    stack, done = [tree], 0
    while stack:
        node = stack.pop()
        if isinstance(node, int):  # the phrase at this place ends here
            phrases[node] = (phrases[node][0], words[done - 1] + 1, phrases[node][2])
        elif isinstance(node[0], str):
            doc.vocab.strings.add(node.label())
            tags[words[done]] = 0 if node.label() == "UNK" else symbol(node.label())
            done += 1
        else:
            stack += [len(phrases), *reversed(node)]
            phrases.append((words[done], 0, symbol(node.label())))
    return phrases


def _phrases_of_pipe(data: Any, sentences: list[tuple[int, int]]) -> list[Phrase]:
    phrases = [(start, end, _ROOT) for start, end in sentences]
    for start, end, label in zip(data.starts, data.ends, data.labels, strict=True):
        phrases += [(start, end, symbol(name)) for name in data.label_vocab[label]]
    return phrases


def _fall_back(failed: list[tuple[int, int, Exception]], tokens: Tokens) -> list[Phrase]:
    """The projection's phrases for the failed sentences; with no parse, a flat tree for each."""
    start, end, cause = failed[0]
    is_parsed = tokens.dep.any()
    instead = "projected from the dependency parse" if is_parsed else "flat, for want of a parser"
    warn(
        f"benepar could not parse {len(failed)} sentence(s), the first at tokens {start}:{end} "
        f"({type(cause).__name__}: {cause}). Their trees are {instead}."
    )
    if not is_parsed:
        return [(start, end, _ROOT) for start, end, _ in failed]
    forest = project(tokens)
    nodes = np.arange(len(forest) - 1, len(tokens) - 1, -1)  # the projection makes parents last
    sentences = tokens.sentence[[start for start, _, _ in failed]]
    first, last = tokens.sentence[forest.start[nodes]], tokens.sentence[forest.end[nodes] - 1]
    nodes = nodes[np.isin(first, sentences) & (first == last)]
    columns = (forest.start, forest.end, forest.label)
    return list(zip(*(column[nodes].tolist() for column in columns), strict=True))
