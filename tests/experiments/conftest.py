import json

import pytest
from spacy.tokens import Span

from scripts.expand_sample import SAMPLE, build
from scripts.experiments.__main__ import main
from spacy_latentcoref.corpora.docbin import write_docs
from spacy_latentcoref.corpora.formats import read
from spacy_latentcoref.corpora.parsing import parse_documents
from spacy_latentcoref.keys import CONSTITUENTS

SIZES = {"train": 60, "dev": 12, "test": 12}


@pytest.fixture(scope="package")
def splits(parser, tmp_path_factory):
    """Paths of a few sample texts, whose own trees are flat: noun chunks in sentences."""
    folder, paths = tmp_path_factory.mktemp("sample"), []
    for split, records in build(SAMPLE, copies=1).items():
        source = folder / f"{split}.jsonl"
        source.write_text("".join(json.dumps(r) + "\n" for r in records[: SIZES[split]]))
        docs = list(parse_documents(read(source, tokenizer=parser.tokenizer), parser))
        for doc in docs:
            doc.spans[CONSTITUENTS] = [
                *(Span(doc, span.start, span.end, "S") for span in doc.sents),
                *(Span(doc, span.start, span.end, "NP") for span in doc.noun_chunks),
            ]
        paths.append(source.with_suffix(".spacy"))
        write_docs(docs, paths[-1])
    return paths


@pytest.fixture
def run(tmp_path, capsys):
    """Runs a command, and gives its JSON and its output; or its error, if it should fail."""

    def run(command, *arguments, fails=False):
        with pytest.raises(SystemExit) as stop:
            main([command, *map(str, arguments), "--output", str(tmp_path)])
        printed = capsys.readouterr()
        assert bool(stop.value.code) == fails, printed.err
        if fails:
            return printed.err
        return json.loads((tmp_path / f"{command}.json").read_text("utf-8")), printed.out

    return run
