"""Texts that any working weights resolve, and a Doc's output as plain data."""

import spacy

TEXT = "Mia lost her key. She found it later."
MIA = ["Mia", "her", "She"]
TEXTS = [
    TEXT,
    "",
    "Tom Berg met Anna at the mill. He sold her his horse, and she rode it home.",
    "Rain fell.",
    '"I will call you," Sarah told the builders. They thanked her, and Sarah left them.',
    " \n",
    "The council closed the bridge. It said that the bridge was unsafe. " * 6,
]


def output(doc):
    """Every span group, with the links and probabilities in its attrs."""
    return {
        key: ([(span.start, span.end) for span in group], _as_lists(group.attrs))
        for key, group in doc.spans.items()
    }


def _as_lists(value):
    """msgpack gives tuples for lists."""
    if isinstance(value, dict):
        return {key: _as_lists(item) for key, item in value.items()}
    return list(map(_as_lists, value)) if isinstance(value, list | tuple) else value


def words(doc, prefix="coref_clusters"):
    return [
        [span.text for span in group] for key, group in doc.spans.items() if key.startswith(prefix)
    ]


def alone(language="en", **config):
    """A pipeline of the resolver only, for Docs that are parsed already."""
    nlp = spacy.blank(language)
    nlp.add_pipe("latent_coref", config=config)
    return nlp
