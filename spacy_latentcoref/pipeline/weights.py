"""Where weights are: in the package by name, or in a user's folder."""

from pathlib import Path

from spacy_latentcoref.errors import WeightsError
from spacy_latentcoref.languages.lexicon import Lexicon
from spacy_latentcoref.storage import Bundle

PACKAGED = Path(__file__).parents[1] / "weights"
RESOLVER = "resolver.npz"


def packaged_names() -> list[str]:
    return sorted(path.parent.name for path in PACKAGED.glob(f"*/{RESOLVER}"))


def find(pretrained: str | None, language: str) -> Path:
    """The file that `pretrained` means; without it, the packaged default for the language."""
    names = packaged_names()
    if (pretrained or language) in names:
        return PACKAGED / (pretrained or language) / RESOLVER
    if pretrained is None:
        raise WeightsError(
            f'There are no packaged coreference weights for the language "{language}". Choose the '
            'language-neutral ones with config={"pretrained": "xx"}, or train your own with '
            '`latentcoref train` and give their folder as "pretrained".'
        )
    path = Path(pretrained).expanduser()
    # A component's folder, or a whole pipeline's.
    for file in (path, path / RESOLVER, *sorted(path.glob(f"*/{RESOLVER}"))):
        if file.is_file():
            return file
    raise WeightsError(
        f'pretrained="{pretrained}" is neither packaged weights ({", ".join(names)}) nor a folder '
        f"with a {RESOLVER}. Check the name or the path."
    )


def read(path: Path) -> Bundle:
    """Packaged weights keep the parts that they share in files of their own."""
    bundle = Bundle.read(path)
    if path.parent.parent == PACKAGED:
        for part, name in bundle.meta.get("shared", {}).items():
            bundle.parts[part] = Bundle.read(PACKAGED / name / f"{part}.npz")
    return bundle


def lexicon_for(language: str, given: str | None = None) -> Lexicon:
    """The lexicon in a given file, else the language's packaged one, else an empty one."""
    path = Path(given) if given else PACKAGED / language / "lexicon.npz"
    if not given and not path.is_file():
        return Lexicon.empty()
    return Lexicon.from_bundle(Bundle.read(path), str(path))
