"""`latentcoref score`."""

from pathlib import Path
from typing import Annotated

import typer

from spacy_latentcoref.cli import corpus_options as options
from spacy_latentcoref.cli import scoring
from spacy_latentcoref.evaluation.settings import Match, Settings
from spacy_latentcoref.pipeline.loading import DEFAULT_MODEL


def score(
    key: scoring.Key,
    response: Annotated[Path, typer.Argument(help="The system's output, in any corpus format.")],
    as_json: scoring.AsJson = False,
    keep_singletons: scoring.KeepSingletons = False,
    match: scoring.Matching = Match.exact,
    mention_type: scoring.MentionType = None,
    per_genre: scoring.PerGenre = False,
    model: scoring.Parser = DEFAULT_MODEL,
    format: options.SourceFormat = None,
    skip_defects: options.SkipDefects = False,
    encoding: options.Encoding = None,
    names: options.Names = None,
    lang: scoring.Lang = "en",
) -> None:
    """Score a response against a key, as the official scorers do."""
    from spacy_latentcoref.evaluation import gap, tables

    reader = scoring.Reader(format, skip_defects, encoding, lang, names)
    keys = reader.key(key)
    if gap.is_gap(keys):
        scoring.refuse_cluster_options(
            "GAP", Settings(keep_singletons, match, mention_type), per_genre
        )
        result = gap.score_gap(keys, gap.read_answers(response, keys, encoding))
        return scoring.show(result, [tables.gap_table(result)], as_json)
    responses = reader.response(response, keys, key)
    settings = Settings(keep_singletons, match, mention_type, scoring.is_corefud(keys))
    keys = scoring.with_heads(keys, [responses], model, settings)
    scoring.show_scores(keys, responses, settings, per_genre, as_json)
