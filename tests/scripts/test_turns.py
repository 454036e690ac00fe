from scripts.labelling.turns import as_turns

CHAT = "Ann: Is my van ready?\nBo:  It is.\nAnn: Where is it?\nBo: Outside."


def at(text, word):
    return [text.index(word), text.index(word) + len(word)]


def test_a_transcript_loses_its_labels_and_keeps_its_mentions():
    clusters = [[at(CHAT, "my van"), at(CHAT, "It")], [at(CHAT, "Ann"), at(CHAT, "my")]]
    record = as_turns({"id": "a", "text": CHAT, "clusters": [*clusters, [at(CHAT, "Bo")]]})
    text = record["text"]
    assert text == "Is my van ready? It is. Where is it? Outside."
    assert [[text[a:b] for a, b in own] for own in record["clusters"]] == [["my van", "It"], ["my"]]
    assert [(who, text[a:b]) for a, b, who in record["speakers"]] == [
        ("Ann", "Is my van ready?"),
        ("Bo", "It is."),
        ("Ann", "Where is it?"),
        ("Bo", "Outside."),
    ]


def test_a_text_with_prose_beside_the_turns_stays_as_it_is():
    record = {"text": f"{CHAT}\nThen they left.", "clusters": [[at(CHAT, "Ann")]]}
    assert as_turns(record) == record
