"""Has moved. Import from `entities.record.naming`."""

from spacy_latentcoref.entities.record.naming import *  # noqa: F403
