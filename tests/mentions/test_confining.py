import pytest
import spacy


@pytest.fixture(scope="module")
def every_mention():
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("latent_coref", config={"singletons": True})
    return lambda text: [mention.text for mention in nlp(text)._.coref.mentions]


@pytest.mark.parametrize(
    ("text", "name", "furniture"),
    [
        ("Part Three\n\nOswald rose early. He fed the hens.", "Oswald", "\n"),
        ("Annual Review\nHanna Moss joined the board in May. She chairs it.", "Hanna Moss", "\n"),
        ("Summary\nPetra wrote to us. She is away.", "Petra", "\n"),
        ("Cc: Ivo Brandt\nSubject: Budget\n\nPetra wrote. She is away.", "Petra", "\n"),
        ("## Late Fees\n\nTenant pays its rent.", "Tenant", "#"),
        ("Agent: Laura Finch called. She is ill.", "Laura Finch", ":"),
        ("Present\n• Carl Wyn\n• Dora Ames\nShe spoke first.", "Dora Ames", "•"),
        ("We follow Rosa Lind [12] here, as she was first.", "Rosa Lind", "["),
    ],
)
def test_no_mention_takes_in_furniture(every_mention, text, name, furniture):
    mentions = every_mention(text)
    assert name in mentions
    assert [mention for mention in mentions if furniture in mention] == []


@pytest.mark.parametrize("text", ["Hanna\nMoss won the prize.", "It went to Hanna\nMoss."])
def test_a_name_may_be_wrapped_on_a_short_line(every_mention, text):
    assert "Hanna\nMoss" in every_mention(text)


def test_a_mention_may_be_wrapped(every_mention):
    text = "The board of the firm wrote to Hanna\nMoss about the new contract, and she\nsigned it."
    assert "Hanna\nMoss" in every_mention(text)
