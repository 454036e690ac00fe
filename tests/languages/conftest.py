from functools import cache

import pytest
import spacy

from tests.cli.conftest import latentcoref  # noqa: F401

PIPELINES = {
    "de": "de_core_news_md",
    "nl": "nl_core_news_md",
    "nb": "nb_core_news_md",
    "es": "es_core_news_md",
    "fr": "fr_core_news_md",
    "zh": "zh_core_web_sm",
}


@pytest.fixture(scope="package")
def pipeline_name():
    def installed(lang):
        if not spacy.util.is_package(PIPELINES[lang]):
            pytest.skip(f"needs {PIPELINES[lang]}")
        return PIPELINES[lang]

    return installed


@pytest.fixture(scope="package")
def pipeline(pipeline_name):
    """`pipeline("de")` has that language's packaged weights, unless others are named."""

    @cache
    def load(lang, pretrained=None):
        nlp = spacy.load(pipeline_name(lang))
        nlp.add_pipe("latent_coref", config={"pretrained": pretrained})
        return nlp

    return load
