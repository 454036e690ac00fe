"""One small set of grammatical roles for the dependency labels of all treebanks.

The labels are those of Universal Dependencies and of spaCy's English (ClearNLP), German (TIGER)
and Chinese (Stanford) pipelines. Roles are plain integers so that compiled loops can use them.
"""

from functools import cache

(
    OTHER,
    ROOT,
    SUBJECT,
    OBJECT,
    INDIRECT_OBJECT,
    OBLIQUE,
    POSSESSOR,
    DETERMINER,
    COMPOUND,
    FLAT,
    ADJECTIVE,
    NUMBER,
    APPOSITION,
    CONJUNCT,
    COORDINATOR,
    PREPOSITION,
    CASE,
    PREDICATE,
    RELATIVE_CLAUSE,
    COMPLEMENT_CLAUSE,
    OPEN_CLAUSE,
    ADVERBIAL_CLAUSE,
    PUNCTUATION,
    COPULA,
    AUXILIARY,
    EXPLETIVE,
    VOCATIVE,
    NOUN_MODIFIER,
    MARKER,
    PARATAXIS,
    ADVERB,
    PASSIVE_SUBJECT,
) = range(32)

_LABELS = {
    ROOT: "root",
    SUBJECT: "nsubj csubj sb top nmod:topic",
    PASSIVE_SUBJECT: "nsubjpass csubjpass nsubj:pass",
    OBJECT: "obj dobj oa oa2 og",
    INDIRECT_OBJECT: "iobj dative da obl:arg",
    OBLIQUE: "obl pobj npadvmod nmod:prep nmod:tmod nmod:npmod nmod:unmarked nmod:range",
    POSSESSOR: "poss nmod:poss det:poss nmod:assmod ag",
    DETERMINER: "det predet preconj cc:preconj",
    COMPOUND: "compound nn pnc nmod:desc",
    FLAT: "flat fixed name goeswith",
    ADJECTIVE: "amod nk",
    NUMBER: "nummod quantmod nmc clf mark:clf",
    APPOSITION: "appos app",
    CONJUNCT: "conj cj",
    COORDINATOR: "cc cd",
    PREPOSITION: "prep agent mnr pg op sbp",
    CASE: "case ac",
    PREDICATE: "attr acomp oprd pd",
    RELATIVE_CLAUSE: "relcl acl rc",
    COMPLEMENT_CLAUSE: "ccomp pcomp oc re",
    OPEN_CLAUSE: "xcomp",
    ADVERBIAL_CLAUSE: "advcl",
    PUNCTUATION: "punct",
    COPULA: "cop",
    AUXILIARY: "aux auxpass",
    EXPLETIVE: "expl ep ph",
    VOCATIVE: "vocative vo",
    NOUN_MODIFIER: "nmod",
    MARKER: "mark cp cm",
    PARATAXIS: "parataxis par intj discourse dm ju meta list reparandum dislocated",
    ADVERB: "advmod neg ng mo prt",
}
_ROLES = {label: role for role, labels in _LABELS.items() for label in labels.split()}


@cache
def role_of(label: str) -> int:
    """The role of a dependency label; an unknown subtype takes the role of its type."""
    label = label.lower()
    return _ROLES.get(label, _ROLES.get(label.partition(":")[0], OTHER))
