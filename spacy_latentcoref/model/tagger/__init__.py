"""Finds mentions in the states of the encoder, for any language and without a parser."""
