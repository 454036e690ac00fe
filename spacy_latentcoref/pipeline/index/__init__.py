"""One entity across documents: `sightings` reads a Doc, `matching` joins, and `store` keeps."""
