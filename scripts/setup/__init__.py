"""What the Makefile runs. `environment` and `pipelines` need only the standard library."""
