"""The variables of project.yml, and the paths that follow from them."""

import math
import shlex
from dataclasses import dataclass
from pathlib import Path

from spacy_latentcoref.errors import LatentCorefError

# Relative to the project, where spaCy runs its commands. The configs use the same paths.
CORPORA = Path("corpus")
TRAINING = Path("training")
METRICS = Path("metrics")
PACKAGES = Path("packages")
CONFIGS = Path("configs")
SAMPLE = Path("assets/sample")
PACKAGE = Path(__file__).resolve().parents[2] / "spacy_latentcoref"

NEUTRAL = "xx"
# Beside English, the languages with an open corpus of their own.
OPEN_LANGUAGES = ("de", "nl", "nb", NEUTRAL)
# Only the command `weights` takes these, which have no corpus that a command fetches.
WEIGHTS_ONLY = ("es", "fr")
_PIPELINES = {"en": "en_core_web_sm", "zh": "zh_core_web_sm", "ar": "blank:ar"}


@dataclass(frozen=True)
class Settings:
    """project.yml says what each means."""

    corpus: str = ""
    language: str = "en"
    variant: str = "default"
    model: str = ""
    name: str = ""
    cost: float | None = None
    epochs: int | None = None
    seed: int = 0
    train_on_dev: bool = False
    split: str = "test"
    code: str = ""
    assets: Path = Path("assets")
    ontonotes: Path = Path("assets/conll-2012")
    ontonotes_trees: str = "auto"
    experiment: str = "variants"
    gum_trees: bool = True
    options: str = ""
    pretrained: str = "en"
    documents: str = "10,80"
    corpora: str = "gum,litbank,litbank-splits,gap,bergsma-lin,gendered-words"
    host: str = "https://github.com"
    version: str = "0.1.0"
    force: bool = False

    def __post_init__(self) -> None:
        check_choice("language", self.language, ["en", *OPEN_LANGUAGES, *WEIGHTS_ONLY, "zh", "ar"])
        check_choice("split", self.split, ["dev", "test"])
        check_choice("ontonotes_trees", self.ontonotes_trees, ["auto", "gold"])
        if self.cost is not None and not 0 <= self.cost < math.inf:
            raise LatentCorefError(f"The variable cost is {self.cost}. Give 0 or more.")
        if self.epochs is not None and self.epochs < 1:
            raise LatentCorefError(f"The variable epochs is {self.epochs}. Give 1 or more.")
        if self.seed < 0:
            raise LatentCorefError(f"The variable seed is {self.seed}. Give 0 or more.")
        if self.corpus and self.is_open_language:
            raise LatentCorefError(
                f"The language {self.language} has one corpus. Leave the variable corpus out."
            )
        if self.name and (Path(self.name).name != self.name or self.name == ".."):
            raise LatentCorefError(
                f"The variable name is {self.name!r}. Give a plain name for a folder in training/."
            )

    @property
    def is_open_language(self) -> bool:
        return self.language in OPEN_LANGUAGES

    @property
    def pipeline(self) -> str:
        """The spaCy pipeline that parses."""
        return self.model or _PIPELINES.get(self.language, f"{self.language}_core_news_md")

    @property
    def further_options(self) -> list[str]:
        try:
            words = shlex.split(self.options)
        except ValueError as error:
            message = f"The variable options is {self.options!r}: {error}. Mend its quotes."
            raise LatentCorefError(message) from None
        # spaCy removes every "--" from --vars.options="--a=1 --b".
        has_dashes = any(word.startswith("--") for word in words)
        return words if has_dashes else [f"--{word}" for word in words]

    @property
    def config(self) -> Path:
        if self.variant.endswith(".cfg"):
            return Path(self.variant)
        if self.variant == "default" and self.language != "en":
            return CONFIGS / "languages" / f"{self.language}.cfg"
        check_choice("variant", self.variant, sorted(path.stem for path in CONFIGS.glob("*.cfg")))
        return CONFIGS / f"{self.variant}.cfg"


def check_choice(variable: str, value: str, choices: list[str]) -> None:
    if value not in choices:
        raise LatentCorefError(
            f"The variable {variable} is {value!r}. Choose from {', '.join(choices)}."
        )
