"""A small corpus of our own in the layout of the CoNLL-2012 shared task."""

import json
from pathlib import Path

import pytest
import spacy

from spacy_latentcoref.corpora.formats import read
from spacy_latentcoref.weights import finder as weights

# Names, a verb, nouns, a pronoun, and the tags of a name, a verb, a noun and a pronoun.
WORDS = {
    "english": ("Omar Ivan Hugo Raj", "saw", "rain snow smoke", "He", "NNP VBD NN PRP"),
    "chinese": ("张伟 李明 王强 刘洋", "看见", "雨 雪 烟", "他", "NR VV NN PN"),
    "arabic": ("عمر خالد سعيد حسن", "رأى", "المطر الثلج الدخان", "هو", "NNP VBD NN PRP"),
}
CODES = {"english": "en", "chinese": "zh", "arabic": "ar"}


def conll(language, number, label="VP", coreference=True):
    names, verb, nouns, pronoun, tags = (text.split() for text in WORDS[language])
    name, lines = f"nw/own/00/own_{number:04}", []
    for part in range(2):
        lines.append(f"#begin document ({name}); part {part:03}")
        subjects = [(names[(number + part) % 4], tags[0], "(PERSON)"), (pronoun[0], tags[3], "*")]
        for index, (subject, tag, entity) in enumerate(subjects):
            rows = [
                (subject, tag, "(TOP(S(NP*)", entity, "(1)" if coreference else "-"),
                (verb[0], tags[1], f"({label}*", "*", "-"),
                (nouns[(number + index) % 3], tags[2], "(NP*))", "*", "-"),
                (".", ".", "*))", "*", "-"),
            ]
            for token, (word, tag, bit, entity, chain) in enumerate(rows):
                lines.append(f"{name} {part} {token} {word} {tag} {bit} - - - - {entity} {chain}")
            lines.append("")
        lines.append("#end document")
    return "\n".join(lines) + "\n"


def lay(root, language, sizes=(6, 1, 2)):
    """As in the shared task, the test split's predicted trees are apart, without coreference."""
    for split, size in zip(("train", "development", "test"), sizes, strict=True):
        for number in range(size):
            release = "v9" if split == "test" else "v4"
            auto = conll(language, number, "UCP", coreference=split != "test")
            for version, kind, text in [
                ("v4", "gold", conll(language, number)),
                (release, "auto", auto),
            ]:
                folder = root / version / f"data/{split}/data/{language}/annotations/nw/own/00"
                folder.mkdir(parents=True, exist_ok=True)
                (folder / f"own_{number:04}.{version}_{kind}_conll").write_text(text, "utf-8")
    return root


@pytest.mark.parametrize("language", CODES)
def test_trains_and_scores_with_its_own_trees(project, step, language):
    code = CODES[language]
    root = lay(project / "my corpora" / "conll-2012", language)
    variables = ["corpus=ontonotes", f"ontonotes={root}", f"language={code}"]
    variables += {"en": ["variant=ranking_latent"], "zh": ["model=blank:zh"], "ar": []}[code]
    for name in ("convert", "parse", "fit", "evaluate"):
        step(name, *variables, "epochs=2")
    name = f"ontonotes-{code}-{'ranking_latent' if code == 'en' else 'default'}"
    meta = weights.read(weights.find(f"training/{name}", code)).meta
    assert meta["recipe"]["trees"] == {"@misc": "latentcoref.CorpusTrees.v1"}
    assert json.loads(Path(f"metrics/{name}/test.json").read_text())["conll"] > 0.9
    assert len(list(read(f"metrics/{name}/test.spacy"))) == 4
    if code == "en":
        trees = {"components.latent_coref.trees": {"@misc": "latentcoref.DependencyTrees.v1"}}
        doc = spacy.load(f"training/{name}", config=trees)("Omar saw rain. He saw snow.")
        assert {mention.text for mention in doc.spans["coref_clusters_1"]} >= {"Omar", "He"}
    else:
        assert language.title() in meta["recipe"]["features"]["@misc"]


@pytest.mark.parametrize(("trees", "label"), [("auto", "UCP"), ("gold", "VP")])
def test_predicted_or_gold_trees_each_with_gold_clusters(project, step, trees, label):
    lay(project / "assets/conll-2012", "english")
    step("convert", "corpus=ontonotes", f"ontonotes_trees={trees}")
    documents = list(read("corpus/ontonotes-en/gold/train.spacy"))
    assert len(documents) == 12
    assert (1, 3, label) in documents[0].constituents
    assert documents[0].clusters == [[(0, 1), (4, 5)]]


def test_faults_of_the_folder_are_named(project, step):
    assert "--vars.ontonotes PATH" in step("convert", "corpus=ontonotes", fails=True)
    root = lay(project / "assets/conll-2012", "english", (1, 1, 1))
    assert "data/arabic/annotations" in step(
        "convert", "corpus=ontonotes", "language=ar", fails=True
    )
    (auto,) = root.glob("v4/data/train/**/*auto_conll")
    auto.write_text(conll("english", 0).partition("#end document")[0] + "#end document\n")
    assert "parts or tokens are not those of" in step("convert", "corpus=ontonotes", fails=True)
    auto.unlink()
    assert "--vars.ontonotes_trees gold" in step("convert", "corpus=ontonotes", fails=True)
    for file in list(root.rglob("*_conll")):
        file.rename(file.with_name(file.name.replace("_conll", "_skel")))
    assert "skeleton2conll.sh" in step("convert", "corpus=ontonotes", fails=True)


def test_the_conll_formatted_release_trains_only_on_what_was_annotated(project, step):
    for split in ("train", "development"):
        folder = project / f"release/data/{split}/data/english/annotations/nw/own/00"
        folder.mkdir(parents=True)
        (folder / "own_0000.gold_conll").write_text(conll("english", 0))
        bare = conll("english", 1, coreference=False).replace("own_0001 0 ", "own_0001 -1 ")
        (folder / "own_0001.gold_conll").write_text(bare)
    printed = step("convert", "corpus=ontonotes", "ontonotes=release", "ontonotes_trees=gold")
    assert printed.count("not annotated for coreference: 1") == 2
    assert {d.name for d in read("corpus/ontonotes-en/gold/dev.spacy")} == {"nw/own/00/own_0000"}
