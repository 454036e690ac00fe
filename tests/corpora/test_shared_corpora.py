"""Every open corpus loads, and those with known defects lose only those."""

import pytest

from spacy_latentcoref.corpora.formats import Report, read

REPEATS = "repeats of a span in another chain"
NARC = {
    "relations of the type 'Bridging'": 1060,
    "split antecedents that lack a member": 19,
    "discontinuous mentions": 531,
    "mentions off token boundaries": 11,
    REPEATS: 8,
}


@pytest.mark.parametrize(
    ("place", "format", "size", "left_out"),
    [
        ("gum/coref/ontogum/conllu", None, (255, 250_290, 33_040), {REPEATS: 8}),
        ("gum/dep", None, (255, 250_290, 70_017), {}),
        ("litbank/coref/conll", None, (100, 210_532, 29_103), {}),
        ("gerdracor", None, (84, 542_421, 119_808), {"unbalanced coreference brackets": 10}),
        ("openboek", None, (9, 103_522, 23_633), {}),
        ("narc", None, (357, 257_665, 77_028), NARC),
        ("democrat", "conll", (76, 56_783, 14_786), {}),
        ("democrat", "jsonlines", (93, 58_794, 15_348), {}),
        (
            "ancora",
            None,
            (131, 45_888, 7_161),
            {},
        ),
        ("gap/gap-validation.tsv", None, (454, 38_213, 784), {}),
        ("winobias", None, (1_584, 21_680, 3_198), {}),
        ("ud-arabic-pud", None, (1_000, 20_747, 0), {}),
        ("ud-chinese-gsdsimp", None, (2, 24_675, 0), {}),
    ],
)
def test_the_corpus_loads(corpus, place, format, size, left_out):
    name, _, rest = place.partition("/")
    report = Report()
    documents = read(corpus(name) / rest, format, skip_defects=bool(left_out), report=report)
    sizes = [(1, len(d.words), sum(map(len, d.clusters))) for d in documents]
    assert (tuple(map(sum, zip(*sizes, strict=True))), report.counts) == (size, left_out)


def test_gum_has_the_same_clusters_in_two_formats_and_takes_its_trees(corpus):
    gum = corpus("gum")
    for path in sorted((gum / "coref/ontogum/conllu").iterdir())[::20]:
        (document,) = read(path, keep_repeated=True, trees=gum / "const")
        (other,) = read(gum / f"coref/ontogum/conll/{path.stem}.conll", keep_repeated=True)
        assert sorted(other.clusters) == sorted(document.clusters)
        assert [
            (a, b) for a, b, label in document.constituents if label == "ROOT"
        ] == document.sentences()
