import gzip
import json
from pathlib import Path

import numpy as np
import pytest
import spacy

from scripts.build_lexicon import build
from scripts.lexicon.counts import read_counts
from scripts.lexicon.wordnet import WordNet
from spacy_latentcoref.errors import InputError
from spacy_latentcoref.languages import lexicon as values
from spacy_latentcoref.util.symbols import symbols

WORDNET = Path("/usr/share/wordnet")
COUNTS = "zoe\t0 9 0 0\n! ek\t20 1 0 0\nadaeze obi\t0 2 0 0\nrare\t0 0 1 0\n#th\t0 0 9 0\n"


def write_counts(folder, text):
    (folder / "bergsma-lin").mkdir()
    (folder / "bergsma-lin" / "gender.aa.gz").write_bytes(gzip.compress(text.encode()))
    return folder / "bergsma-lin"


@pytest.mark.skipif(not (WORDNET / "data.noun").exists(), reason="needs Debian's wordnet-base")
def test_build(tmp_path):
    write_counts(tmp_path, COUNTS)
    (tmp_path / "gendered-words").mkdir()
    entries = [{"word": "nun", "wordnet_senseno": "nun.n.01", "gender": "f"}]
    (tmp_path / "gendered-words" / "gendered_words.json").write_text(json.dumps(entries))
    vocab = spacy.blank("en").vocab
    random = np.random.default_rng(0)
    for word in ["Nuns", "zoë", "12", "physics", "nuns"]:
        vocab.set_vector(word, random.normal(size=60).astype("f"))

    lexicon = build(tmp_path, WORDNET, vocab)

    words = ["zoë", "ek", "adaeze", "rare", "#th", "nuns", "nun", "physics", "physic"]
    zoe, ek, adaeze, rare, number, nuns, nun, physics, physic = lexicon.rows(symbols(words))
    assert lexicon.gender[[zoe, ek, adaeze]].tolist() == [[2, 0, 0], [0, 0, 1], [0, 2, 0]]
    assert rare == number == 0
    assert lexicon.natural_gender[nuns] == values.FEMININE
    assert lexicon.synset[nuns] == lexicon.synset[nun]
    assert lexicon.synset[physics] != lexicon.synset[physic]
    assert lexicon.vector_row[[nuns, zoe, physics, nun]].tolist() == [1, 2, 3, 0]


def test_counts_as_windows_saves_them(tmp_path):
    counts = read_counts(write_counts(tmp_path, "\ufeffzoe\t0 9 0 0\r\n\r\n"))
    assert counts == {"zoe": [[0, 9, 0, 0], [0] * 4, [0] * 4]}


def test_missing_and_damaged_sources(tmp_path):
    for read in (read_counts, WordNet):
        with pytest.raises(InputError, match="spacy project assets"):
            read(tmp_path)
    with pytest.raises(InputError, match="line 2: expected"):
        read_counts(write_counts(tmp_path, "zoe\t0 9 0 0\nann\t1 2\n"))
