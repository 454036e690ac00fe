"""The rules' work grows no faster than the text."""

import cProfile
import pstats

import pytest

from tests.entities.ruled import mentions_of, revised


def calls(mentions):
    with cProfile.Profile() as profile:
        revised(mentions, {})
    return pstats.Stats(profile).total_calls


@pytest.mark.parametrize(
    "paragraph",
    [
        'X{n} Ltd (the "Y{n}") signed its lease. The Y{n} paid.',
        'Acme Ltd (the "Tenant {n}") signed its lease. The Tenant {n} paid.',
        'X{n} Ltd (the "Tenant") signed its lease. The Tenant paid.',
    ],
)
def test_many_definitions(nlp, parser, paragraph):
    few, many = (
        mentions_of(nlp, parser, "\n\n".join(paragraph.format(n=n) for n in range(count)))
        for count in (30, 150)
    )
    calls(few)  # which loads the word lists
    assert calls(many) < 6 * calls(few)
