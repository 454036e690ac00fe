"""Coreference resolution for spaCy: `nlp.add_pipe("latent_coref")`."""
