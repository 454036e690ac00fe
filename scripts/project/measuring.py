"""The measurements of the packaged parts that the docs report."""

from collections.abc import Iterator

import spacy
from spacy.tokens import Doc

from scripts import evaluate_collections, evaluate_quotations, measure_rules
from scripts.project import assets, corpora, prepare
from scripts.project.running import latentcoref
from scripts.project.settings import CORPORA, Settings
from scripts.retrieval import measure
from spacy_latentcoref.corpora.docbin import read_docs
from spacy_latentcoref.model.training.labels import Use

_BOOK = "books/543_main_street.txt"
_CHARACTERS = ("Carol", "Kennicott", "Vida", "Erik", "Bea", "Hugh")
# The dev of `pronouns` is called "test" here, since its "dev" is held out of its train file.
_SCORED = {
    "OntoGUM": (corpora.ONTOGUM, "dev"),
    "LitBank": (corpora.LITBANK, "dev"),
    "`pronouns`": (corpora.PRONOUNS, "test"),
    "`work`": (corpora.WORK, "dev"),
}
_FURTHER = (
    *((corpus, "train") for corpus in (corpora.ONTOGUM, corpora.LITBANK, corpora.WRITTEN_TEXTS)),
    (corpora.PRONOUNS, "dev"),
)


def quotations(settings: Settings) -> None:
    assets.require(settings.assets, corpora.LITBANK.assets)
    prepare.pipeline_files(settings.pipeline)
    evaluate_quotations.main(
        settings.assets, settings.split, settings.pipeline, settings.pretrained
    )


def rules(settings: Settings) -> None:
    nlp = spacy.blank("en")
    model = nlp.add_pipe("latent_coref", config={"pretrained": settings.pretrained}).resolver
    prepare.prepare(settings, [*_SCORED.values(), *_FURTHER])

    def docs(corpus: corpora.Corpus, split: str) -> Iterator[Doc]:
        use = Use(partial=corpus not in (corpora.ONTOGUM, corpora.WRITTEN_TEXTS))
        return map(use.mark, read_docs(corpus.parsed(split), nlp.vocab))

    scored = {name: docs(*part) for name, part in _SCORED.items()}
    print(measure_rules.measure(model, scored, (docs(*part) for part in _FURTHER)))


def retrieval(settings: Settings) -> None:
    for part in ("report", "xquad") if settings.split == "test" else ("tune",):
        measure.main(settings.assets, part, folder=CORPORA / "retrieval")


def collections(settings: Settings) -> None:
    assets.require(settings.assets, corpora.ONTOGUM.assets)
    prepare.pipeline_files(settings.pipeline)
    evaluate_collections.main(
        settings.assets, ["dev", "test"], settings.pipeline, settings.pretrained
    )


def benchmark(settings: Settings) -> None:
    assets.require(settings.assets, [*corpora.ONTOGUM.assets, "books"])
    texts = prepare.convert(settings, corpora.ONTOGUM, "test")
    options = ["--corpus", texts, "--book", settings.assets / _BOOK, "--model", settings.pipeline]
    options += [word for name in _CHARACTERS for word in ("--character", name)]
    options += ["--turns", "1000", "--documents", "10000"]
    options += ["--pretrained", settings.pretrained, *settings.further_options]
    latentcoref("benchmark", *options)
