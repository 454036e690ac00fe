"""A corpus of whole clusters, in the form of the passages whose anaphors are labelled."""

from spacy.tokens import Doc, Span, Token

from spacy_latentcoref import keys
from spacy_latentcoref.corpora.docs import add_gold, from_doc
from spacy_latentcoref.languages import roles
from spacy_latentcoref.languages.context import role
from spacy_latentcoref.text.facts import DocFacts


def with_labelled_anaphors(doc: Doc) -> Doc:
    """Every mention that corefers is marked, so a pronoun in no cluster stands for nothing."""
    document, grammar = from_doc(doc), DocFacts(doc).grammar
    pronouns = {token.i for token in doc if _is_pronoun(token)}
    anaphors = {i for i in pronouns if grammar.is_third_person(doc[i])}
    clusters, seen = [], set[tuple[int, int]]()
    for cluster in document.clusters:
        cut = {_up_to_head(doc[start:end]) for start, end in cluster} - seen
        seen |= cut
        clusters.append([own for own in cut if own[1] - 1 not in pronouns - anaphors])
    linked = {start for start, end in seen if end - start == 1}
    marked = {"pronouns": anaphors & linked, "empty": anaphors - linked}
    document.meta = {key: [] for key in ("event", "unsure", "split")} | {
        key: [[doc[i].idx, doc[i].idx + len(doc[i])] for i in sorted(own)]
        for key, own in marked.items()
    }
    document.clusters, document.members = clusters, {}
    add_gold(doc, document, keys.CLUSTER_PREFIX)
    return doc


def _is_pronoun(token: Token) -> bool:
    return token.pos_ == "PRON" or "Poss=Yes" in token.morph


def _up_to_head(span: Span) -> tuple[int, int]:
    """With the rest of a name that starts in the head."""
    end = span.root.i + 1
    while end < span.end and role(span.doc[end]) == roles.FLAT:
        end += 1
    return span.start, end
