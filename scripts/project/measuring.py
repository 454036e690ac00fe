"""The measurements of the packaged parts that the docs report."""

from scripts import evaluate_quotations
from scripts.project import assets, corpora, prepare
from scripts.project.running import latentcoref
from scripts.project.settings import Settings

_BOOK = "books/543_main_street.txt"
_CHARACTERS = ("Carol", "Kennicott", "Vida", "Erik", "Bea", "Hugh")


def quotations(settings: Settings) -> None:
    assets.require(settings.assets, corpora.LITBANK.assets)
    prepare.pipeline_files(settings.pipeline)
    evaluate_quotations.main(
        settings.assets, settings.split, settings.pipeline, settings.pretrained
    )


def benchmark(settings: Settings) -> None:
    assets.require(settings.assets, [*corpora.ONTOGUM.assets, "books"])
    texts = prepare.convert(settings, corpora.ONTOGUM, "test")
    options = ["--corpus", texts, "--book", settings.assets / _BOOK, "--model", settings.pipeline]
    options += [word for name in _CHARACTERS for word in ("--character", name)]
    options += ["--turns", "1000", "--pretrained", settings.pretrained, *settings.further_options]
    latentcoref("benchmark", *options)
