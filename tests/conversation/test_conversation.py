import json
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_latentcoref import Conversation, LatentCorefError
from spacy_latentcoref.languages.en.topics import may_be_empty
from spacy_latentcoref.model.encoder.increments import LEFT_CONTEXT
from spacy_latentcoref.pipeline.conversation.history import WINDOW_TOKENS

GOUT = ["What is gout?", "Is it painful?", "Tell me about asthma.", "What are its symptoms?"]
FILLER = "Well, I really do not know, and I would rather not guess at all today, thank you."


def ask(chat, texts):
    return [chat.add("user", text).text for text in texts]


@pytest.mark.parametrize(
    ("texts", "last"),
    [
        (GOUT[:2], "Is gout painful?"),
        (GOUT, "What are asthma's symptoms?"),
        (
            ["What are comets?", "Are they hot?", "What about asteroids?", "How big are they?"],
            "How big are asteroids?",
        ),
        (
            ["Who is Ada Quill?", "Is she rich?", "Who is Mary Holt?", "Where does she live?"],
            "Where does Mary Holt live?",
        ),
    ],
)
def test_the_newest_topic_wins(nlp, texts, last):
    assert ask(Conversation(nlp), texts)[-1] == last


def test_a_named_group_stays_the_topic(nlp):
    opening = ["Tell me about the Rolling Stones.", "What is a riff?", *["I see."] * 5]
    said = ask(Conversation(nlp), [*opening, "Where did they play?"])
    assert said[-1] == "Where did the Rolling Stones play?"


def test_a_question_about_a_deed_keeps_the_topic(nlp):
    texts = ["Who is Henry Marsh?", "Did Tom Hale help?", "Who is Eva Lund?", "Is she rich?"]
    chat = Conversation(nlp)
    assert ask(chat, texts)[-1] == "Is Eva Lund rich?"
    assert [topic["sentence"] for topic in chat.to_json()["topics"]] == [3, 0]


def test_a_topic_has_the_gender_of_its_record(nlp):
    texts = ["Who is Mr. Quill?", "Who is Mrs. Zorvath?", "Where does he live?"]
    assert ask(Conversation(nlp), texts)[-1] == "Where does Mr. Quill live?"


def test_a_they_that_may_be_the_topic_is_not_given_to_the_subject(nlp):
    texts = ["Tell me about the Rolling Stones.", "What did the reviewers say about their record?"]
    assert "reviewers'" not in ask(Conversation(nlp), texts)[-1]


@pytest.mark.parametrize(
    ("text", "is_empty"),
    [("Is it true that beer helps?", True), ("Is it safe to fly?", True), ("Is it safe?", False)],
)
def test_no_topic_is_forced_on_an_it_that_may_be_empty(parser, text, is_empty):
    assert may_be_empty(parser(text)[1]) == is_empty


def test_edits_count_in_the_turn_and_keep_their_entity(nlp):
    chat = Conversation(nlp)
    chat.add("Bo", "Mia Jones lost a key.")
    [first] = chat.add("Al", "Is  she\r\nupset?").edits
    [second] = chat.add("Bo", "Yes, she is.").edits
    assert (first.start, first.original, first.replacement) == (4, "she", "Mia Jones")
    assert first.cluster == second.cluster
    assert len(chat) == 3


def test_entities_outlast_the_window(nlp):
    chat = Conversation(nlp)
    ask(chat, ["Ingrid Sollen runs the bakery.", *[FILLER] * (WINDOW_TOKENS // 8)])
    assert ask(chat, ["Sollen said that she is away."]) == [
        "Sollen said that Ingrid Sollen is away."
    ]
    said = ask(chat, ["Who is Henry Marsh?", *["Where did he go after that, and why?"] * 40])
    assert said[-1] == "Where did Henry Marsh go after that, and why?"


def test_the_work_for_a_turn_is_bounded(nlp, monkeypatch):
    parsed, resolved = [], []
    component, make_doc = nlp.get_pipe("latent_coref"), nlp.make_doc
    predict, chat = component.predict_doc, Conversation(nlp)
    monkeypatch.setattr(nlp, "make_doc", lambda text: parsed.append(text) or make_doc(text))
    monkeypatch.setattr(component, "predict_doc", lambda d: resolved.append(len(d)) or predict(d))
    texts = [f"Who is Anna Berg{i}, and where does she live these days, please?" for i in range(60)]
    ask(chat, texts)
    assert parsed == texts
    assert max(resolved) < 2 * WINDOW_TOKENS


def test_an_encoder_reads_a_turn_with_little_of_the_past(monkeypatch):
    pytest.importorskip("torch", reason="needs the extra [accurate]")
    nlp = spacy.load("en_core_web_sm")
    encoder = nlp.add_pipe(
        "latent_coref", config={"pretrained": "en_accurate"}
    ).resolver.parts.encoder
    read, encode = [], encoder.attrs["encoder"].encode
    monkeypatch.setattr(
        encoder.attrs["encoder"],
        "encode",
        lambda passages, *rest: read.extend(passages) or encode(passages, *rest),
    )
    chat = Conversation(nlp)
    ask(chat, ["Who is Henry Marsh?", FILLER * 5])
    assert ask(chat, GOUT[:2])[-1] == "Is gout painful?"
    assert [len(passage.words) for passage in read[2:]] == [LEFT_CONTEXT + 5] * 2
    restored = Conversation.from_json(nlp, chat.to_json())
    assert ask(restored, ["Does he have it?"]) == ["Does Henry Marsh have gout?"]


def test_descriptions_are_named_on_request(nlp):
    turns = [("Bo", "Norvik Ltd is a Danish company."), ("Al", "The company opened a plant.")]
    assert Conversation(nlp).extend(turns)[1].text == turns[1][1]
    chat = Conversation(nlp, nominals=True)
    assert chat.extend(turns)[1].text == "Norvik Ltd opened a plant."
    ask(chat, [FILLER] * 12)
    restored = Conversation.from_json(nlp, chat.to_json())
    assert ask(restored, ["The company is hiring."]) == ["Norvik Ltd is hiring."]


def test_threads_that_share_a_chat_take_turns(nlp):
    chat, names = Conversation(nlp), ["Mia Jones", "Eva Lund", "Ida Berg", "Ann Holt"]

    def talk(name):
        return chat.extend([("Bo", f"Who is {name}?"), ("Bo", "Is she rich?")])[1].text

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(talk, names * 2)) == [f"Is {name} rich?" for name in names * 2]
        list(pool.map(partial(chat.add, "Al"), ["It rains. I am wet."] * 12))
    saved = chat.to_json()
    assert (len(chat), saved["counts"]["sentences"]) == (28, 40)
    assert saved["window"] == list(range(saved["window"][0], 40))
    assert Conversation.from_json(nlp, saved).to_json() == saved


def test_turns_in_markdown(nlp):
    chat = Conversation(nlp, markup="markdown")
    chat.add("assistant", "**Mia Jones** wrote this:\n\n```\nshe = it\n```")
    assert chat.add("user", "Is *she* in `her`?").text == "Is *Mia Jones* in `her`?"


TURNS = st.tuples(
    st.sampled_from(["Ann", "Bo"]),
    st.sampled_from([*GOUT, FILLER * 6, "Tom met Eva. They left.", "Is he rich?", "", " \n", "😀"])
    | st.text(max_size=5),
)


@settings(max_examples=15)
@given(st.lists(TURNS, max_size=6), st.lists(TURNS, min_size=1, max_size=3))
def test_a_restored_chat_goes_on_as_the_original(nlp, before, after):
    chat = Conversation(nlp, brackets=True)
    chat.extend(before)
    saved = chat.to_json()
    restored = Conversation.from_json(nlp, json.loads(json.dumps(saved)))
    assert restored.to_json() == saved
    turns = chat.extend(after)
    assert [turn.end for turn in turns] == [len(text) for _, text in after]
    # A restored encoder reads the past in one go, so its output may differ a little.
    if nlp.get_pipe("latent_coref").resolver.parts.encoder is None:
        assert restored.extend(after) == turns


def test_a_chat_is_restored_in_a_new_pipeline(nlp):
    chat = Conversation(nlp)
    ask(chat, ["Who is Henry Zorvath?", *[FILLER] * 15])
    fresh = spacy.load("en_core_web_sm")
    fresh.add_pipe("latent_coref")
    restored = Conversation.from_json(fresh, json.loads(json.dumps(chat.to_json())))
    assert ask(restored, ["Is he rich?"]) == ["Is Henry Zorvath rich?"]


def test_misuse_is_explained_and_changes_nothing(nlp, parser):
    chat = Conversation(nlp)
    chat.add("Ann", "Mia left.")
    saved = chat.to_json()
    broken = json.loads(json.dumps(saved))
    broken["sentences"][0]["numbers"][0][0] = 99
    for call, message in [
        (lambda: Conversation(parser), "add_pipe"),
        (lambda: Conversation(nlp, threshold=2), "from 0 to 1"),
        (lambda: Conversation(nlp, markup="rst"), "markdown"),
        (lambda: chat.add("Is she in?"), r"Give a \(speaker, text\) pair"),
        (lambda: chat.extend([("Ann", "Hi"), ("Bo", 3)]), r"messages\[1\]"),
        (lambda: Conversation.from_json(nlp, json.dumps(saved)), "json.loads"),
        (lambda: Conversation.from_json(nlp, broken), "damaged"),
        (lambda: Conversation.from_json(nlp, saved | {"format": 99}), "Upgrade"),
        (lambda: Conversation.from_json(nlp, saved | {"language": "de"}), '"de"'),
    ]:
        with pytest.raises(LatentCorefError, match=message):
            call()
    assert chat.to_json() == saved
