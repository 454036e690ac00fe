"""A licensed OntoNotes folder, in the layout of the CoNLL-2012 shared task.

    conll-2012/v4/data/{train,development,test}/data/LANGUAGE/annotations/**/*.v4_gold_conll

Beside each gold file, `*_auto_conll` has the task's predicted tags and trees. Those of the test
split are under v9 and have no coreference, so the clusters always come from the gold file.

The CoNLL-formatted OntoNotes 5.0 release has the same folders, with `*.gold_conll` files alone.
"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from scripts.project.settings import Settings
from spacy_latentcoref.corpora.document import Document
from spacy_latentcoref.corpora.formats import Report, read
from spacy_latentcoref.errors import InputError

LANGUAGES = {"en": "english", "zh": "chinese", "ar": "arabic"}
# The second name is that of the later release whose `test` has more than the shared task's.
_FOLDERS = {"train": ["train"], "dev": ["development"], "test": ["conll-2012-test", "test"]}


def files(settings: Settings, split: str) -> list[Path]:
    """The gold files, each followed by its predicted layers if those are asked for."""
    root, language = settings.ontonotes.expanduser(), LANGUAGES[settings.language]
    gold = _by_document(root, split, language, "gold_conll")
    if not gold:
        if _by_document(root, split, language, "gold_skel"):
            raise InputError(
                "The files here are skeletons without words. Fill them in from OntoNotes 5.0 with "
                "the shared task's skeleton2conll.sh.",
                root,
            )
        raise InputError(
            f"There is no *gold_conll file in v4/data/{_FOLDERS[split][-1]}/data/{language}/"
            "annotations here. OntoNotes is licensed by the LDC and cannot be fetched: give your "
            "conll-2012 folder with --vars.ontonotes PATH.",
            root,
        )
    if settings.ontonotes_trees == "gold":
        return list(gold.values())
    auto = _by_document(root, split, language, "auto_conll")
    for name, file in gold.items():
        if name not in auto:
            raise InputError(
                "This has no *auto_conll file with the shared task's predicted trees. Add it, or "
                "use the gold trees with --vars.ontonotes_trees gold.",
                file,
            )
    return [file for name in gold for file in (gold[name], auto[name])]


def documents(files: list[Path], split: str, report: Report) -> Iterator[Document]:
    for file, following in zip(files, [*files[1:], files[0]], strict=True):
        if file.name.endswith("auto_conll"):
            continue
        gold = list(read(file, "conll", skip_defects=True, report=report))
        if not gold or not following.name.endswith("auto_conll"):
            yield from gold
            continue
        auto = list(read(following, "conll", skip_defects=True, report=Report()))
        if [len(part.words) for part in auto] != [len(part.words) for part in gold]:
            message = f"Its parts or tokens are not those of {file}. Restore both files."
            raise InputError(message, following)
        for predicted, key in zip(auto, gold, strict=True):
            yield replace(predicted, clusters=key.clusters)


def _by_document(root: Path, split: str, language: str, ending: str) -> dict[Path, Path]:
    """One file for each document, though several releases may have it."""
    found: dict[Path, Path] = {}
    for name in _FOLDERS[split]:
        for above in ("", "data/", "*/data/", "conll-2012/*/data/"):
            for folder in sorted(root.glob(f"{above}{name}/data/{language}/annotations")):
                for file in sorted(folder.rglob(f"[!.]*{ending}")):
                    found.setdefault(file.relative_to(folder).with_suffix(""), file)
        if found:
            break
    return found
