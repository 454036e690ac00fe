import pytest

from tests.real_corpora import find_corpus


@pytest.fixture
def places(tmp_path):
    return {place: tmp_path / place for place in ("unpacked", "fetched", "shared")}


def put(folder):
    folder.mkdir(parents=True)
    (folder / "gap-validation.tsv").touch()
    return folder


def test_a_fetched_corpus_serves_unless_one_is_unpacked(places):
    for place in ("fetched", "unpacked"):
        folder = put(places[place] / "gap")
        try:
            assert find_corpus("gap", **places) == folder
        except pytest.skip.Exception:
            pytest.fail(f"The {place} corpus was not found.")


@pytest.mark.parametrize(
    ("name", "reason"),
    [("gum", "fetch . --vars.corpora gum"), ("ud-arabic-pud", "cannot fetch it")],
)
def test_a_corpus_that_is_nowhere_skips_with_the_reason(places, name, reason):
    put(places["fetched"] / "gap")
    with pytest.raises(pytest.skip.Exception, match=reason):
        find_corpus(name, **places)
