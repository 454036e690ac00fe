import json
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_latentcoref.corpora.document import Document
from spacy_latentcoref.corpora.formats import Report, read, write
from spacy_latentcoref.errors import InputError, LatentCorefError

TEXT = "🙂 Helen\nLi met Marcus. They left."


def region(name, words, **changes):
    start = TEXT.index(words)
    copied = words.replace("\n", "\\n")
    value = {"start": start, "end": start + len(words), "text": copied, "labels": ["Mention"]}
    return {"id": name, "type": "labels", "value": value | changes}


def arrow(a, b, *labels, direction="right"):
    return {"type": "relation", "from_id": a, "to_id": b, "direction": direction, "labels": labels}


def export(*annotations):
    return json.dumps([{"id": 4, "data": {"text": TEXT}, "annotations": annotations}])


def submit_all(tasks):
    """What Label Studio exports once every prediction is submitted unchanged."""
    listed = json.loads(tasks.read_text("utf-8"))
    tasks.write_text(json.dumps([task | {"annotations": task["predictions"]} for task in listed]))


def mentions(document):
    offsets = document.offsets()
    return [
        ["".join(document.text[offsets[a][0] : offsets[b - 1][1]].split()) for a, b in cluster]
        for cluster in document.clusters
    ]


@st.composite
def documents(draw):
    words = draw(st.lists(st.sampled_from(["Al", "Zoë", "🙂", "e-mail", "<b>", "\\n"]), min_size=3))
    gaps = st.sampled_from(["\n", "\r\n", "\r", "  ", "\t", "\u2028", "\xa0", "\n\n"])
    last = len(words) - 1
    document = Document("a/b c", words, spaces=[True] * last + [False])
    document.gaps = draw(st.dictionaries(st.integers(-1, last - 1), gaps))
    edges = st.integers(0, last)
    spans = st.tuples(edges, edges).map(lambda pair: (min(pair), max(pair) + 1))
    owners = draw(st.dictionaries(spans, st.integers(0, 2)))
    clusters = [sorted(span for span in owners if owners[span] == i) for i in range(3)]
    document.clusters = sorted(filter(None, clusters))
    if all(clusters):
        document.members = {tuple(clusters[0]): sorted(map(tuple, clusters[1:]))}
    return document


@pytest.mark.parametrize("format", ["brat", "labelstudio"])
@given(documents())
def test_what_no_one_changes_comes_back(tmp_path_factory, format, document):
    path = tmp_path_factory.mktemp(format) / "out"
    write([document], path, format)
    if format == "labelstudio":
        submit_all(path)
    (copy,) = read(path)
    assert copy.text == document.text.replace("\r\n", "\n").replace("\r", "\n")
    assert mentions(copy) == mentions(document)
    assert copy.member_indices() == document.member_indices()


def test_tasks_use_only_what_the_config_declares(samples, tmp_path):
    write(read(samples / "story.ann"), tmp_path / "tasks.json", "labelstudio")
    config = ElementTree.parse(tmp_path / "tasks.config.xml")
    (task,) = json.loads((tmp_path / "tasks.json").read_text("utf-8"))
    text = task["data"][config.find("Text").get("value").removeprefix("$")]
    results = task["predictions"][0]["result"]
    regions = {each["id"]: each for each in results if each["type"] == "labels"}
    for each in regions.values():
        labels = config.find(f"Labels[@name='{each['from_name']}'][@toName='{each['to_name']}']")
        assert each["value"]["labels"] == [label.get("value") for label in labels]
    words = {k: text[each["value"]["start"] : each["value"]["end"]] for k, each in regions.items()}
    arrows = [each for each in results if each["type"] == "relation"]
    assert [(words[each["from_id"]], words[each["to_id"]]) for each in arrows] == [
        ("her", "Zoë"),
        ("She", "her"),
        ("it", "her key"),
    ]
    assert config.find(f"Relations/Relation[@value='{arrows[0]['labels'][0]}']") is not None


def test_an_export_as_people_annotate(load):
    result = [
        *(region("a", "Helen\nLi"), region("b", " Marcus"), region("c", "They")),
        *(region("d", "left"), arrow("d", "c"), arrow("a", "b", "Knows")),
        arrow("c", "a", "Split_antecedent"),
        arrow("b", "c", "Split_antecedent", direction="left"),
    ]
    report = Report()
    (document,) = load("project.json", export({"result": result}), report=report)
    assert (document.name, document.text) == ("project-4", TEXT)
    assert mentions(document) == [["HelenLi"], ["Marcus"], ["They", "left"]]
    assert document.member_indices() == {2: [0, 1]}
    assert report.counts == {"relations of the type 'Knows'": 1}


def test_which_annotation_counts(load):
    def chosen(*changes):
        words = ["Marcus", "They"]
        annotations = [
            {"result": [region("a", w)]} | c for w, c in zip(words, changes, strict=True)
        ]
        return [mentions(each) for each in load("a.json", export(*annotations), report=Report())]

    new, old = {"updated_at": "2025-02-01T10:00:00Z"}, {"updated_at": "2025-01-01T10:00:00Z"}
    assert chosen(new, old) == [[["Marcus"]]]
    assert chosen(new, old | {"ground_truth": True}) == [[["They"]]]
    assert chosen(new | {"was_cancelled": True}, old) == [[["They"]]]
    assert chosen({"was_cancelled": True}, {"was_cancelled": True}) == []


def test_unchecked_predictions_are_not_gold(samples, tmp_path):
    write(read(samples / "story.ann"), tmp_path / "tasks.json", "labelstudio")
    report = Report()
    assert list(read(tmp_path / "tasks.json", report=report)) == []
    assert report.counts == {"tasks without an annotation": 1}


@pytest.mark.parametrize(
    ("result", "message"),
    [
        (region("a", "Marc"), "token boundaries"),
        (region("a", "Marcus", text="Helen"), "not 'Helen'"),
        (region("a", "They", start=90, end=99, text=None), "not a range"),
        (arrow("a", "b"), "not a marked span"),
    ],
)
def test_defects_of_an_export(load, result, message):
    with pytest.raises(InputError, match=f"Item 1: .*{message}"):
        load("a.json", export({"result": [result]}))
    assert load("a.json", export({"result": [result]}), skip_defects=True, report=Report())


def test_json_min_is_named(load):
    with pytest.raises(InputError, match="JSON-MIN does not keep"):
        load("a.json", json.dumps([{"text": "Hi", "label": [], "annotation_id": 1}]))


def test_json_files_in_a_folder_are_read_only_on_request(load, tmp_path):
    load("a.json", export({"result": []}))
    assert load("b.conll", "d 0 0 Hi (1)") == list(read(tmp_path))
    assert [document.text for document in read(tmp_path, "labelstudio")] == [TEXT]
    with pytest.raises(LatentCorefError, match="--to labelstudio"):
        write([], tmp_path / "c.json")


def test_brats_files(tmp_path):
    document = Document("../a", ["Al", "Li", "he"], [[(0, 2), (2, 3)]], gaps={0: "\r\n"})
    write([document, Document("A", ["x"])], tmp_path, "brat")
    names = ["A-2.ann", "A-2.txt", "a.ann", "a.txt", "annotation.conf"]
    assert sorted(path.name for path in tmp_path.iterdir()) == names
    assert (tmp_path / "a.txt").read_bytes() == b"Al\nLi he"
    assert (tmp_path / "a.ann").read_text().splitlines() == [
        "T1\tMention 0 2;3 5\tAl Li",
        "T2\tMention 6 8\the",
        "R1\tCoreference Arg1:T2 Arg2:T1\t",
    ]
    with pytest.raises(InputError, match="no corrections are replaced"):
        write([document], tmp_path, "brat")
