"""Where weights are: in the package by name, or in a user's folder."""

import zlib
from functools import cache
from pathlib import Path

from spacy_latentcoref.errors import WeightsError
from spacy_latentcoref.languages.lexicon import Lexicon
from spacy_latentcoref.util.storage import Bundle, damaged

PACKAGED = Path(__file__).parent
RESOLVER, DETECTOR = "resolver.npz", "detector.npz"
# What weights mean that name only the folder of a shared part.
_FIRST_DIGESTS = {
    "de/detector": "b827197c",
    "de/lexicon": "82c55839",
    "en/detector": "ed01db84",
    "en/lexicon": "a5237c72",
    "en_accurate/detector": "f444a596",
    "nb/detector": "ddb4bd5e",
    "nb/lexicon": "8089040d",
    "nl/detector": "d7023625",
    "nl/lexicon": "11659ddf",
    "xx/detector": "97cd219a",
}


def packaged_names() -> list[str]:
    return sorted(path.parent.name for path in PACKAGED.glob(f"*/{RESOLVER}"))


def find(pretrained: str | None, language: str) -> Path:
    """The file that `pretrained` means; without it, the packaged default for the language."""
    names = packaged_names()
    if (pretrained or language) in names:
        return PACKAGED / (pretrained or language) / RESOLVER
    if pretrained is None:
        raise WeightsError(
            f'There are no packaged coreference weights for the language "{language}" alone. Use '
            'nlp.add_pipe("latent_coref", config={"pretrained": "multilingual"}), which needs the '
            'extra "hub" and downloads an encoder. After a parser, "xx" needs no download but '
            "is much weaker."
        )
    path = Path(pretrained).expanduser()
    for file in (path, path / RESOLVER):
        if file.is_file():
            return file
    # Not a component's folder, so perhaps a whole pipeline's.
    files = sorted(path.glob(f"*/{RESOLVER}"))
    if len(files) == 1:
        return files[0]
    if files:
        folders = ", ".join(str(file.parent) for file in files)
        raise WeightsError(
            f'pretrained="{pretrained}" has several resolvers. Give one of {folders}.'
        )
    raise WeightsError(
        f'pretrained="{pretrained}" is neither packaged weights ({", ".join(names)}) nor a folder '
        f"with a {RESOLVER}. Check the name or the path."
    )


def find_detector(pretrained: str | Path | None, language: str) -> tuple[Bundle, str]:
    """A mention detector, alone or inside a resolver, and the file that it is from."""
    name = str(language if pretrained is None else pretrained)
    packaged = sorted(path.parent.name for path in PACKAGED.glob("*/*.npz"))
    if name in packaged:
        # Variants such as "en_accurate" may share their language's detector.
        folders = [PACKAGED / name, PACKAGED / name.partition("_")[0]]
    elif pretrained is None:
        folders = []
    else:
        given = Path(name).expanduser()
        folders = [given, given / "kernel_mentions", given / "latent_coref"]
    for folder in folders:
        if (folder / DETECTOR).is_file():
            path = folder / DETECTOR
            return Bundle.read(path), str(path)
        if (folder / RESOLVER).is_file():
            path = folder / RESOLVER
            if part := Bundle.read(path).parts.get("detector"):
                return part, str(path)
    if pretrained is None:
        raise WeightsError(
            f"No trained mention detector comes with this package for the language {language!r}. "
            'Choose the language-neutral one with config={"pretrained": "xx"}, or train your own '
            "with `spacy train` and give its folder as `pretrained`."
        )
    raise WeightsError(
        f"Found no mention detector in {name!r}. Set `pretrained` to one of "
        f"{sorted(set(packaged))}, or to a folder that holds {DETECTOR} or {RESOLVER}."
    )


def read(path: Path) -> Bundle:
    return with_shared(Bundle.read(path), str(path))


def with_shared(bundle: Bundle, source: str) -> Bundle:
    """Packaged weights, and so copies of them, keep the parts that they share in other files.

    They name each as `FOLDER@DIGEST`, and get that very file. When the package replaces one, the
    old one stays beside it under a longer name.
    """
    shared = bundle.meta.get("shared", {})
    if not isinstance(shared, dict):
        raise damaged(source, f"the shared parts are {shared!r}")
    for part, reference in shared.items():
        name, _, wanted = str(reference).partition("@")
        wanted = wanted or _FIRST_DIGESTS.get(f"{name}/{part}", "")
        files = [f for f in PACKAGED.glob("*/*.npz") if f.parent.name == name]
        for file in sorted(f for f in files if f.stem.partition("-")[0] == part):
            if digest(data := file.read_bytes()) == wanted:
                bundle.parts[part] = Bundle.from_bytes(data, str(file))
                break
        else:
            raise WeightsError(
                f"The weights in {source} borrow a part, but the package has no {part} "
                f"{reference!r}. Upgrade or reinstall spacy-latentcoref."
            )
    return bundle


def digest(data: bytes) -> str:
    return f"{zlib.crc32(data):08x}"


@cache
def dictionary(language: str) -> Lexicon:
    """The packaged lexicon, read once, for rules that have no model at hand."""
    return lexicon_for(language)


def lexicon_for(language: str, given: str | None = None) -> Lexicon:
    """The lexicon in a given file, else the language's packaged one, else an empty one."""
    path = Path(given) if given else PACKAGED / language / "lexicon.npz"
    if not given and not path.is_file():
        return Lexicon.empty()
    return Lexicon.from_bundle(Bundle.read(path), str(path))
