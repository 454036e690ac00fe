"""Citations and definitions keep their words, even where the links are wrong."""

import pytest
import spacy

from spacy_latentcoref import resolve_long
from tests.output.marked import view_of

CITATIONS = [
    "[Marsh et al]1. found it. It is toxic (Hamers et al. 2006; [Meerts et al]1. 2000).",
    "[Ann Marsh]1 found it. [Marsh]1 et al. agree.",
    "[Ann Marsh]1 found it. [Marsh]1 and van Dijk (2006) agree.",
    "[Ann Marsh]1 found it. It is toxic ([Marsh]1, 2006a).",
    "[Ann Marsh]1 found it. It is toxic, see Lund and [Marsh]1, 2006.",
    "[Ann Marsh]1 found it. We follow [Marsh]1's (2006) rule.",
    "[Marsh et al.]1 found it. [The authors]1 were wrong.",
]
DEFINITIONS = [
    'We keep [Protected Data]1. It covers [the manner of delivery]1 ("[Protected Data]1").',
    '[Acme Corp]1 grew. [The firm]1 (the "[Company]1") signs.',
    '[Acme Corp]1 grew. "[The Company]1" means the seller.',
    "[Acme Corp]1 grew. [The Company]1 shall mean the seller.",
    "[Acme Corp]1 grew. The seller is hereinafter referred to as [the firm]1.",
    "[The World Trade Organization]1 met. [The body]1 ([WTO]1) is old.",
    "[The World Trade Organization]1 met. [WTO]1 stands for three words.",
    "[Lutetia]1 grew. [The city]1, also known as Paris, is old.",
    "[Ana Ruiz]1 spoke. We met [Ruiz]1, [the mayor]1, there.",
    'We sign it (the "Lease"). [Acme]1 pays. [The Lease]1 ends in May.',
    "[Exhibit B of the lease]1 is long. See [Exhibit]1 B.",
]


@pytest.fixture(scope="module")
def resolving():
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("latent_coref")
    return nlp


@pytest.fixture(params=["parsed", "blank"])
def nlp(request, parser):
    return parser if request.param == "parsed" else spacy.blank("en")


@pytest.mark.parametrize("marked", CITATIONS + DEFINITIONS)
def test_the_words_stay(nlp, marked):
    view = view_of(nlp, marked)
    assert view.resolve(nominals=True).edits == ()
    assert view.resolve(nominals=True, brackets=True).edits == ()
    for mention in view.mentions:
        assert view.chunk((mention.span.start_char, len(view.doc.text))).edits == ()


def test_a_numbered_citation_stays(parser):
    doc = parser("Ann Marsh found it. Marsh [12] agrees.")
    doc.spans["coref_clusters_1"] = [doc[:2], doc[5:6]]
    assert doc._.coref.chunk(doc[5:]).text == "Marsh [12] agrees."


def test_a_pronoun_is_not_known_as_itself(parser):
    view = view_of(parser, "[Lutetia]1 grew. [It]1 is also known as Lutetia Parisiorum.")
    assert view.resolve().edits == ()


@pytest.mark.parametrize(
    "definition",
    ['[Acme Corp]1 (the "[Company]1") signs.', '"[Company]1" means [Acme Corp]1 of Ohio.'],
)
def test_a_later_use_of_a_term_gets_what_it_is_defined_as(parser, definition):
    view = view_of(parser, f"{definition} [Acme Corp]1 is big. Each year [the Company]1 pays.")
    assert "Acme Corp" in view.chunk(view.doc[-6:]).text


@pytest.mark.parametrize(
    ("cited", "edited"), [("Marsh [12]", False), ("Marsh and Lund [3, 4]", False), ("Marsh", True)]
)
def test_a_numbered_citation_stays_where_its_number_is_not_read(resolving, cited, edited):
    coref = resolve_long(resolving, f"Ann Marsh found it. Later {cited} agreed.")._.coref
    assert [mention.text for mention in coref.clusters[0]][:2] == ["Ann Marsh", "Marsh"]
    assert bool(coref.chunks("sentence")[1].edits) == edited


@pytest.mark.parametrize(
    "marked",
    [
        "[Ann Ford]1 spoke. Later we wrote to the [Ford]1 Motor Company.",
        "[Kansas City]1 grew. Later we flew to New York [City]1.",
        "They use [the unmodified Program]1. It is a work based on [the Program]1.",
    ],
)
def test_a_name_gets_no_adjective_and_nothing_inside_a_longer_name(parser, marked):
    view = view_of(parser, marked)
    assert view.resolve(nominals=True).edits == ()
    assert view.chunks("sentence")[1].edits == ()


def test_a_name_keeps_the_word_before_its_number(parser):
    view = view_of(parser, "We use the services of [element 5 GmbH]1, and [it]1 pays us.")
    assert view.clusters[0].name == "element 5 GmbH"
