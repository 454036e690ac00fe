"""The steps behind project.yml: `python -m scripts.project STEP [VARIABLE=VALUE ...]`."""
