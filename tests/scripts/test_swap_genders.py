import pytest

from scripts.swap_genders import Swapper
from spacy_latentcoref import keys
from spacy_latentcoref.corpora.docs import clusters_of


@pytest.fixture(scope="module")
def swapper():
    return Swapper()


def labelled(parser, text, *mentions, **meta):
    doc = parser(text)
    doc.spans["coref_clusters_1"] = [doc[start:end] for start, end in mentions]
    doc.user_data[keys.DOCUMENT] = {"meta": meta}
    return doc


def test_words_change_and_labels_stay_on_them(parser, swapper):
    text = "The surgeon told his wife that he had seen her, and it rained."
    doc = labelled(parser, text, (0, 2), (3, 4), (6, 7), empty=[[52, 54]])
    [copy] = swapper.copies([doc])
    assert copy.text == "The surgeon told her husband that she had seen him, and it rained."
    assert clusters_of(copy) == clusters_of(doc)
    [[start, end]] = copy.user_data[keys.DOCUMENT]["meta"]["empty"]
    assert text[52:54] == copy.text[start:end] == "it"
    assert copy[6].morph.get("Gender") == ["Fem"]


def test_a_given_name_changes_with_its_bearer(parser, swapper):
    text = "The judge, Peter Walsh, said that he would wait. Peter Walsh left."
    [copy] = swapper.copies([labelled(parser, text, (0, 2), (8, 9))])
    assert copy[3].text == copy[12].text != "Peter"
    assert copy[4].text == "Walsh"


def test_a_doc_without_a_role_is_not_copied(parser, swapper):
    assert not list(swapper.copies([labelled(parser, "The man said he left.", (0, 2), (3, 4))]))
