from scripts.evaluate_collections import Gold, Judged, judge, scores, titled_ranges


def test_titles_are_read_from_nested_brackets(tmp_path):
    brackets = ["(1-org-a-b-c-d-e-Bank_of_Oslo", "(3-x-a-b-c-d-e)", "(2-place-a-b-c-d-e-Oslo)1)"]
    rows = ("\t".join([str(i), *"_" * 8, f"Entity={own}"]) for i, own in enumerate(brackets, 1))
    (tmp_path / "a.conllu").write_text("\n".join(rows))
    assert list(titled_ranges(tmp_path / "a.conllu")) == [(2, 3, "Oslo"), (0, 3, "Bank_of_Oslo")]


def test_one_mention_of_ours_matches_one_gold_mention():
    gold = [Gold(0, 12, 0, "Bank_of_Oslo"), Gold(8, 12, 8, "Oslo")]
    assert [own.entity for own in judge("a", gold, [(0, 12, 7)])] == [7, None]
    assert [own.entity for own in judge("a", gold, [(8, 12, 5), (0, 4, 7)])] == [7, 5]


def test_only_pairs_across_documents_count():
    rows = [("a", "X", 1), ("a", "X", 1), ("b", "X", 1), ("c", "X", None), ("c", "Y", 1)]
    assert scores([Judged(*row) for row in rows]) == {"pairs": 5, "precision": 0.4, "recall": 0.4}
