import pytest

from tests.entities.ruled import Story, mentions_of


@pytest.fixture
def story(nlp, parser):
    return lambda text, hints=None: Story(mentions_of(nlp, parser, text, hints))
