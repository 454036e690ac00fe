"""From annotated Docs to a trained resolver."""
