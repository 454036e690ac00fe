"""Has moved. Import from `entities.record.clusters`."""

from spacy_latentcoref.entities.record.clusters import *  # noqa: F403
