"""spaCy's entry points. Every spaCy user imports this module, so it imports nothing heavy."""


def make_latent_coref() -> None: ...


def make_kernel_mentions() -> None: ...
