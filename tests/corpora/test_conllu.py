import io
from dataclasses import replace

import pytest
from spacy.vocab import Vocab
from udapi.core.document import Document as UdapiDocument
from udtools import Validator

from spacy_latentcoref.corpora.alignment import align
from spacy_latentcoref.corpora.docs import from_doc, to_doc
from spacy_latentcoref.corpora.document import Document
from spacy_latentcoref.corpora.formats import Report, read, write
from spacy_latentcoref.corpora.hosted import Attached, Dropped, phrases
from spacy_latentcoref.errors import InputError


def sentence(*miscs, heads=None):
    heads = heads or [0] + [1] * (len(miscs) - 1)
    pairs = enumerate(zip(heads, miscs, strict=True), 1)
    return (
        "".join(f"{i}\tw\t_\t_\t_\t_\t{head}\tdep\t_\t{misc}\n" for i, (head, misc) in pairs) + "\n"
    )


def udapi_view(path):
    """Continuous mentions that have words, with their heads, over the words of the whole file."""
    document = UdapiDocument()
    document.from_conllu_string(path.read_text("utf-8"))
    index = {node: i for i, node in enumerate(document.nodes)}
    clusters, heads = [], {}
    for entity in document.coref_entities:
        clusters.append([])
        for mention in entity.mentions:
            words = [index[word] for word in mention.words if word in index]
            if words and "," not in mention.span:
                clusters[-1].append((words[0], words[-1] + 1))
                heads[clusters[-1][-1]] = index.get(mention.head)
    return [node.form for node in index], sorted(sorted(c) for c in clusters if c), heads


def assert_udapi_agrees(path, *, with_heads=True):
    words, clusters, heads = [], [], {}
    for document in read(path, report=Report(), keep_repeated=True):
        at = len(words)
        clusters += [[(at + a, at + b) for a, b in phrases(c)] for c in document.clusters]
        heads |= {(at + a, at + b): at + head for (a, b), head in document.mention_heads.items()}
        words += document.words
    expected = udapi_view(path)
    assert (words, sorted(filter(None, clusters))) == expected[:2]
    if with_heads:
        assert heads == {mention: head for mention, head in expected[2].items() if head is not None}


@pytest.fixture
def story(samples):
    return next(read(samples / "story.conllu", report=Report()))


def test_corefud(samples, strings):
    report = Report()
    (document,) = read(samples / "story.conllu", report=report)
    assert (document.name, document.genre) == ("cuento", "fiction")
    assert strings(document) == [["Inés", "odia"], ["el café", "Lo"]]
    assert document.clusters[0] == [(0, 1), Dropped((7, 8))]
    assert report.counts == {"discontinuous mentions": 1}
    assert document.mention_heads == {(0, 1): 0, (3, 5): 4, (6, 7): 6}
    assert document.mention_types[3, 5] == "place"
    assert document.multiwords == [(2, 4, "del")]
    assert document.text == "Inés salió de el café. Lo odia y pan come seco. "
    assert document.speakers == ["Ana María"] * 6 + [""] * 7
    assert document.heads == [1, 1, 4, 4, 1, 1, 7, 7, 10, 10, 7, 9, 7]
    assert_udapi_agrees(samples / "story.conllu")


def test_a_round_trip_gives_the_same_bytes(samples, story, tmp_path):
    write([story], tmp_path / "out.conllu")
    assert (tmp_path / "out.conllu").read_bytes() == (samples / "story.conllu").read_bytes()


def test_predictions_keep_what_the_official_scorer_aligns_by(samples, story, tmp_path):
    predicted = replace(story, clusters=[[(0, 1), (9, 12)], [(3, 5)]], mention_types={})
    write([predicted], tmp_path / "out.conllu")
    before, after = (
        [line.split("\t")[:9] for line in path.read_text("utf-8").splitlines()]
        for path in (samples / "story.conllu", tmp_path / "out.conllu")
    )
    assert after == before
    _, clusters, heads = udapi_view(tmp_path / "out.conllu")
    assert (clusters, heads) == (predicted.clusters, {(0, 1): 0, (9, 12): 10, (3, 5): 4})


def test_documents_of_several_files_do_not_share_entities(story, tmp_path):
    write([story, replace(story, name="other")], tmp_path / "out.conllu", report=Report())
    assert len(udapi_view(tmp_path / "out.conllu")[1]) == 4


def test_a_mention_across_sentences_is_reported(tmp_path):
    document = Document("d", list("abc"), [[(0, 1), (1, 3)]], sentence_starts=[0, 2])
    report = Report()
    write([document], tmp_path / "out.conllu", report=report)
    assert report.counts == {"mentions that cross a sentence's end": 1}
    assert udapi_view(tmp_path / "out.conllu")[1] == [[(0, 1)]]


def test_a_head_counts_empty_nodes(load, tmp_path):
    text = sentence("Entity=(e1--3", "Entity=e1)").replace("2\tw", "1.1" + "\t_" * 9 + "\n2\tw")
    (document,) = load("d.conllu", text)
    assert document.mention_heads == {(0, 2): 1}
    write([replace(document, mention_types={(0, 2): "a-b"})], tmp_path / "out.conllu")
    assert "Entity=(d1e1-a%2Db-3\n" in (tmp_path / "out.conllu").read_text()


def test_the_head_of_a_minimal_span_as_in_gum(load):
    text = sentence("Entity=(1-person-2,3", "_", "Entity=1)", heads=[3, 3, 0])
    (document,) = load("d.conllu", "# global.Entity = GRP-etype-minspan\n" + text)
    assert (document.mention_heads, document.mention_types) == ({(0, 3): 2}, {(0, 3): "person"})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (sentence("_", "Entity=(e1"), "line 2: .*never closes"),
        (sentence("Entity=(e1)(e2)"), "line 1: .*two chains"),
        (sentence("_", "Entity=e1"), "line 2: .*not a row of brackets"),
        (sentence("Entity=(e1--2)"), "line 1: The head '2'"),
        (sentence("_", "_", heads=[2, 1]), "line 1: .*cycle"),
        (sentence("_", "_", heads=[0, 9]), "line 2: The head '9'"),
    ],
)
def test_defects(load, text, message):
    with pytest.raises(InputError, match=message):
        load("d.conllu", text)
    report = Report()
    assert len(load("d.conllu", text, skip_defects=True, report=report)) == 1
    assert report.counts.total() == 1


def test_lost_columns_and_lost_blank_lines_are_refused(load):
    with pytest.raises(InputError, match=r"line 2: CoNLL-U has 10 columns"):
        load("d.conllu", sentence("_", "_").replace("2\tw\t_", "2\tw"))
    with pytest.raises(InputError, match=r"line 2: .*number 1 where 2 is due"):
        load("d.conllu", sentence("_")[:-1] * 2)


def test_udapi_reads_the_same_from_ancora_and_from_our_copy(corpus, tmp_path):
    (path,) = corpus("ancora").rglob("*.conllu")
    assert_udapi_agrees(path)
    documents = list(read(path, report=Report()))[:20]
    write([replace(d, verbatim={}) for d in documents], tmp_path / "out.conllu")
    assert_udapi_agrees(tmp_path / "out.conllu")
    assert list(read(tmp_path / "out.conllu"))[0] == documents[0]  # noqa: RUF015


@pytest.mark.parametrize("folder", ["dep", "coref/ontogum/conllu"])
def test_udapi_reads_the_same_from_gum(corpus, folder):
    for path in sorted((corpus("gum") / folder).glob("*.conllu"))[::60]:
        assert_udapi_agrees(path, with_heads=False)


def test_a_skipped_multiword_token_is_not_written_back(load, tmp_path):
    text = "1-5" + "\t_" * 9 + "\n" + sentence("_", "_")
    write(load("d.conllu", text, skip_defects=True, report=Report()), tmp_path / "out.conllu")
    assert next(read(tmp_path / "out.conllu")).words == ["w", "w"]


def assert_valid(path):
    """By UD's own validator, at the level that holds for every language."""
    output = io.StringIO()
    state = Validator(level=2, check_coref=True, output=output).validate_files([str(path)])
    assert state.passed(), output.getvalue()


def test_brackets_come_in_the_validators_order(tmp_path):
    clusters = [[(0, 2)], [(1, 2)], [(2, 4)], [(2, 3)], [(3, 5)], [(3, 4)]]
    write([Document("d", list("abcde"), clusters)], tmp_path / "out.conllu")
    lines = (tmp_path / "out.conllu").read_text().splitlines()
    cells = [line.split("\t")[9] for line in lines if line[:1].isdigit()]
    assert cells[1:4] == ["Entity=(d1e2)d1e1)", "Entity=(d1e3(d1e4)", "Entity=d1e3)(d1e5(d1e6)"]
    assert_valid(tmp_path / "out.conllu")


@pytest.mark.parametrize("name", ["story.v4_gold_conll", "story.jsonlines", "story.ann"])
def test_a_corpus_without_dependencies_is_valid_and_gains_none(samples, tmp_path, name):
    documents = [replace(each, mention_types={}) for each in read(samples / name)]
    write(documents * 2, tmp_path / "out.conllu")
    assert_valid(tmp_path / "out.conllu")
    assert {(d.heads, d.deps, d.pos) for d in read(tmp_path / "out.conllu")} == {(None,) * 3}


def test_a_parse_that_replaced_the_placeholders_is_read(load, tmp_path):
    write([Document("d", ["Go", "on"])], tmp_path / "out.conllu")
    text = (tmp_path / "out.conllu").read_text().replace("\tdep\t", "\tadvmod\t")
    assert load("parsed.conllu", text)[0].heads == [0, 0]


def test_a_sentence_has_one_root_though_its_own_was_whitespace(tmp_path):
    document = Document("d", ["a", "\n", "b"], heads=[1, 1, 1], deps=["nsubj", "root", "obj"])
    write([document], tmp_path / "out.conllu")
    assert_valid(tmp_path / "out.conllu")


@pytest.mark.parametrize("before", ["", "# global.Entity = eid-etype\n" + sentence("_")])
def test_old_gum_without_a_declaration(load, tmp_path, before):
    miscs = ["(person-1-Al_Li", "person-1-Al_Li)", "(person-2)", "(person-1)"]
    miscs.append("(person-3)|Split=person-1<person-3,person-2<person-3")
    text = before + "# newdoc\n" + sentence(*(f"Entity={misc}" for misc in miscs))
    document = load("d.conllu", text)[-1]
    assert document.clusters == [[(0, 2), (3, 4)], [(2, 3)], [(4, 5)]]
    assert (document.mention_types[2, 3], document.member_indices()) == ("person", {2: [0, 1]})
    write([document], tmp_path / "out.conllu")
    assert udapi_view(tmp_path / "out.conllu")[1] == document.clusters


@pytest.mark.parametrize("declaration", ["", "# global.Entity = etype\n"])
def test_types_are_not_taken_for_chains(load, declaration):
    with pytest.raises(InputError, match="does not say which chain"):
        load("d.conllu", declaration + sentence("Entity=(person)", "Entity=(person)"))


@pytest.fixture
def couple(load):
    plural = "Entity=(e9)|SplitAnte=e1<e9,e2<e9"
    return load("d.conllu", sentence("Entity=(e1)", plural, "Entity=(e2)", "Entity=(e9)"))[0]


def test_split_antecedents_reach_a_doc_and_udapi(couple, tmp_path):
    doc = to_doc(align(couple, ["w", " ", "w", "w", "w"]), Vocab(), annotations=False)
    assert [group.attrs.get("members") for group in doc.spans.values()] == [None, [1, 3], None]
    write([from_doc(doc)] * 2, tmp_path / "out.conllu")
    assert_valid(tmp_path / "out.conllu")
    entities = UdapiDocument(str(tmp_path / "out.conllu")).coref_entities
    assert {e.eid: [member.eid for member in e.split_ante] for e in entities if e.split_ante} == {
        "d1e2": ["d1e1", "d1e3"],
        "d2e2": ["d2e1", "d2e3"],
    }


def test_other_clusters_do_not_inherit_the_members(couple, tmp_path):
    write([replace(couple, clusters=[[(0, 1)], [(1, 2)], [(2, 3)]])], tmp_path / "out.conllu")
    assert "SplitAnte" not in (tmp_path / "out.conllu").read_text()


@pytest.mark.parametrize("pairs", ["e1<e9", "e1<e9,e2<e9,e7<e9", "e1<e9,e9<e9"])
def test_a_plural_has_all_its_members_or_none(load, pairs):
    report = Report()
    text = sentence("Entity=(e1)", "Entity=(e2)", f"Entity=(e9)|SplitAnte={pairs}")
    assert load("d.conllu", text, report=report)[0].members == {}
    assert report.counts == {"split antecedents that lack a member": 1}


def test_new_entities_avoid_the_names_that_a_file_keeps(load, tmp_path):
    kept = load("d.conllu", sentence("Entity=(d2e1)"))
    write([*kept, Document("new", ["a"], [[(0, 1)]])], tmp_path / "out.conllu")
    assert udapi_view(tmp_path / "out.conllu")[1] == [[(0, 1)], [(1, 2)]]


def test_hosted_mentions_are_empty_nodes_that_udapi_and_the_validator_take(tmp_path):
    clusters = [[Dropped((0, 1)), Dropped((3, 4))], [(1, 3), Attached((2, 3))], [(2, 3)]]
    words = ["Vio", "su", "casa", "Ha", "ido"]
    layers = {"heads": [0, 2, 0, 4, 4], "deps": ["root", "det", "obj", "aux", "root"]}
    write([Document("d", words, clusters, sentence_starts=[0, 3], **layers)], tmp_path / "a.conllu")
    assert_valid(tmp_path / "a.conllu")
    assert next(read(tmp_path / "a.conllu")).clusters == clusters
    entities = UdapiDocument(str(tmp_path / "a.conllu")).coref_entities
    arcs = [mention.head.deps[0] for mention in entities[0].mentions]
    assert [(arc["parent"].form, arc["deprel"]) for arc in arcs] == [
        ("Vio", "nsubj"),
        ("ido", "nsubj"),
    ]


def test_a_predicted_dropped_subject_takes_the_keys_own_empty_node(samples, story, tmp_path):
    write([replace(story, clusters=[[(3, 5), Dropped((7, 8))]])], tmp_path / "out.conllu")
    (node,) = [line for line in (tmp_path / "out.conllu").open() if line.startswith("0.")]
    assert node.split("\t")[8:] == ["2:nsubj", "Entity=(d1e1-person-1)\n"]


def test_a_zero_goes_to_the_finite_verb_and_only_as_a_subject(load):
    rows = [
        "0.1 _ _ PRON _ _ _ _ 2:nsubj Entity=(e1)",
        "1 Ha _ AUX _ VerbForm=Fin 2 aux _ _",
        "2 visto _ VERB _ VerbForm=Part 0 root _ _",
        "2.1 _ _ PRON _ _ _ _ 2:obj Entity=(e2)",
    ]
    report = Report()
    (document,) = load("d.conllu", "\n".join(rows).replace(" ", "\t"), report=report)
    assert document.clusters == [[Dropped((0, 1))]]
    assert report.counts == {"zero mentions that are no subjects": 1}


def test_the_clitic_of_a_multiword_is_attached_to_the_whole_word():
    document = Document("d", ["Ana", "ver", "la"], [[(0, 1), (2, 3)]], multiwords=[(1, 3, "verla")])
    assert align(document, ["Ana", "verla"]).clusters == [[(0, 1), Attached((1, 2))]]
