"""The parser of names is `languages.names`, where `text/` and the grammars can reach it too.
Import it from there."""

from spacy_latentcoref.languages.names import *  # noqa: F403
