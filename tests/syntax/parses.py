"""Docs with any parse at all, and Docs with a parse that is written out."""

from hypothesis import strategies as st
from spacy.lang.en import English
from spacy.tokens import Doc, Span

VOCAB = English().vocab
WORDS = [
    *"he she it they I you we himself his this Kim Novak IBM Mr. the a dog said 1999 and".split(),
    *"( ) \" “ ” , . : 's 😀 猫 \x00 İ".split(),
    *(" ", "\n", "\n\n"),
]
POS = "NOUN PROPN PRON VERB AUX ADP DET ADJ ADV NUM PUNCT CCONJ PART X".split()
LABELS = (
    "nsubj dobj pobj dative prep conj cc appos poss det compound flat case mark punct attr relcl "
    "amod nummod cop ccomp advmod parataxis unheard-of"
).split()


@st.composite
def parses(draw, longest=20):
    """Several trees, with crossing arcs, and with whitespace and punctuation as heads."""
    random = draw(st.randoms(use_true_random=True))
    n = draw(st.integers(1, longest))
    order = random.sample(range(n), n)
    heads, nearness = list(range(n)), random.random()
    for rank, token in enumerate(order[1:], 1):
        if random.random() < nearness:
            heads[token] = min(order[:rank], key=lambda other: abs(other - token))
        elif random.random() < 0.9:
            heads[token] = random.choice(order[:rank])
    doc = Doc(
        VOCAB,
        words=random.choices(WORDS, k=n),
        pos=random.choices(POS, k=n),
        heads=heads,
        deps=["ROOT" if head == i else random.choice(LABELS) for i, head in enumerate(heads)],
    )
    start = random.randrange(n)
    label = random.choice(["PERSON", "ORG", "DATE", "MONEY", "SPACESHIP"])
    doc.ents = [Span(doc, start, random.randint(start + 1, n), label)]
    return doc


def written(text, entities=()):
    """From `word/POS/head/label`, with morphology as a fifth field."""
    fields = [[*token.split("/"), ""][:5] for token in text.split()]
    words, pos, heads, deps, morphs = map(list, zip(*fields, strict=True))
    doc = Doc(VOCAB, words=words, pos=pos, heads=list(map(int, heads)), deps=deps, morphs=morphs)
    doc.ents = [Span(doc, *entity) for entity in entities]
    return doc
