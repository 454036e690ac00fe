from collections import Counter

import spacy

from scripts.measure_rules import Measurement, precision


def gold(parser, text, *clusters):
    doc = parser(text)
    for number, cluster in enumerate(clusters, 1):
        doc.spans[f"coref_clusters_{number}"] = [doc[start:end] for start, end in cluster]
    return doc


def test_a_rule_is_credited_with_its_links_and_its_gain(parser):
    component = spacy.blank("en").add_pipe("latent_coref", config={"pretrained": "en_fast"})
    text = "JOSE ALVAREZ signed. José Álvarez paid. We like Tom. Tom likes us."
    one = gold(parser, text, [(0, 2), (4, 6)], [(10, 11), (12, 13)])
    two = gold(parser, text, [(0, 2), (10, 11)], [(4, 6), (12, 13)])
    measurement = Measurement(component.resolver)
    measurement.add([one], "tiny")
    measurement.add([two])
    rows = {line.split("`")[1]: line for line in measurement.table().split("\n") if "`" in line}
    assert rows["spelling_variant"].startswith("| `spelling_variant` | 1 of 2 | 0.500 | +")
    assert rows["idiom"] == "| `idiom` |  |  | 0 |"


def test_few_links_give_no_certainty():
    assert [precision(Counter({True: n})) for n in (0, 2, 98)] == [0.5, 0.75, 0.99]
