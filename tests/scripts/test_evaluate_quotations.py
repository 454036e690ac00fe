from spacy.tokens import Doc

from scripts.evaluate_quotations import count, read_excerpt
from scripts.project import measuring
from scripts.project.settings import Settings
from spacy_latentcoref.output.view import CorefView

FILES = {
    "coref/tsv/tale.txt": "“ I go , ” said old Ann .\n“ Stay , ” said Bob .\nGo !\n"
    "“ No , ” she said .\n",
    "coref/tsv/tale.ann": "MENTION T1 0 6 0 7\nMENTION T2 1 5 1 5\nCOREF T1 Ann\nCOREF T2 Bob\n"
    "MENTION T3 3 4 3 4\nCOREF T3 Ann\n",
    "quotations/tsv/tale.ann": "QUOTE Q1 0 0 0 4\nQUOTE Q2 1 0 1 3\nQUOTE Q3 2 0 2 1\n"
    "ATTRIB Q1 Ann\nATTRIB Q2 Ann\nATTRIB Q3 Bob\nQUOTE Q4 3 0 3 3\nATTRIB Q4 Ann\n",
}


def write(folder, files):
    for name, text in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text.replace(" ", "\t") if name.endswith("ann") else text, "utf-8")


def test_the_projects_step_reports(parser, tmp_path, capsys):
    write(tmp_path / "litbank", FILES)
    write(tmp_path / "litbank-splits/data/litbank_tenfold_splits/0", {"test.ids": "tale.tsv\n"})
    measuring.quotations(Settings(assets=tmp_path))
    assert "Gold quotations found: 75.0% (3 of 4)" in capsys.readouterr().out


def test_right_wrong_and_missed_quotations(parser, tmp_path):
    write(tmp_path, FILES)
    excerpt = read_excerpt(tmp_path, "tale")
    doc = parser(Doc(parser.vocab, words=excerpt.words))
    found = {"gold": 4, "found": 3, "matched": 3, "predicted": 3}
    # Ann's two mentions are apart, so only one of them can be her cluster.
    assert count(excerpt, CorefView(doc)) == found | {"most": 2, "paired": 1}
    doc.spans["coref_clusters_1"] = [doc[6:8], doc[22:23]]
    assert count(excerpt, CorefView(doc)) == found | {"most": 2, "paired": 2}
