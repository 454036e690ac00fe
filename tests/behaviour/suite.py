"""Expands cases.txt to cases.jsonl, and scores a pipeline on a file of cases.

python -m tests.behaviour.suite expand
python -m tests.behaviour.suite score [CASES.jsonl] [--model NAME] [--pretrained NAME] [--failures]
"""

import argparse
import re
from collections import Counter, defaultdict
from itertools import combinations, pairwise
from pathlib import Path

import spacy
import srsly

from spacy_latentcoref.cli.loading import load_pipeline
from spacy_latentcoref.pipeline.view import CorefView

SOURCE = Path(__file__).with_name("cases.txt")
CASES = SOURCE.with_suffix(".jsonl")
MEASURES = ("same", "different", "resolved")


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


def judge(case, doc):
    """Yield (measure, passed, what was judged). A range stands for the mention with its head."""
    view = CorefView(doc)
    for measure in ("same", "different"):
        for pair in case[measure]:
            spans = [doc.char_span(*mention, alignment_mode="expand") for mention in pair]
            one, other = (view.cluster_of(span) for span in spans)
            linked = one is not None and one is other
            yield measure, linked == (measure == "same"), " / ".join(span.text for span in spans)
    if "resolved" in case:
        text = view.resolve().text
        yield "resolved", text == case["resolved"], text


def score(nlp: spacy.Language, cases, show_failures=False):
    passed, total = Counter(), Counter()
    for case, doc in zip(cases, nlp.pipe(case["text"] for case in cases), strict=True):
        for measure, right, judged in judge(case, doc):
            for kind in (case["kind"], "all"):
                passed[kind, measure] += right
                total[kind, measure] += 1
            if show_failures and not right:
                print(f"{measure}: {judged!r} in {case['text']!r}")
    return passed, total


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("action", choices=["expand", "score"])
    parser.add_argument("cases", nargs="?", default=CASES)
    parser.add_argument("--model", default="en_core_web_sm")
    parser.add_argument("--pretrained")
    parser.add_argument("--failures", action="store_true", help="list what fails")
    args = parser.parse_args()
    if args.action == "expand":
        srsly.write_jsonl(CASES, expand())
        return
    cases = list(srsly.read_jsonl(args.cases))
    passed, total = score(load_pipeline(args.model, args.pretrained), cases, args.failures)
    print("| Kind |", " | ".join(MEASURES), "|\n|---|---|---|---|")
    for kind in [*dict.fromkeys(case["kind"] for case in cases), "all"]:
        print(f"| {kind} |", *(f"{passed[kind, m]}/{total[kind, m]} |" for m in MEASURES))
    print("| rate |", *(f"{passed['all', m] / max(total['all', m], 1):.1%} |" for m in MEASURES))


if __name__ == "__main__":
    main()
