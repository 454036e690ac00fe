"""Expands cases.txt to cases.jsonl, and scores a pipeline on that.

python -m tests.behaviour.suite expand
python -m tests.behaviour.suite score [--model NAME] [--pretrained NAME]
"""

import argparse
import re
from collections import defaultdict
from itertools import combinations, pairwise
from pathlib import Path

import srsly

from spacy_latentcoref.evaluation.behaviour import read_cases, score_cases
from spacy_latentcoref.evaluation.tables import behaviour_table, failure_lines
from spacy_latentcoref.pipeline.loading import load_pipeline

SOURCE = Path(__file__).with_name("cases.txt")
CASES = SOURCE.with_suffix(".jsonl")


def unescape(line):
    return re.sub(
        r"\\[nrt]|\\u[0-9a-f]{4}", lambda match: match[0].encode().decode("unicode_escape"), line
    )


def read_marked(marked):
    """The plain text of "[Mia]1 lost [her]1 key", and each cluster's character ranges."""
    text, starts, clusters = "", [], defaultdict(list)
    for piece in re.split(r"(\[|\]\d+)", marked):
        if piece == "[":
            starts.append(len(text))
        elif re.fullmatch(r"\]\d+", piece):
            clusters[int(piece[1:])].append([starts.pop(), len(text)])
        else:
            text += piece
    if starts:
        raise ValueError(f"A bracket is not closed in {marked!r}")
    return text, {number: sorted(ranges) for number, ranges in sorted(clusters.items())}


def make_case(kind, marked):
    """Neighbours in a cluster are `same`; any two mentions of different clusters `different`."""
    text, numbered = read_marked(marked)
    empty = [[mention] for mention in numbered.pop(0, [])]
    clusters = sorted(numbered.values())
    same = [list(pair) for cluster in clusters for pair in pairwise(cluster)]
    different = [
        sorted([a, b])
        for one, other in combinations(clusters + empty, 2)
        for a in one
        for b in other
    ]
    return {"kind": kind, "text": text, "clusters": clusters, "same": same, "different": different}


def expand():
    cases, kind = [], None
    for line in SOURCE.read_text(encoding="utf-8").splitlines():
        if line.startswith("# "):
            kind = line[2:]
        elif line.startswith("="):
            cases[-1]["resolved"] = unescape(line[2:]) or cases[-1]["text"]
        elif line and not line.startswith(";"):
            cases.append(make_case(kind, unescape(line)))
    return cases


def with_clusters(doc, clusters, prefix="coref_clusters"):
    for number, cluster in enumerate(clusters, 1):
        spans = [doc.char_span(*mention, alignment_mode="expand") for mention in cluster]
        doc.spans[f"{prefix}_{number}"] = spans
    return doc


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("action", choices=["expand", "score"])
    parser.add_argument("--model", default="en_core_web_sm")
    parser.add_argument("--pretrained")
    args = parser.parse_args()
    if args.action == "expand":
        srsly.write_jsonl(CASES, expand())
    else:
        nlp, cases = load_pipeline(args.model, args.pretrained), read_cases(CASES)
        result = score_cases(cases, nlp.pipe(case.text for case in cases))
        print(behaviour_table(result), failure_lines(result), sep="\n\n")


if __name__ == "__main__":
    main()
