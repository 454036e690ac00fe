"""Put a trained pipeline's resolver into the package, as `weights/NAME`."""

from pathlib import Path

import typer

from spacy_latentcoref.util.storage import Bundle
from spacy_latentcoref.weights import finder as weights


def main(pipeline: Path, name: str) -> None:
    bundle = weights.read(weights.find(str(pipeline), "xx"))
    language, shared = bundle.meta["language"], {}
    if bundle.meta["recipe"].get("encoder", {}).get("learn"):
        # Users fine-tune over the frozen encoder, unless their config says otherwise.
        bundle.meta["recipe"]["encoder"]["learn"] = False
    for part in ("detector", "lexicon", "encoder"):
        if part not in bundle.parts:
            continue
        # `kernel_mentions` and the language's other weights use these files too. An encoder
        # has its own file, so that a new calibration does not store it again.
        own = bundle.parts.pop(part)
        common = weights.PACKAGED / language / f"{part}.npz"
        is_common = common.is_file() and Bundle.read(common).to_bytes() == own.to_bytes()
        file = common if is_common else weights.PACKAGED / name / f"{part}.npz"
        if not is_common:
            _keep_released(file, own)
            own.write(file)
        shared[part] = f"{file.parent.name}@{weights.digest(file.read_bytes())}"
    bundle.meta["shared"] = shared
    bundle.write(weights.PACKAGED / name / weights.RESOLVER)
    for file in sorted((weights.PACKAGED / name).glob("*.npz")):
        print(f"{name}/{file.name}: {file.stat().st_size / 1e6:.1f} MB")


def _keep_released(file: Path, new: Bundle) -> None:
    """Copies of the packaged weights borrow the old file, and must go on getting it."""
    if file.is_file() and Bundle.read(file).to_bytes() != new.to_bytes():
        kept = file.rename(file.with_stem(f"{file.stem}-{weights.digest(file.read_bytes())}"))
        print(f"Kept {kept.name}. Delete it unless it was ever released.")


if __name__ == "__main__":
    typer.run(main)
