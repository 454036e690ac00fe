"""The entity-mention structure, and what is known of a partial entity."""
