"""A document's tokens as arrays, one tree type, and its sources."""

from spacy_latentcoref.languages import roles as roles
