"""The sources of the English lexicon, one module each."""
