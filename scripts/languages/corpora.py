"""Each language's corpus: where it is, how it is split, and its parsed Docs."""

import random
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import get_lang_class
from spacy.vocab import Vocab

from scripts.languages import texts
from spacy_latentcoref.cli.corpus_options import read_inputs
from spacy_latentcoref.cli.messages import tell
from spacy_latentcoref.corpora.docbin import read_docs, write_docs
from spacy_latentcoref.corpora.document import Document
from spacy_latentcoref.corpora.parsing import parse_documents
from spacy_latentcoref.corpora.report import Report
from spacy_latentcoref.errors import InputError, LatentCorefError
from spacy_latentcoref.evaluation.metrics import scored_clusters
from spacy_latentcoref.pipeline.loading import load_spacy

SPLITS = Path(__file__).resolve().parents[2] / "assets" / "splits"
# Of each language in the language-neutral corpus, so that none outweighs the others.
_NEUTRAL_TOKENS = {"train": 72_000, "dev": 10_000}
# The experiments hold their corpus in memory, and train a dozen resolvers on it.
_TREE_TOKENS = 80_000
Text = TypeVar("Text", Doc, Document)


@dataclass(frozen=True)
class Corpus:
    name: str  # of its lists in assets/splits, if it has any
    path: str  # in assets
    pipeline: str
    splits: tuple[str, ...] = ("train", "dev", "test")


CORPORA = {
    "de": Corpus("gerdracor", "gerdracor/conll/part", "de_core_news_md"),
    "nl": Corpus("openboek", "openboek/coref", "nl_core_news_md"),
    "nb": Corpus("narc", "narc/data/v1.0/annotation_bokmaal", "nb_core_news_md"),
    "en": Corpus("", "gum", "en_core_web_sm", ("train", "dev")),
    "fr": Corpus(
        "", "democrat/democrat_dem1921/dem1921_sg.test.conll", "fr_core_news_md", ("test",)
    ),
    "es": Corpus(
        "",
        "ancora/data/es/CorefUD_Spanish-AnCora/es_ancora-corefud-dev.conllu",
        "es_core_news_md",
        ("test",),
    ),
}
SHIPPED = ("de", "nl", "nb")
WITH_TREES = ("de", "nl")


def check_language(lang: str, choices: Iterable[str]) -> None:
    if lang not in choices:
        raise LatentCorefError(f"The language is {lang!r}. Choose from {', '.join(choices)}.")


def parsed(root: Path, lang: str, split: str) -> Path:
    return root / lang / ("train/corpus.spacy" if split == "train" else f"{split}.spacy")


def vocab_of(lang: str) -> Vocab:
    return get_lang_class(lang)(create_tokenizer=lambda nlp: None).vocab


def load(root: Path, lang: str, split: str, vocab: Vocab | None = None) -> list[Doc]:
    path = parsed(root, lang, split)
    if not path.is_file():
        raise InputError(f"It is missing. Run `python -m scripts.languages prepare {lang}`.", path)
    return list(read_docs(path, vocab_of(lang) if vocab is None else vocab))


def prepare(lang: str, assets: Path, root: Path) -> None:
    check_language(lang, [*CORPORA, "xx"])
    if lang == "xx":
        return _prepare_neutral(assets, root)
    corpus = CORPORA[lang]

    @cache
    def parser() -> Language:
        return load_spacy(corpus.pipeline)

    for split in corpus.splits:
        if not (path := parsed(root, lang, split)).exists():
            report = Report()
            documents = _documents(lang, split, assets, parser(), report)
            write_docs(parse_documents(documents, parser(), "tokens", report), path)
            for line in (*report.lines(), f"Wrote {path}."):
                tell(line)
    if lang in SHIPPED:
        path = _texts_path(root, lang)
        write_docs(texts.training_docs(lang, parser()), path)
        tell(f"Wrote {path}.")


def sample(lang: str, assets: Path, parser: Language, tokens: int) -> Iterator[Doc]:
    """Some of the training documents, parsed."""
    report = Report()
    documents = list(_documents(lang, "train", assets, parser, report))
    drawn = _drawn(documents, tokens, lambda own: len(own.words))
    return parse_documents(drawn, parser, "tokens", report)


def prepare_trees(lang: str, assets: Path, root: Path) -> None:
    """The splits with the corpus's own sentences, tags and trees, and nothing from a pipeline."""
    check_language(lang, WITH_TREES)
    blank = load_spacy(f"blank:{lang}")
    for split in CORPORA[lang].splits:
        path, report = root / lang / "trees" / f"{split}.spacy", Report()
        documents = _documents(lang, split, assets, blank, report)
        docs = list(parse_documents(documents, blank, "keep_annotations", report))
        write_docs(_drawn(docs, _TREE_TOKENS), path)
        for line in (*report.lines(), f"Wrote {path}."):
            tell(line)


def _documents(
    lang: str, split: str, assets: Path, parser: Language, report: Report
) -> Iterator[Document]:
    corpus = CORPORA[lang]
    names = SPLITS / f"{corpus.name}-{split}.txt" if corpus.name else None
    options = {"skip_defects": True, "report": report, "tokenizer": parser.tokenizer}
    paths = _english_files(assets, split) if lang == "en" else [assets / corpus.path]
    for document in read_inputs(paths, names, **options):
        if lang == "de":
            _trim_stops(document)
        yield document


def _english_files(assets: Path, split: str) -> list[Path]:
    """The weights may be used commercially, so they train on no text that may not."""
    from scripts.project.corpora import ONTOGUM_COMMERCIAL
    from scripts.project.settings import Settings

    return ONTOGUM_COMMERCIAL.files(Settings(assets=assets), split)


def _trim_stops(document: Document) -> None:
    """GerDraCor's mention of a speaker's heading takes in the stop after it: "EMILIA ."."""
    words = document.words
    document.clusters = scored_clusters(
        (
            [(start, end - (end - start > 1 and words[end - 1] in ".:")) for start, end in cluster]
            for cluster in document.clusters
        ),
        keep_singletons=True,
    )


def _texts_path(root: Path, lang: str) -> Path:
    return parsed(root, lang, "train").with_name("texts.spacy")


def _prepare_neutral(assets: Path, root: Path) -> None:
    vocab, languages = vocab_of("xx"), ("en", *SHIPPED)
    for lang in languages:
        if lang == "en" or not _texts_path(root, lang).exists():
            prepare(lang, assets, root)
    for split, size in _NEUTRAL_TOKENS.items():
        docs = [doc for lang in languages for doc in _drawn(load(root, lang, split, vocab), size)]
        random.Random(0).shuffle(docs)
        write_docs(docs, parsed(root, "xx", split))
    short = (doc for lang in SHIPPED for doc in read_docs(_texts_path(root, lang), vocab))
    write_docs(short, _texts_path(root, "xx"))
    tell(f"Wrote {root / 'xx'}.")


def _drawn(docs: list[Text], tokens: int, size: Callable[[Any], int] = len) -> Iterator[Text]:
    for doc in random.Random(0).sample(docs, len(docs)):
        if tokens > 0:
            yield doc
        tokens -= size(doc)
