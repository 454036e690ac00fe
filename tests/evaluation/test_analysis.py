from hypothesis import given
from hypothesis import strategies as st

from spacy_latentcoref.evaluation.analysis import NAME, NOUN, OTHER, PRONOUN_CLASSES, ErrorAnalysis
from spacy_latentcoref.evaluation.metrics import ROWS, Scores

KINDS = [NAME, NOUN, *PRONOUN_CLASSES, OTHER]
HE = "he/she"


def analyse(kinds, key, response, antecedents=None):
    """Mention i is token i."""

    def ranges(clusters):
        return [[(i, i + 1) for i in cluster] for cluster in clusters]

    analysis = ErrorAnalysis()
    links = {(i, i + 1): (j, j + 1) for i, j in (antecedents or {}).items()}
    analysis.add(ranges(key), ranges(response), lambda mention: kinds[mention[0]], links)
    return analysis


def edges(links):
    return [(link.anaphor[0], link.antecedent[0], link.link_class) for link in links]


def test_a_name_or_noun_takes_a_name_else_a_noun_else_the_closest():
    kinds = [HE, NOUN, HE, NOUN, NAME, NOUN, HE, NOUN, NAME, OTHER]
    assert edges(analyse(kinds, [range(10)], []).recall_errors) == [
        (1, 0, "Remaining"),
        (2, 1, HE),
        (3, 1, "Both noun"),
        (4, 3, "Mixed"),
        (5, 4, "Mixed"),
        (6, 5, HE),
        (7, 4, "Mixed"),
        (8, 4, "Both name"),
        (9, 8, "Remaining"),
    ]


def test_a_mention_joined_with_any_earlier_one_is_no_recall_error():
    analysis = analyse([NAME, HE, HE, NAME], [[0, 1, 2, 3]], [[0, 2], [1, 3]])
    assert edges(analysis.recall_errors) == [(1, 0, HE)]
    assert analysis.as_dict()["overview"]["recall"] == {"errors": 1, "max": 3}
    assert analysis.as_dict()["recall"]["Both name"] == {"errors": 0, "max": 1}


def test_precision_errors_are_the_systems_own_links():
    arguments = [NAME, NAME, HE], [[0, 2]], [[0, 1, 2]]
    own = analyse(*arguments, antecedents={1: 0, 2: 0})
    assert edges(own.precision_errors) == [(1, 0, "Both name")]
    assert own.as_dict()["precision"][HE] == {"errors": 0, "correct": 1}
    assert own.assumed_links == 0
    assumed = analyse(*arguments)
    assert edges(assumed.precision_errors) == [(1, 0, "Both name"), (2, 1, HE)]
    assert assumed.assumed_links == 2


def test_only_the_missing_links_of_an_entity_are_assumed():
    analysis = analyse([NOUN] * 5, [], [[0, 1, 3, 4]], antecedents={1: 0, 3: 2, 4: 0})
    assert sorted(edge[:2] for edge in edges(analysis.precision_errors)) == [(1, 0), (3, 1), (4, 0)]
    assert analysis.assumed_links == 1


def test_a_link_between_two_spurious_mentions_is_wrong():
    assert len(analyse([NOUN, NOUN], [], [[0, 1]]).precision_errors) == 1


labels = st.lists(st.integers(0, 4), min_size=12, max_size=12)


@given(st.lists(st.sampled_from(KINDS), min_size=12, max_size=12), labels, labels)
def test_recall_errors_are_the_links_that_muc_misses(kinds, key_labels, response_labels):
    key, response = (
        [[i for i, its in enumerate(side) if its == label] for label in set(side) - {0}]
        for side in (key_labels, response_labels)
    )
    scores = Scores()
    scores.add(key, response)
    found, wanted, _, made = scores.counts[0, ROWS.index("muc")]
    overview = analyse(kinds, key, response).as_dict()["overview"]
    assert overview["recall"] == {"errors": wanted - found, "max": wanted}
    assert overview["precision"]["max"] == made
