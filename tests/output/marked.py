from spacy_latentcoref.output.view import CorefView
from tests.behaviour.suite import read_marked, with_clusters


def view_of(nlp, marked, **attrs):
    """The view of "[Mia]1 lost [her]1 key". `attrs` go on the first cluster."""
    text, clusters = read_marked(marked)
    doc = with_clusters(nlp(text), clusters.values())
    if attrs:
        doc.spans["coref_clusters_1"].attrs.update(attrs)
    return CorefView(doc)
