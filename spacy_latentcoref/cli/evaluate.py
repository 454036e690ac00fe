"""`latentcoref evaluate`."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from spacy_latentcoref.cli import corpus_options as options
from spacy_latentcoref.cli import scoring
from spacy_latentcoref.errors import InputError, LatentCorefError
from spacy_latentcoref.evaluation.settings import Given, Match, Settings
from spacy_latentcoref.keys import CLUSTER_PREFIX
from spacy_latentcoref.pipeline.loading import DEFAULT_MODEL, load_pipeline, resolver_name

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

    from spacy_latentcoref.corpora.document import Document


def evaluate(
    corpus: Annotated[
        list[Path],
        typer.Argument(help="Corpus files or folders; or GAP, WinoBias or behaviour cases."),
    ],
    model: options.Model = DEFAULT_MODEL,
    lang: options.Blank = None,
    pretrained: options.Pretrained = None,
    given: Annotated[
        Given,
        typer.Option(
            help="What the pipeline gets: the corpus's tokens and speakers; the raw text; the "
            "corpus's annotations, to complete; or a parsed corpus, for the resolver alone."
        ),
    ] = "tokens",
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="Write the predictions, in the format of the ending."),
    ] = None,
    threshold: Annotated[
        float | None, typer.Option(min=0, max=1, help="Make no link with a lower probability.")
    ] = None,
    resolve_threshold: Annotated[
        float | None,
        typer.Option(min=0, max=1, help="Score resolved text at this, not at the weights' own."),
    ] = None,
    wrong: Annotated[
        bool, typer.Option("--wrong", help="List the wrong replacements in their context.")
    ] = False,
    as_json: scoring.AsJson = False,
    keep_singletons: scoring.KeepSingletons = False,
    match: scoring.Matching = Match.exact,
    mention_type: scoring.MentionType = None,
    per_genre: scoring.PerGenre = False,
    format: options.SourceFormat = None,
    skip_defects: options.SkipDefects = False,
    encoding: options.Encoding = None,
    names: options.Names = None,
    trees: options.Trees = None,
) -> None:
    """Run a pipeline on a corpus and score it."""
    from spacy_latentcoref.evaluation import behaviour, gap
    from spacy_latentcoref.evaluation.documents import check_mention_type

    scoring.refuse_overwriting(output, corpus)
    settings = Settings(keep_singletons, match, mention_type)
    model, pretrained = options.pipeline_for(lang, model, pretrained)
    nlp = load_pipeline(model, pretrained, singletons=keep_singletons or None, threshold=threshold)
    if any(path.is_file() and behaviour.has_cases(path, encoding) for path in corpus):
        scoring.refuse_cluster_options("A file of behaviour cases", settings, per_genre)
        if len(corpus) > 1 or output or names or trees or given not in ("tokens", "text"):
            raise LatentCorefError(
                "Behaviour cases are raw texts, and their failures are printed. Give one file, "
                "without --output, --given, --names and --trees."
            )
        return _evaluate_cases(nlp, corpus[0], encoding, as_json)
    keys = scoring.Reader(format, skip_defects, encoding, nlp.tokenizer, names, trees).key(*corpus)
    if gap.is_gap(keys):
        scoring.refuse_cluster_options("GAP", settings, per_genre)
        # GAP has no tokens of its own, and the reader's would give away where the names end.
        given = "text" if given == "tokens" else given
        return _evaluate_gap(nlp, keys, given, output, as_json)
    check_mention_type(keys, settings)
    has_anaphors = nlp.lang == "en" or all("pronouns" in key.meta for key in keys)
    if not has_anaphors and (wrong or resolve_threshold is not None):
        raise LatentCorefError(
            "Resolved text is scored in English, and on corpora that label their anaphors. Leave "
            "out --wrong and --resolve-threshold."
        )
    responses, docs = _predict(nlp, keys, given, output)
    rewriting = _rewriting(nlp, keys, docs, resolve_threshold, wrong) if has_anaphors else None
    keys = scoring.with_heads(keys, [responses], model, settings)
    scoring.show_scores(keys, responses, settings, per_genre, as_json, rewriting)


def _rewriting(
    nlp: "Language", keys: list["Document"], docs: list["Doc"], threshold: float | None, wrong: bool
) -> dict[str, Any]:
    from spacy_latentcoref.evaluation.rewriting import rewriting_scores, wrong_replacements
    from spacy_latentcoref.output.audit import judged

    def scores(descriptions: bool) -> dict[str, Any]:
        found = list(judged(keys, docs, _prefix(nlp), threshold, descriptions))
        result = rewriting_scores(found, by_word=nlp.lang == "en" and not descriptions)
        return result | ({"wrong": wrong_replacements(found)} if wrong else {})

    has_descriptions = all("telling" in key.meta for key in keys)
    return scores(False) | ({"descriptions": scores(True)} if has_descriptions else {})


def _predict(
    nlp: "Language", keys: list["Document"], given: Given, output: Path | None
) -> tuple[list["Document"], list["Doc"]]:
    from spacy_latentcoref.corpora import formats
    from spacy_latentcoref.evaluation.predictions import as_responses, predict

    if output:
        formats.output_format(output, None)
    docs = list(_progress(predict(nlp, keys, given), len(keys)))
    responses = as_responses(keys, docs, _prefix(nlp))
    if output:
        formats.write(responses, output)
    return responses, docs


def _evaluate_gap(
    nlp: "Language", examples: list["Document"], given: Given, output: Path | None, as_json: bool
) -> None:
    from spacy_latentcoref.evaluation import gap
    from spacy_latentcoref.evaluation.predictions import predict
    from spacy_latentcoref.evaluation.tables import gap_table

    if output and output.suffix.lower() != ".tsv":
        raise InputError("GAP's answers are a table. Give a name that ends in .tsv.", output)
    docs = _progress(predict(nlp, examples, given), len(examples))
    answers = [gap.answer(*pair, _prefix(nlp)) for pair in zip(examples, docs, strict=True)]
    if output:
        gap.write_answers(examples, answers, output)
    result = gap.score_gap(examples, answers)
    scoring.show(result, [gap_table(result)], as_json)


def _evaluate_cases(nlp: "Language", path: Path, encoding: str | None, as_json: bool) -> None:
    from spacy_latentcoref.evaluation.behaviour import read_cases, score_cases
    from spacy_latentcoref.evaluation.tables import behaviour_table, failure_lines
    from spacy_latentcoref.text.documents.long import resolve_long

    cases = read_cases(path, encoding)
    docs = _progress((resolve_long(nlp, case.text) for case in cases), len(cases))
    result = score_cases(cases, docs, _prefix(nlp))
    scoring.show(result, filter(None, [behaviour_table(result), failure_lines(result)]), as_json)


def _prefix(nlp: "Language") -> str:
    return nlp.get_pipe_config(resolver_name(nlp) or "").get("prefix", CLUSTER_PREFIX)


def _progress(docs: Iterable["Doc"], total: int) -> Iterable["Doc"]:
    from tqdm import tqdm

    return tqdm(docs, total=total, unit=" documents", delay=2, leave=False, disable=None)
