import pytest

from scripts.type_litbank import main
from spacy_latentcoref.corpora.formats import read

ROWS = [["old (0", "Ann 0)", "left"], ["She (0)", "saw", "Rome (1)"]]
MENTIONS = ["T1 0 0 0 1 old_Ann PER PROP", "T2 1 0 1 0 She PER PRON", "T3 1 2 1 2 Rome GPE PROP"]


def convert(assets, mentions, **saving):
    conll = ["#begin document (tale); part 0"]
    for sentence in ROWS:
        for i, (word, *mark) in enumerate(map(str.split, sentence)):
            conll.append("\t".join(["tale", "0", str(i), word, *"________", "".join(mark)]))
        conll.append("")
    lines = [f"MENTION {line}".replace(" ", "\t").replace("_", " ") for line in mentions]
    files = {
        "litbank-splits/data/litbank_tenfold_splits/0/test.ids": "tale.tsv\n",
        "litbank/coref/conll/tale.conll": "\n".join([*conll, "#end document"]),
        "litbank/coref/tsv/tale.txt": "old Ann left\nShe saw Rome\n",
        "litbank/coref/tsv/tale.ann": "\n".join([*lines, "COREF\tT1\tAnn-0"]),
    }
    for name, text in files.items():
        (assets / name).parent.mkdir(parents=True, exist_ok=True)
        (assets / name).write_text(text, **saving)
    main(assets, assets / "typed.spacy", "test")
    return list(read(assets / "typed.spacy"))


@pytest.mark.parametrize("saving", [{}, {"encoding": "utf-8-sig", "newline": "\r\n"}])
def test_each_mention_gets_its_type(tmp_path, saving):
    (document,) = convert(tmp_path, MENTIONS, **saving)
    assert document.clusters == [[(0, 2), (3, 4)], [(5, 6)]]
    assert document.mention_types == {(0, 2): "person", (3, 4): "person", (5, 6): "gpe"}


@pytest.mark.parametrize("line", ["T2 1 1 1 1 She PER PRON", "T2 7 0 7 0 She PER PRON", "T2 1"])
def test_a_mention_that_does_not_fit_is_named(tmp_path, line):
    with pytest.raises(SystemExit, match=r"tale\.ann, line 2: The mention does not fit"):
        convert(tmp_path, [MENTIONS[0], line])


@pytest.mark.parametrize(
    ("name", "message"),
    [("tale.ann", "lacks 3 mention"), ("tale.conll", "has 0 documents"), ("test.ids", "is empty")],
)
def test_an_emptied_file_is_named_and_the_output_stays(tmp_path, name, message):
    before = convert(tmp_path, MENTIONS)
    next(tmp_path.rglob(name)).write_text("")
    with pytest.raises(SystemExit, match=f"{name}: .*{message}"):
        main(tmp_path, tmp_path / "typed.spacy", "test")
    assert list(read(tmp_path / "typed.spacy")) == before
