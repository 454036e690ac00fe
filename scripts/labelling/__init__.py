"""Making and reading the project's own model-labelled data."""
