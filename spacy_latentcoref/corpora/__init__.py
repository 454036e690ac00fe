"""One document type, with a reader and a writer per format."""
