from dataclasses import replace

import pytest

from spacy_latentcoref.corpora import formats
from spacy_latentcoref.corpora.document import Document
from spacy_latentcoref.corpora.links import get_links, set_links

MIA = "Mia=(1) lost her=(1) key and she=(1) cried"
HALF = "Mia=(1) lost her=(1) key and she cried"
TOM = "Tom=(1) says he=(1) won"


def test_the_json_and_the_table_agree(cli, conll):
    key, response = conll("key.conll", {"a": MIA}), conll("out.conll", {"a": HALF})
    result = cli.json("score", key, response)
    assert set(result) == {"mentions", "muc", "bcub", "ceafm", "ceafe", "blanc", "lea", "conll"}
    assert result["muc"] == pytest.approx({"recall": 0.5, "precision": 1, "f1": 2 / 3})
    rows = [line.split() for line in cli("score", key, response).stdout.splitlines()]
    assert ["MUC", "50.00", "100.00", "66.67"] in rows
    assert ["CoNLL", "69.40"] in rows


@pytest.mark.parametrize("ending", ["conll", "conllu", "jsonl", "jsonlines", "spacy"])
def test_documents_pair_by_name_in_any_order_and_format(cli, conll, tmp_path, ending):
    key = conll("key.conll", {"a": MIA, "b": TOM})
    formats.write(list(formats.read(key))[::-1], tmp_path / f"out.{ending}")
    assert cli.json("score", key, tmp_path / f"out.{ending}")["conll"] == 1


def test_documents_without_names_pair_by_order(cli, tmp_path):
    for name in ("gold", "mine"):
        record = '{"text": "Tom says he won", "clusters": [[[0, 3], [9, 11]]]}\n'
        (tmp_path / f"{name}.jsonl").write_text(record * 2)
    assert cli.json("score", tmp_path / "gold.jsonl", tmp_path / "mine.jsonl")["conll"] == 1


@pytest.mark.parametrize(
    ("documents", "message"),
    [
        ({"a": MIA}, "lacks 1 document(s) of the key: b"),
        ({"a": MIA, "b": TOM, "c": TOM}, "has 1 document(s) that the key lacks: c"),
        ({"a": MIA, "c": TOM}, "lacks 1 document(s) of the key: b (part 0); and it has"),
        ({"a": MIA, "b": f"Well {TOM}"}, "has 5 tokens, and 4 in the key"),
        ({"a": MIA, "b": "Tom=(1 says he won"}, "line 12"),
    ],
)
def test_a_response_to_another_text_is_an_error(cli, conll, documents, message):
    error = cli.error(
        "score", conll("key.conll", {"a": MIA, "b": TOM}), conll("x.conll", documents)
    )
    assert message in error
    assert "x.conll" in error


def test_other_word_forms_only_warn(cli, conll):
    key, response = conll("k.conll", {"a": TOM}), conll("r.conll", {"a": TOM.replace("won", "_")})
    result = cli("score", key, response)
    assert "token 4 of a (part 0) is '_', and 'won' in the key" in result.stderr
    assert result.stdout.split()[-1] == "100.00"


def test_a_key_without_entities_warns(cli, conll):
    key = conll("key.conll", {"a": "Tom=(1) won"})
    assert "no entity to score" in cli("score", key, key).stderr


def test_a_key_with_a_span_in_two_chains_scores_full_marks_against_itself(cli, corpus):
    files = sorted((corpus("gum") / "coref/ontogum/conllu").glob("*.conllu"))
    for path in files:
        result = cli("score", path, path)
        if "span of another" in result.stderr:
            assert result.stdout.split()[-1] == "100.00"
            return
    pytest.fail("No file has a repeated span.")


def test_each_genre_scores_as_it_would_alone(cli, conll):
    key = conll("key.conll", {"nw/a": MIA, "bc/b": MIA, "c\x1b[2J": TOM})
    response = conll("out.conll", {"nw/a": MIA, "bc/b": HALF, "c\x1b[2J": TOM})
    genres = cli.json("score", key, response, "--per-genre")["genres"]
    assert {name: part["muc"]["recall"] for name, part in genres.items()} == {
        "nw": 1,
        "bc": 0.5,
        "(none)": 1,
    }
    assert "F1 by genre" in cli("score", key, response, "--per-genre").stdout


def test_head_match_parses_files_that_have_no_heads(cli, conll):
    key = conll("key.conll", {"a": "The=(1 mayor of Oslo=1) said she=(1) won ."})
    cut = conll("cut.conll", {"a": "The=(1 mayor=1) of Oslo said she=(1) won ."})
    other = conll("other.conll", {"a": "The mayor of Oslo=(1) said she=(1) won ."})
    assert cli.json("score", key, cut)["muc"]["f1"] == 0
    assert cli.json("score", key, cut, "--match", "head")["conll"] == 1
    assert cli.json("score", key, other, "--match", "head")["muc"]["f1"] == 0
    assert "has a parser" in cli.error("score", key, cut, "--match", "head", "--model", "blank:en")


def test_head_match_takes_heads_from_the_keys_trees(cli, tmp_path):
    key = Document(
        "a",
        ["The", "mayor", "of", "Oslo", "hurt", "herself"],
        [[(0, 4), (5, 6)]],
        tags=["DT", "NN", "IN", "NNP", "VBD", "PRP"],
        constituents=[(0, 6, "S"), (0, 4, "NP"), (0, 2, "NP"), (2, 4, "PP"), (4, 6, "VP")],
    )
    paths = tmp_path / "key.conll", tmp_path / "out.conll"
    formats.write([key], paths[0])
    formats.write([replace(key, clusters=[[(0, 2), (5, 6)]])], paths[1])
    assert cli.json("score", *paths, "--match", "head", "--model", "unused")["conll"] == 1


def test_one_mention_type_forgives_only_entities_of_other_things(cli, tmp_path):
    words = ["Old", "Tom", "Ann", "he", "Oslo", "there", "rain", "it", "Eve", "Bob"]
    key = Document("a", words, [[(0, 2), (3, 4)], [(2, 3)], [(4, 5), (5, 6)], [(8, 9)], [(9, 10)]])
    key.mention_types = {m: "person" for cluster in key.clusters for m in cluster}
    key.mention_types |= {(4, 5): "place", (5, 6): "place"}
    key.heads, key.deps, key.pos = [1, *range(1, 10)], ["dep"] * 10, ["NOUN"] * 10
    paths = tmp_path / "key.spacy", tmp_path / "out.spacy"
    formats.write([key], paths[0])

    def muc(*clusters):
        formats.write([replace(key, clusters=list(clusters))], paths[1])
        result = cli.json("score", *paths, "--mention-type", "Person")["muc"]
        return result["recall"], result["precision"]

    tom = [(0, 2), (3, 4)]
    assert muc(tom, [(6, 7), (7, 8)], [(4, 5), (5, 6)]) == (1, 1)
    assert muc([*tom, (7, 8)]) == (1, 0.5)
    assert muc(tom, [(8, 9), (9, 10)]) == (1, 0.5)  # two people mentioned once
    assert muc(tom, [(1, 2), (7, 8)]) == (1, 0.5)  # a person with the wrong bounds
    assert "Choose from person, place" in cli.error("score", *paths, "--mention-type", "ship")


def test_winobias_by_type_and_stereotype(cli, conll):
    right = "The=(1 cook=1) paid the clerk as she=(1) left her job"
    names = [f"nw/dev_type1/{side}//{i}" for side in ("stereotype", "not_stereotype") for i in "01"]
    answers = [
        right,
        "The=(1 cook=1) paid the clerk as she=(1) left her=(1) job",
        right,
        "The=(1 cook=1) paid the=(1 clerk=1) as she=(1) left her job",
    ]
    key = conll("key.conll", dict.fromkeys(names, right))
    response = conll("out.conll", dict(zip(names, answers, strict=True)))
    sides = cli.json("score", key, response)["winobias"]["type1"]
    accuracy = {side: part["accuracy"] for side, part in sides.items()}
    assert accuracy == {"pro": 1, "anti": 0.5, "average": 0.75, "difference": 0.5}
    assert sides["anti"]["conll"] == pytest.approx((0.8 + 0.8 + 0.9) / 3)
    assert "Anti-stereotyped" in cli("score", key, response).stdout


def test_compare_marks_a_steady_gain(cli, conll):
    key = conll("key.conll", dict.fromkeys("abcdef", MIA))
    poor = conll("poor.conll", dict.fromkeys("abcdef", HALF))
    result = cli.json("compare", key, poor, key)
    assert result["muc"] == pytest.approx(
        {"first": 2 / 3, "second": 1, "difference": 1 / 3, "p": 2 / 64, "significant": True}
    )
    assert cli("compare", key, poor, key).stdout.split()[-3:] == ["+30.60", "0.0312", "*"]
    assert cli.json("compare", key, poor, poor, "--test", "t-test")["conll"]["p"] == 1


def test_compare_warns_when_it_has_too_few_documents(cli, conll):
    key = conll("key.conll", {"a": MIA})
    assert "no difference can be significant" in cli("compare", key, key, key).stderr


@pytest.mark.parametrize("ending", ["conll", "conllu"])
def test_tokens_of_whitespace_need_not_be_on_both_sides(cli, tmp_path, ending):
    text, lines = tmp_path / "text.jsonl", tmp_path / f"lines.{ending}"
    text.write_text('{"text": "\\nTom  won.\\n\\nHe left.", "clusters": [[[1, 4], [12, 14]]]}\n')
    (document,) = formats.read(text)
    set_links(document, {(6, 7): (1, 2)})
    formats.write([document], lines)
    for pair in ((text, lines), (lines, text)):
        assert cli.json("score", *pair)["conll"] == 1
    if ending == "conllu":
        assert get_links(*formats.read(lines)) == {(3, 4): (0, 1)}


@pytest.mark.parametrize("documents", [{"a": HALF, "b": TOM}, {"b": TOM}])
def test_names_pick_a_fold_from_both_sides(cli, conll, tmp_path, documents):
    key, response = conll("key.conll", {"a": MIA, "b": TOM}), conll("out.conll", documents)
    (tmp_path / "fold.txt").write_text("b\n")
    assert cli.json("score", key, response, "--names", tmp_path / "fold.txt")["conll"] == 1
