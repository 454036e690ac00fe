"""CorefUD's empty nodes, as dropped subjects and attached pronouns on a word of their sentence."""

import re

from spacy_latentcoref.corpora.hosted import Attached, Dropped, Hosted

Cells = list[str]
_SUBJECT = re.compile(r"(?:^|\|)([0-9]{1,9}):nsubj")
# Our own attribute, since UD has no empty node for an attached pronoun and no host for either.
_HOST = re.compile(r"(?:^|\|)(Subject|Attached)To=([0-9]{1,9})(?:\||$)")
_AUXILIARIES = ("aux", "cop")


def mention_of_node(node: Cells, words: list[Cells], first: int) -> Hosted | None:
    """What an empty node stands for. `words` are its sentence's, from the token `first` on."""
    kind: type[Hosted] = Dropped
    if match := _HOST.search(node[9]):
        kind, host = Dropped if match[1] == "Subject" else Attached, int(match[2])
    elif match := _SUBJECT.search(node[8]):
        helpers = (w for w in words if w[6] == match[1] and w[7].startswith(_AUXILIARIES))
        host = int(next((w[0] for w in helpers if "VerbForm=Fin" in w[5]), match[1]))
    else:
        return None
    return kind((first + host - 1, first + host)) if 0 < host <= len(words) else None


def node_for(mention: Hosted, host: Cells, name: str) -> Cells:
    if isinstance(mention, Attached):
        arc, misc = f"{host[0]}:dep", f"AttachedTo={host[0]}"
    else:
        parent = host[6] if host[7].startswith(_AUXILIARIES) else host[0]
        arc, misc = f"{parent}:nsubj", f"SubjectTo={host[0]}"
    return [name, "_", "_", "PRON", *"____", arc, misc]
