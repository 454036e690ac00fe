"""The precision of the names that chunks add, a sentence each, beside that of `resolve()`.

    python -m scripts.evaluate_chunks corpus/ontogum/dev [--pretrained NAME] [--show]

Documents with several speakers are also scored as transcripts, with a label before each turn.
A name is right if the phrase that it is taken from, or a word of that proper name, is in the
mention's gold entity. A name for a mention that has no gold entity is wrong.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import spacy
import typer
from spacy.language import Language
from spacy.tokens import Doc, Span

from spacy_latentcoref.corpora.docbin import read_docs
from spacy_latentcoref.corpora.docs import from_doc, turns
from spacy_latentcoref.corpora.document import Document, Range
from spacy_latentcoref.entities.record.clusters import Mention
from spacy_latentcoref.entities.record.naming import Naming
from spacy_latentcoref.output.additions import Additions
from spacy_latentcoref.output.view import CorefView

Gold = list[list[Range]]
_I = ("i", "me", "my")


def transcript(nlp: Language, key: Document) -> tuple[Doc, Gold]:
    """Each label joins the entities of its speaker's "I"."""
    speakers = key.speakers or []
    opening = {start: name for start, _, name in turns(speakers)}
    words, spaces, places, labels = [], [], [], defaultdict(list)
    for i, (word, space) in enumerate(zip(key.words, key.spacing(), strict=True)):
        if i in opening:
            name = re.findall("[A-Z][^A-Z]*", opening[i])[-2:]
            spaces[-1:] = [False] * bool(spaces)
            labels[opening[i]].append((len(words) + 1, len(words) + 1 + len(name)))
            words += ["\n", *name, ":"]
            spaces += [False, *[True] * (len(name) - 1), False, True]
        places.append(len(words))
        words.append(word)
        spaces.append(space)
    gold = [[(places[a], places[b - 1] + 1) for a, b in own] for own in key.clusters]
    for own, moved in zip(key.clusters, gold, strict=True):
        said = Counter(speakers[a] for a, b in own if b == a + 1 and key.words[a].lower() in _I)
        for name, _ in said.most_common(1):
            moved += labels[name]
    return nlp(Doc(nlp.vocab, words=words, spaces=spaces)), gold


def is_right(naming: Naming, entity: list[Span]) -> bool:
    if naming.members:
        return any(all(own.name.phrase.head in s for own in naming.members) for s in entity)
    phrase = naming.name.phrase
    words = {token.lower_ for token in phrase.tokens if phrase.proper and token.pos_ == "PROPN"}
    return any(
        s.root in (naming.mention.span.root, phrase.head) or s.root.lower_ in words for s in entity
    )


def kind_of(mention: Mention, view: CorefView) -> str:
    if not view.rewriter().grammar.is_speaker_pronoun(mention.head):
        return f"{mention.type}s"
    return "you" if mention.head.lower_.startswith("you") else "I and we"


def verdicts(doc: Doc, gold: Gold, show: bool) -> Iterator[tuple[str, bool]]:
    entities = defaultdict(list)
    for cluster in gold:
        spans = [doc[start:end] for start, end in cluster]
        for span in spans:
            entities[span.root] += [own for own in spans if own.root != span.root]
    view = CorefView(doc)
    rewriter = view.rewriter()
    for mention, naming in rewriter.draft(False, False, False).namings.items():
        yield "resolve()", is_right(naming, entities[mention.span.root])
    for sentence in doc.sents:
        draft, _ = Additions(rewriter, True, True).draft(sentence.start_char, sentence.end_char)
        for mention, naming in draft.namings.items():
            kind, right = kind_of(mention, view), is_right(naming, entities[mention.span.root])
            yield from (("chunks", right), (f"  {kind}", right))
            if show and not right:
                before, after = doc[: mention.span.start][-8:], doc[mention.span.end :][:8]
                print(kind, repr(f"{before} <{mention.text}: {naming.name.text}> {after}"))


def report(title: str, resolved: Iterable[tuple[Doc, Gold]], show: bool) -> None:
    counts = Counter(own for doc, gold in resolved for own in verdicts(doc, gold, show))
    print(title)
    for name in sorted({name for name, _ in counts}, reverse=True):
        right, total = counts[name, True], counts[name, True] + counts[name, False]
        print(f"  {name}: {right} of {total} right, {right / total:.1%}")


def main(parsed: Path, pretrained: str = "en", show: bool = False) -> None:
    nlp = spacy.load("en_core_web_sm")
    resolver = nlp.add_pipe("latent_coref", config={"pretrained": pretrained})
    docs = list(read_docs(parsed, nlp.vocab))
    keys = [from_doc(doc) for doc in docs]
    pairs = zip(docs, keys, strict=True)
    report("Documents", ((resolver(doc), key.clusters) for doc, key in pairs), show)
    spoken = [key for key in keys if len(set(key.speakers or ()) - {""}) > 1]
    report("Transcripts", (transcript(nlp, key) for key in spoken), show)


if __name__ == "__main__":
    typer.run(main)
