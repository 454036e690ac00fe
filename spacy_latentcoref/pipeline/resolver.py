"""The `latent_coref` component."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Model

from spacy_latentcoref.entities.chains import Revised
from spacy_latentcoref.errors import LatentCorefError, WeightsError
from spacy_latentcoref.mentions.hints import Hints
from spacy_latentcoref.mentions.lone_names import lone_ranges, note_lone_names
from spacy_latentcoref.mentions.table import Mentions
from spacy_latentcoref.model import recipe
from spacy_latentcoref.model.annotations import (
    Prediction,
    add_hinted_names,
    predictions_of,
    write_clusters,
)
from spacy_latentcoref.model.coref import Clock, CorefModel, no_clock
from spacy_latentcoref.model.encoder.batches import in_groups
from spacy_latentcoref.model.encoder.threads import THREADS
from spacy_latentcoref.pipeline.extras import declare_extras
from spacy_latentcoref.syntax.forest import TreeSource
from spacy_latentcoref.util.storage import Bundle
from spacy_latentcoref.weights import finder as weights
from spacy_latentcoref.weights.notices import NOTICES, notices

if TYPE_CHECKING:
    from spacy_latentcoref.model.training.trainer import Trainer


class _WithLoneNames(list[Prediction]):
    """The clusters of a Doc without tags, and the ranges of the names that are in none."""

    def __init__(self, clusters: list[Prediction], lone_names: list[tuple[int, int]]) -> None:
        super().__init__(clusters)
        self.lone_names = lone_names


class LatentCoref(Pipe):
    """Finds the clusters of a Doc. The weights load on first use."""

    def __init__(
        self,
        language: str,
        name: str,
        *,
        pretrained: str | None,
        prefix: str,
        singletons: bool,
        threshold: float,
        hints: Hints,
        trees: TreeSource | None,
        scorer: Callable | None,
        threads: int = 1,
    ) -> None:
        if threads < 1:
            raise LatentCorefError(f"{name} is given {threads} threads. Give 1 or more.")
        if not 0 <= threshold <= 1:
            raise LatentCorefError(f"The threshold of {name} is {threshold}. Give 0 to 1.")
        if not prefix:
            raise LatentCorefError(f"The prefix of {name} is empty. Give one, or leave it out.")
        self.language, self.name, self.pretrained = language, name, pretrained
        self.prefix, self.singletons, self.threshold = prefix, singletons, threshold
        self.hints, self.trees, self.scorer, self.threads = hints, trees, scorer, threads
        self._resolver: CorefModel | None = None
        self._trainer: Trainer | None = None
        # In training: the components that parse a Doc which comes unparsed.
        self._earlier: Sequence[Callable[[Doc], Doc]] = ()

    @property
    def resolver(self) -> CorefModel:
        self.publish()
        if self._resolver is None:
            path = weights.find(self.pretrained, self.language)
            self._load(weights.read(path), str(path))
        assert self._resolver is not None
        return self._resolver

    @property
    def model(self) -> Model | None:
        """The scorer of arcs, once there is one. spaCy looks here while it builds a pipeline."""
        return self._resolver.parts.scorer if self._resolver else None

    @property
    def trainer(self) -> "Trainer":
        from spacy_latentcoref.model.training.tagging import trainer_for

        if self._trainer is None:
            self._trainer = trainer_for(self.resolver, self.prefix)
        return self._trainer

    @cached_property
    def _notices(self) -> str:
        return notices(self.language, self.pretrained)

    @property
    def is_trainable(self) -> bool:
        return True

    def __call__(self, doc: Doc) -> Doc:
        self.set_annotations([doc], [self.predict_doc(doc)])
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        self.resolver  # noqa: B018  A fault of the weights is no Doc's, so no handler gets it.
        for batch in in_groups(stream, batch_size):
            yield from self._resolved(batch)

    def _resolved(self, batch: list[Doc]) -> Iterator[Doc]:
        """A bad Doc goes to the error handler alone, and takes no other with it."""
        try:
            self.set_annotations(batch, self.predict(batch))
        except Exception as error:
            if len(batch) == 1:
                self.get_error_handler()(self.name, self, batch, error)
                return
        else:
            yield from batch
            return
        for doc in batch:
            yield from self._resolved([doc])

    def predict(self, docs: Sequence[Doc]) -> list[list[Prediction]]:
        groups = in_groups(docs, len(docs))
        return [own for group in groups for own in self._predict(group, no_clock)]

    def predict_doc(self, doc: Doc, clock: Clock = no_clock) -> list[Prediction]:
        """`clock` is called with each stage's name as the stage ends."""
        return self._predict([doc], clock)[0]

    def _predict(self, docs: Sequence[Doc], clock: Clock) -> list[list[Prediction]]:
        """Each stage works through all the Docs, so that its code and weights stay in the
        processor's caches. On short texts, that is much of the time."""
        THREADS.set(self.threads)
        resolver, hints = self.resolver, [self.hints.with_doc(doc) for doc in docs]
        found = {
            n: resolver.find_mentions(doc, hints[n], self.trees, clock)
            for n, doc in enumerate(docs)
            if self._has_words(doc)
        }
        found = {n: own for n, own in found.items() if self._may_give_any(own)}
        predictions: list[list[Prediction]] = [[] for _ in docs]
        for n, links in zip(found, resolver.link_all(list(found.values()), clock), strict=True):
            predictions[n] = self._clusters(found[n], links)
            if hints[n].aliases:
                add_hinted_names(predictions[n], found[n].table, hints[n])
        clock("clusters")
        return predictions

    def _has_words(self, doc: Doc) -> bool:
        if all(token.is_space for token in doc):
            return False
        if not doc.lang_ or self.resolver.language not in ("xx", doc.lang_):
            raise LatentCorefError(
                f'The vocab of this Doc is for the language "{doc.lang_}", and {self.name} is for '
                f'"{self.language}". Make or load the Doc with the pipeline\'s own `nlp.vocab`.'
            )
        return True

    def _may_give_any(self, mentions: Mentions) -> bool:
        """A cluster needs two mentions, but for singletons, and lone names without tags."""
        return len(mentions) > 1 or self.singletons or not mentions.doc.has_annotation("POS")

    def clusters_of(self, mentions: Mentions) -> list[Prediction]:
        return self._clusters(mentions, self.resolver.link(mentions))

    def _clusters(self, mentions: Mentions, links: Revised) -> list[Prediction]:
        resolver = self.resolver
        clusters = predictions_of(
            mentions.table,
            links,
            resolver.calibration,
            resolver.reliability.in_language(mentions.doc.lang_),
            self.threshold,
            self.singletons,
            partial(resolver.ranges, mentions),
        )
        if mentions.doc.has_annotation("POS"):
            return clusters
        linked = (own for cluster in clusters for own in cluster.ranges)
        lone = lone_ranges(mentions.table, resolver.ranges(mentions), linked)
        return _WithLoneNames(clusters, lone)

    def set_annotations(self, docs: Sequence[Doc], predictions: list[list[Prediction]]) -> None:
        for doc, clusters in zip(docs, predictions, strict=True):
            write_clusters(doc, clusters, self.prefix)
            if isinstance(clusters, _WithLoneNames):
                note_lone_names(doc, clusters.lone_names, self.prefix)

    def score(self, examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
        return self.scorer(examples, **{**settings, "prefix": self.prefix}) if self.scorer else {}

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        trees: Any = None,
        detector: Any = None,
        antecedents: Any = None,
        features: Any = None,
        structure: Any = None,
        scorer: Any = None,
        encoder: Any = None,
        edges: Any = None,
        tagger: Any = None,
        hosts: Any = None,
        lexicon: str | None = None,
        detector_split: float | None = None,
        max_mentions: int = 0,
        seed: int = 0,
    ) -> None:
        """Start training: from `pretrained` if that is set, and otherwise from nothing.

        The parts come from `[initialize.components.NAME]`. Weights must record how to rebuild
        them, so it is their blocks in the config that count.
        """
        from spacy_latentcoref.model.training import examples
        from spacy_latentcoref.model.training.tagging import trainer_for

        arguments = locals()
        given = [
            name for name in (*recipe.DEFAULT, *recipe.OPTIONAL) if arguments[name] is not None
        ]
        config = nlp.config.interpolate() if nlp else {}
        blocks = config.get("initialize", {}).get("components", {}).get(self.name, {})
        if missing := [name for name in given if not blocks.get(name)]:
            raise LatentCorefError(
                f"Give {' and '.join(missing)} as a config block, under "
                f"[initialize.components.{self.name}], so that the weights can record it."
            )
        if max_mentions < 0 or seed < 0:
            raise LatentCorefError(
                f"[initialize.components.{self.name}] has max_mentions = {max_mentions} and "
                f"seed = {seed}. Give 0 or more."
            )
        if not any(examples.has_gold(each.reference, self.prefix) for each in get_examples()):
            # The weights stay, unless the config asks for parts that only training can give.
            if (self._resolver or not given) and examples.is_placeholder(get_examples()):
                return
            raise LatentCorefError(
                f'No training Doc has gold clusters in doc.spans["{self.prefix}_1"] and so on. '
                "Convert the corpus with `latentcoref parse`, or set the component's prefix."
            )
        self._earlier = examples.components_before(nlp, self.name) if nlp else ()
        docs = examples.docs_of(get_examples(), self.prefix, self._earlier)
        if self.pretrained is not None:
            if fixed := [name for name in given if name not in ("detector", "encoder", "edges")]:
                raise LatentCorefError(
                    f'Training goes on from pretrained="{self.pretrained}", whose variant is '
                    f"fixed. Remove {', '.join(fixed)} from [initialize.components.{self.name}], "
                    "or unset pretrained."
                )
            self._resolver = self._trainer = None
            if given:
                self._resolver = self.resolver.with_blocks({name: blocks[name] for name in given})
            self._trainer = trainer_for(self.resolver, self.prefix, seed, max_mentions)
            if detector is None:
                self._trainer.adapt_mentions(docs)
            else:
                self._trainer.fit_mentions(docs, detector_split)
            return
        if "trees" not in given and nlp and self.trees is not None:
            blocks = {**blocks, "trees": config["components"][self.name]["trees"]}
        chosen = recipe.complete(blocks)
        resolver = CorefModel(
            self.language,
            chosen,
            recipe.build(chosen, "the config"),
            weights.lexicon_for(self.language, lexicon),
        )
        trainer = trainer_for(resolver, self.prefix, seed, max_mentions)
        trainer.fit_mentions(docs, detector_split)
        self._resolver, self._trainer = resolver, trainer

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Any = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """The scorer's own learner makes the update, so `drop` and `sgd` play no part."""
        from spacy_latentcoref.model.training.examples import docs_of

        losses = {} if losses is None else losses
        loss = self.trainer.update(docs_of(examples, self.prefix, self._earlier))
        losses[self.name] = losses.get(self.name, 0.0) + loss
        return losses

    def publish(self) -> None:
        """Make the weights learnt so far, averaged, the ones that predict."""
        if self._trainer is not None:
            self._trainer.publish()

    def finish_training(self) -> None:
        """Fit what has to wait until the encoder has learnt."""
        if self._trainer is not None:
            self._trainer.finish()

    def finish_update(self, sgd: Any) -> None:
        """`update` has left nothing to do."""

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return self.resolver.to_bundle().to_bytes()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "LatentCoref":
        source = "the given bytes"
        self._load(weights.with_shared(Bundle.from_bytes(data, source), source), source)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        self.resolver.to_bundle().write(Path(path) / weights.RESOLVER)
        (Path(path) / NOTICES).write_text(self._notices, "utf-8")
        blocks = dict(self.resolver.recipe)
        if self.trees is not None:
            blocks["trees"] = getattr(self.trees, "config", {})
        declare_extras(Path(path), self.name, blocks.values())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "LatentCoref":
        file = Path(path) / weights.RESOLVER
        self._load(weights.read(file), str(file))
        self._notices = notices(self.language, str(path))
        return self

    def _load(self, bundle: Bundle, source: str) -> None:
        try:
            resolver = CorefModel.from_bundle(bundle, source)
        except WeightsError:
            raise
        except LatentCorefError as error:  # from a part, which does not know the file
            raise WeightsError(f"Cannot use the weights in {source}. {error}") from error
        if resolver.language not in ("xx", self.language):
            raise WeightsError(
                f'The weights in {source} are for the language "{resolver.language}", but the '
                f'pipeline is for "{self.language}". Use a pipeline of that language, or leave '
                '"pretrained" out, or set it to "xx".'
            )
        self._resolver, self._trainer = resolver, None

    def __reduce__(self) -> tuple[Any, ...]:
        settings = {name: getattr(self, name) for name in _SETTINGS}
        data = self.to_bytes() if self._resolver else None
        return _restore, (settings, data, self.get_error_handler())


_SETTINGS = (
    *("language", "name", "pretrained", "prefix", "singletons"),
    *("threshold", "hints", "trees", "scorer", "threads"),
)


def _restore(settings: dict[str, Any], data: bytes | None, on_error: Callable) -> LatentCoref:
    Language()  # Loads the entry points, which register the parts, in a newly spawned process.
    component = LatentCoref(**settings)
    component.set_error_handler(on_error)
    return component.from_bytes(data) if data else component
