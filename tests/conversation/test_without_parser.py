"""A chat after `spacy.blank`. The links are set here, so this holds for any weights."""

import spacy

from spacy_latentcoref import Conversation
from spacy_latentcoref.model.annotations import Prediction

ENTITIES = [
    {"Marta": "name", "Compró": "dropped", "Quiere": "dropped"},
    {"coche": "noun", "venderlo": "attached"},
]


def predict(doc):
    found = [[token for token in doc if token.text in own] for own in ENTITIES]
    return [
        Prediction(
            [(token.i, token.i + 1) for token in tokens],
            {
                "heads": [0] * len(tokens),
                "types": [own[token.text] for token in tokens],
                "antecedents": list(range(-1, len(tokens) - 1)),
                "probabilities": [None] + [0.95] * (len(tokens) - 1),
            },
        )
        for own, tokens in zip(ENTITIES, found, strict=True)
        if len(tokens) > 1
    ]


def test_dropped_subjects_and_attached_pronouns_are_named(monkeypatch):
    nlp = spacy.blank("es")
    component = nlp.add_pipe("latent_coref", config={"pretrained": "xx"})
    monkeypatch.setattr(component, "predict_doc", predict)
    chat = Conversation(nlp, brackets=True)
    assert chat.add("Ana", "Vino Marta. Compró un coche.").text.endswith("Compró [Marta] un coche.")
    saved = chat.to_json()
    assert [len(own["words"]) for own in saved["sentences"]] == [3, 5]
    said = Conversation.from_json(nlp, saved).add("Bo", "Quiere venderlo.").text
    assert said == "Quiere [Marta] venderlo [coche]."
