"""Who is who, from raw text. The rules overrule the scorer, so these hold for any weights."""

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import DocBin

from spacy_latentcoref.languages.profile import NEUTER
from spacy_latentcoref.mentions.hints import Hints
from spacy_latentcoref.structures.arcs import DUMMY
from tests.entities import ruled
from tests.entities.ruled import known, mentions_of


def groups(nlp, parser, text, hints=None):
    """The head words of each set of mentions that decoding has to keep together."""
    mentions = known(mentions_of(nlp, parser, text, hints))
    found = {}
    for head, alias in mentions.table[["head", "alias"]].tolist():
        if alias:
            words = mentions.doc[max(head - 1, 0) : head + 1]
            is_titled = words[0].text in ("Mr.", "Mrs.", "Miss")
            found.setdefault(alias, []).append(words.text if is_titled else words[-1].text)
    return list(found.values())


GROUPS = [
    (
        "Mrs. Holt cooked. Miss Holt sang. Mr. Holt slept. Then Mrs. Holt left.",
        [["Mrs. Holt", "Mrs. Holt"], ["Miss Holt"], ["Mr. Holt"]],
    ),
    (
        "We hired Laura Finch in June. Laura works hard, and our clients trust Miss Finch.",
        [["Finch", "Laura", "Miss Finch"]],
    ),
    ("Robert Finch runs the shop. Everyone likes Bob.", [["Finch", "Bob"]]),
    ("Robert Finch sold the shop to Bob.", []),
    ("Robert Finch runs the shop. Robert Lacey owns it. Everyone likes Bob.", []),
    ("We met John Holt. Later Mrs. John Holt arrived.", [["Holt"], ["Holt"]]),
    ("We met James Holt and later Peter Holt. We liked Mr. Holt.", [["Holt"], ["Holt"]]),
    (
        "We met Dr. Augusta Holt. Mr. Holt slept. Mrs. Holt sang. Miss Holt read.",
        [["Holt"], ["Mr. Holt"], ["Mrs. Holt"], ["Miss Holt"]],
    ),
    # Stated aliases
    (
        'Orla Mills Ltd (the "Seller") owns a barn. The Seller sells it. No other seller may.',
        [["Ltd", "Seller"]],
    ),
    (
        'Ida Lund of Leeds (hereinafter "the Author") wrote it. We pay the Author.',
        [["Lund", "Author"]],
    ),
    (
        "Norvik, formerly called Baltrans, sells ships. Baltrans began in 1990.",
        [["Norvik", "Baltrans"]],
    ),
    ("Ida Lund is known as a good cook. We need a good cook.", []),
    ('Margaret "Dodo" Finch flew planes. We admire Dodo.', [["Finch", "Dodo"]]),
    # Letters
    (
        "Dear Ida,\n\nI have your book. Tom said, “I want it.”\n\nBest wishes,\nOskar",
        [["Ida", "your"], ["I", "Oskar"]],
    ),
    (
        "From: Ida Lund <ida@example.org>\nTo: Oskar Berg\n\nI need your report.",
        [["Lund", "I"], ["Berg", "your"]],
    ),
    ("Hi all,\n\nI need your reports.\n\nThanks,\nOskar", [["I", "Oskar"]]),
]


@pytest.mark.parametrize(("text", "expected"), GROUPS)
def test_groups(nlp, parser, text, expected):
    assert groups(nlp, parser, text) == expected


def test_each_letter_of_a_thread_has_its_own_writer(nlp, parser):
    text = "Hi Ida,\n\nI am late.\n\nCheers,\nOskar\n\nHi Oskar,\n\nI can wait.\n\nCheers,\nIda"
    assert groups(nlp, parser, text) == [["I", "Oskar"], ["I", "Ida"]]


def test_a_son_and_his_father_both_speak(nlp, parser):
    talk = "“Come in,” said George.\n\n“It is late,” said Mr. Holt.\n\n" * 5
    found = groups(nlp, parser, "We visited George Holt.\n\n" + talk)
    assert [set(group) for group in found] == [{"Holt", "George"}, {"Mr. Holt"}]


def test_whoever_answers_to_a_title_bears_it(nlp, parser):
    talk = "“It is late, Miss Holt,” said Mr. Dale.\n\n“No,” said Emily. Emily shook her head.\n\n"
    assert {"Miss Holt", "Emily"} in map(set, groups(nlp, parser, talk * 5))


def test_the_users_hints_prevail(nlp, parser):
    text = "We hired Laura Finch in June. Laura works hard."
    hints = Hints(aliases=[["Laura Finch"], ["Laura"]])
    assert groups(nlp, parser, text, hints) == [["Finch"], ["Laura"]]


def test_the_first_hinted_alias_is_the_name(nlp):
    doc = nlp.make_doc("Big North grew. Analysts like Big North.")
    doc.user_data["latentcoref_hints"] = {"aliases": [["Norvik", "Big North"]]}
    assert nlp(doc)._.coref.clusters[0].name == "Norvik"


def revised(nlp, parser, text, links):
    """`links` gives a head word its antecedent's; the result does so after the revision."""
    mentions = mentions_of(nlp, parser, text)
    words = [mentions.doc[head].text for head in mentions.table["head"].tolist()]
    chains = ruled.revised(mentions, {words.index(j): words.index(i) for j, i in links.items()})
    found = {word: words[i] for word, i in zip(words, chains.antecedent, strict=True) if i != DUMMY}
    return found | {words[j]: [words[i] for i in own.mentions] for j, own in chains.members.items()}


@pytest.mark.parametrize(
    ("text", "links", "expected"),
    [
        ("Laura married Peter. They moved.", {"They": "Peter"}, {"They": ["Laura", "Peter"]}),
        ("Laura sailed with Peter. They won.", {}, {"They": ["Laura", "Peter"]}),
        ("Laura met Peter and Emily saw James. They left.", {"They": "James"}, {}),
        ("Laura met Peter. The guests said they knew.", {"they": "guests"}, {"they": "guests"}),
        (
            "We sell tea and coffee. The former is cheap, and the latter is fresh.",
            {"latter": "former"},
            {"former": "tea", "latter": "coffee"},
        ),
        (
            "Mr. Holt came. A young man waited. Rain fell. Night came. Mr. Holt rose and Mrs. Holt "
            "slept. Then he left.",
            {"he": "man"},
            {"he": "Holt", "Holt": "Holt"},
        ),
        ("Mrs. Holt came, and Mr. Holt slept. The old man left.", {"man": "Holt"}, {}),
        # What the clause says of its pronoun
        ("We sold the van. Got it, thanks.", {"it": "van"}, {}),
        ("We wanted the van. We got it today.", {"it": "van"}, {"it": "van"}),
        ("We sold the van, so we can take it easy.", {"it": "van"}, {}),
        ("The firm built a tower. It hired ten guards.", {"It": "tower"}, {"It": "firm"}),
        ("The firm built a tower. It collapsed.", {"It": "tower"}, {"It": "tower"}),
        (
            "Laura warned the guests that they would cook the meal themself.",
            {"they": "guests"},
            {"they": "Laura", "themself": "they"},
        ),
        # Speakers
        (
            "“It is late,” I said.\n\n“Go home, Peter,” said Laura.",
            {},
            {"Peter": "I"},
        ),
        ("“It is late,” said James.\n\n“Go home, Peter,” said Laura.", {}, {}),
        ("“It is late,” said the widow.\n\n“Go home, Mr. Holt,” said Laura.", {}, {}),
    ],
)
def test_revisions(nlp, parser, text, links, expected):
    assert revised(nlp, parser, text, links) == expected


def test_a_repeated_list_of_names_is_one_group(nlp):
    coref = nlp("Laura and Peter own a farm. Rain fell. We all admire Laura and Peter.")._.coref
    assert ["Laura and Peter"] * 2 in [[mention.text for mention in own] for own in coref]


@pytest.mark.parametrize(("sentences", "expected"), [(3, {"They": "farmers"}), (30, {})])
def test_a_plural_does_not_last_for_pages(nlp, parser, sentences, expected):
    text = "The farmers came. " + "We slept well. " * sentences + "They left."
    assert revised(nlp, parser, text, {"They": "farmers"}) == expected


@pytest.mark.parametrize(("sentences", "expected"), [(3, {"us": "We"}), (30, {})])
def test_we_does_not_outlast_its_conversation(nlp, parser, sentences, expected):
    text = "“We are late.” " + "The rain fell hard. " * sentences + "“Wait for us.”"
    assert revised(nlp, parser, text, {"us": "We"}) == expected


def test_a_firm_with_an_officer_is_no_he_or_she(nlp, parser):
    mentions = known(mentions_of(nlp, parser, "Siemens's chairman left."))
    assert mentions.table["hinted_gender"].tolist() == [0, NEUTER]


def test_members_are_clusters_and_survive_storing(nlp):
    doc = nlp("Laura married Peter in Leeds. They moved to Spain.")
    (doc,) = DocBin(docs=[doc]).get_docs(spacy.blank("en").vocab)
    they = doc._.coref.cluster_of(doc[6])
    assert [member.name for member in they.members] == ["Laura", "Peter"]
    assert doc._.coref.resolve().text.endswith("Laura and Peter moved to Spain.")


PIECES = (
    'Mr. Mrs. Miss Holt Laura Bob he she they I you met with married the former latter ( ) " '
    ", . hereinafter aka Seller Dear Thanks From: To: Jr. van in said"
).split()


@settings(max_examples=25)
@given(st.lists(st.sampled_from([*PIECES, "\n", "\n\n"]), min_size=1, max_size=40))
def test_any_jumble_of_cues_gives_clusters_that_link_backwards(nlp, words):
    coref = nlp(" ".join(words))._.coref
    for cluster in coref:
        assert cluster not in cluster.members
        for place, mention in enumerate(cluster):
            assert mention.antecedent in (cluster.mentions[:place] or [None])
    assert coref.resolve().to_json()["end"] == len(coref.doc.text)
