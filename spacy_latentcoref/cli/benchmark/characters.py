"""Whether a book's characters hold together and stay apart, judged by their names alone."""

from collections import Counter
from itertools import combinations

from spacy.matcher import PhraseMatcher
from spacy.tokens import Doc

from spacy_latentcoref.cli.benchmark.tools import Figures
from spacy_latentcoref.errors import LatentCorefError


def judge_characters(doc: Doc, names: list[str], prefix: str) -> Figures:
    cluster_at = _cluster_of_each_head(doc, prefix)
    counts: dict[str, Counter[str | None]] = {}
    for name in names:
        counts[name] = Counter(
            next((cluster_at[i] for i in reversed(found) if i in cluster_at), None)
            for found in _occurrences(doc, name)
        )
        if not counts[name]:
            raise LatentCorefError(f"The name '{name}' is not in the book. Check its spelling.")
    largest = {
        name: next((key for key, _ in count.most_common() if key), None)
        for name, count in counts.items()
    }
    figures = {}
    for name, count in counts.items():
        others = {key for other, key in largest.items() if key and other != name}
        figures[name] = {
            "occurrences": count.total(),
            "share_in_largest_cluster": count[largest[name]] / count.total()
            if largest[name]
            else 0,
            "in_another_characters_cluster": sum(count[key] for key in others),
        }
    merged = [[a, b] for a, b in combinations(counts, 2) if largest[a] and largest[a] == largest[b]]
    return {"names": figures, "merged": merged}


def _cluster_of_each_head(doc: Doc, prefix: str) -> dict[int, str]:
    """Of mentions with one head, as "Carol" and "Carol and Will" have, the shortest counts."""
    heads = [
        (len(span), span.start + offset, key)
        for key, group in doc.spans.items()
        if key.startswith(f"{prefix}_")
        for span, offset in zip(group, group.attrs["heads"], strict=True)
    ]
    return {head: key for _, head, key in sorted(heads, reverse=True)}


def _occurrences(doc: Doc, name: str) -> list[range]:
    """Where the name stands alone: "Mrs. Kennicott" is no occurrence of "Kennicott"."""
    matcher = PhraseMatcher(doc.vocab)
    matcher.add("name", [Doc(doc.vocab, words=name.split())])

    def continues_name(i: int, step: int) -> bool:
        # Books are wrapped, so a line may end inside a name.
        if 0 <= i < len(doc) and doc[i].is_space and doc[i].text.count("\n") < 2:
            i += step
        return 0 <= i < len(doc) and doc[i].pos_ == "PROPN" and doc[i].text[0].isupper()

    return [
        range(start, end)
        for _, start, end in matcher(doc)
        if not continues_name(start - 1, -1) and not continues_name(end, 1)
    ]
