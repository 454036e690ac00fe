import shutil
from dataclasses import replace

import pytest
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from spacy_latentcoref.corpora import formats
from spacy_latentcoref.corpora.docs import to_doc
from spacy_latentcoref.corpora.document import Document
from spacy_latentcoref.corpora.links import set_links
from spacy_latentcoref.evaluation.kinds import mention_kinds

MARKUP = "</script><img/src=x/onerror=alert(1)>&amp;{{7*7}}<!--"
TOKENS = f"Mia/NNP met/VBD Tom/NNP she/PRP {MARKUP}/SYM he/PRP the/DT girl/NN it/PRP me/PRP that/DT"


def story(*clusters, name=MARKUP):
    words, tags = zip(*(token.rsplit("/", 1) for token in TOKENS.split()), strict=True)
    heads = [7 if word == "the" else 1 for word in words]
    mentions = [[(6, 8) if i == 7 else (i, i + 1) for i in cluster] for cluster in clusters]
    return Document(name, list(words), mentions, tags=list(tags), heads=heads, deps=["dep"] * 11)


@pytest.fixture
def write(tmp_path):
    def to_file(name, *documents):
        formats.write(documents, tmp_path / name)
        return tmp_path / name

    return to_file


def test_kinds_of_mention():
    kind = mention_kinds(story())
    assert [kind(m) for m in [(0, 1), (1, 2), (3, 4), (6, 8), (8, 9), (9, 10), (10, 11)]] == [
        *("name", "other", "he/she", "noun", "it/they", "I/you/we", "other")
    ]


def test_the_english_one_is_in_none_of_the_pronoun_classes():
    morphs = ["Number=Sing|Person=3|PronType=Prs"]
    document = Document("a", ["one"], pos=["PRON"], morphs=morphs, heads=[0])
    assert mention_kinds(document)((0, 1)) == "other"


def test_pronouns_of_a_language_without_a_profile_are_classed_by_morphology():
    morphs = [
        "Gender=Fem|Number=Sing|Person=3|PronType=Prs",
        "Gender=Masc|Number=Plur|Person=3|PronType=Prs",
        "Number=Sing|Person=1|PronType=Prs",
    ]
    document = Document("a", ["ela", "eles", "eu"], pos=["PRON"] * 3, morphs=morphs, heads=[0] * 3)
    kind = mention_kinds(document, "pt")
    assert [kind((i, i + 1)) for i in range(3)] == ["he/she", "it/they", "I/you/we"]


@pytest.mark.filterwarnings("ignore:Left out")
@pytest.mark.parametrize("file", ["out.jsonl", "out.conllu", "out.spacy", "resolver.spacy"])
def test_a_file_carries_the_systems_own_links(cli, write, tmp_path, file):
    key, response = story([0, 3, 7], name="a"), story([0, 2, 3], name="a")
    if file == "resolver.spacy":
        doc = to_doc(response, Vocab(), annotations=False)
        doc.spans["coref_clusters_1"].attrs["antecedents"] = [-1, 0, 0]
        DocBin(docs=[doc], store_user_data=True).to_disk(tmp_path / file)
    else:
        set_links(response, {(2, 3): (0, 1), (3, 4): (0, 1)})
        write(file, response)
    arguments = "analyze", write("key.spacy", key), tmp_path / file, "-o", tmp_path / "page.html"
    (result,) = cli.json(*arguments).values()
    assert result["precision"]["he/she"] == {"errors": 0, "correct": 1}
    assert result["precision"]["Both name"] == {"errors": 1, "correct": 0}
    assert result["recall"]["Mixed"] == {"errors": 1, "max": 1}
    assert "does not record" not in cli(*arguments).stderr


def test_bare_files_are_parsed_and_their_links_assumed(cli, conll, tmp_path):
    key = conll("key.conll", {"a": "Mia=(1) told Tom that she=(1) had won ."})
    response = conll("out.conll", {"a": "Mia told Tom=(1) that she=(1) had won ."})
    result = cli("analyze", key, response, "-o", tmp_path / "page.html")
    assert "heads come from en_core_web_sm" in result.stderr
    assert "does not record 1 of its links" in result.stderr
    rows = [line.split() for line in result.stdout.splitlines()]
    assert ["out", "1", "1", "100%", "1", "1", "100%"] in rows
    assert ["out", "0", "0", "0", "0", "1", "0", "0"] in rows


def test_an_input_is_never_overwritten(cli, write):
    key = write("key.spacy", story([0, 3]))
    assert "part of the input" in cli.error("analyze", key, key, "-o", key)


def test_the_page_in_a_browser(cli, write, tmp_path):
    api = pytest.importorskip("playwright.sync_api", reason="needs playwright")

    def copies(document):
        return [document, *(replace(document, name=f"copy {i}") for i in range(29))]

    key = write("key.spacy", *copies(story([0, 3, 7], [2, 5])))
    first = write("<b>first.spacy", *copies(story([0, 3])))
    second = write("second.spacy", *copies(story([0, 3, 5, 7])))
    path = tmp_path / "page.html"
    cli("analyze", key, first, second, "-o", path)
    with api.sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        except api.Error as error:
            pytest.skip(f"needs Chromium: {error.message.splitlines()[0]}")
        page, problems = browser.new_page(offline=True), []
        page.on("pageerror", problems.append)
        page.on("request", lambda request: request.url == path.as_uri() or problems.append(request))
        page.goto(path.as_uri())
        cards = page.locator("#errors li")

        def count(**filters):
            for name, label in filters.items():
                page.select_option(f"#{name}", label=label)
            return page.inner_text("#count")

        assert (count(), cards.count()) == ("120 errors", 50)
        page.click("#more")
        page.click("#more")
        assert cards.count() == 120
        assert page.is_hidden("#more")
        assert count(document=MARKUP) == "4 errors"
        assert count(system="Only second") == "2 errors"
        assert count(system="Both systems") == "1 error"
        assert count(system="<b>first") == "2 errors"
        assert count(**{"class": "Mixed"}) == "1 error"
        assert cards.locator(".context mark").all_inner_texts() == ["Mia", "the girl"]
        assert f"she {MARKUP} he" in cards.locator(".context").inner_text()
        assert cards.locator("dt").all_inner_texts() == ["Key", "<b>first", "second"]
        assert cards.locator("dd").all_inner_texts() == [
            "Mia · she · the girl",
            "the anaphor is in no entity",
            "Mia · she · he · the girl",
        ]
        assert count(side="Precision") == "0 errors"
        assert count(system="Any system", **{"class": "All classes"}) == "2 errors"
        page.fill("#search", "GIRL")
        assert count() == "1 error"
        assert page.locator("img, b").count() == 0
        assert not problems
