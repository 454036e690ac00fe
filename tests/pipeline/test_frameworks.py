"""The adapters, against the real LangChain, LlamaIndex and Haystack."""

import subprocess
import sys
from importlib import import_module
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_latentcoref import LatentCorefError
from spacy_latentcoref.pipeline.splitting import locate

TEXT = (
    "Marie Curie was born in Warsaw.\n\nShe moved to Paris in 1891.\n\nThe prize came much later."
)
LONG = " ".join(
    f"{name} came. {own} sat down. It rained." for name, own in [("Mia", "She"), ("Tom", "He")] * 9
)


def adapter(name, library):
    pytest.importorskip(library, reason="needs the extra [recipes]")
    return import_module(f"spacy_latentcoref.pipeline.{name}").CorefSplitter


def count_words(text):
    return len(text.split())


def check_places(source, pieces, metadata):
    """Each chunk has its piece's characters, and together they run through the source."""
    ranges = [(own["start_char"], own["end_char"]) for own in metadata]
    assert [source[start:end] for start, end in ranges] == [piece.strip() for piece in pieces]
    assert (ranges[0][0], ranges[-1][1]) == (0, len(source))
    assert all(a[0] < b[0] < a[1] for a, b in pairwise(ranges))


def test_langchain(nlp):
    wrapper = adapter("langchain", "langchain_text_splitters")
    from langchain_core.documents import Document
    from langchain_text_splitters import RecursiveCharacterTextSplitter

    splitter = RecursiveCharacterTextSplitter(chunk_size=40, chunk_overlap=0)
    source = Document(TEXT, metadata={"title": "Lives"})
    _, moved, prize = wrapper(splitter, nlp=nlp).transform_documents([source, Document("")])
    assert moved.page_content == "Marie Curie moved to Paris in 1891."
    assert moved.metadata == {
        **{"title": "Lives", "context": "Lives: Warsaw", "entities": ["Marie Curie"]},
        **{"start_char": 33, "end_char": 60},
    }
    assert source.metadata == {"title": "Lives"}
    led = wrapper(splitter, nlp=nlp, prepend_context=True).split_documents([source])[-1]
    assert led.page_content == f"Lives: Marie Curie, Warsaw, Paris\n{prize.page_content}"


def test_langchain_with_overlapping_tokens(nlp):
    wrapper = adapter("langchain", "langchain_text_splitters")
    from langchain_core.documents import Document
    from langchain_text_splitters import RecursiveCharacterTextSplitter

    splitter = RecursiveCharacterTextSplitter(
        chunk_size=9, chunk_overlap=3, length_function=count_words, add_start_index=True
    )
    chunks = wrapper(splitter, nlp=nlp).transform_documents([Document(LONG)])
    check_places(LONG, splitter.split_text(LONG), [chunk.metadata for chunk in chunks])
    assert all(own.metadata["start_index"] == own.metadata["start_char"] for own in chunks)


def test_a_langchain_splitter_that_takes_no_documents_is_refused():
    wrapper = adapter("langchain", "langchain_text_splitters")
    from langchain_text_splitters import MarkdownHeaderTextSplitter

    with pytest.raises(LatentCorefError, match="MarkdownHeaderTextSplitter is no document"):
        wrapper(MarkdownHeaderTextSplitter([("#", "heading")]))


def test_llama_index(nlp):
    wrapper = adapter("llama_index", "llama_index.core")
    from llama_index.core import Document
    from llama_index.core.ingestion import IngestionPipeline
    from llama_index.core.node_parser import SentenceSplitter, TokenTextSplitter

    source = Document(text=TEXT)
    splitter = SentenceSplitter(chunk_size=8, chunk_overlap=0, tokenizer=str.split)
    pipeline = IngestionPipeline(transformations=[wrapper(splitter, nlp=nlp)])
    _, moved, _ = pipeline.run(documents=[source])
    assert moved.get_content("embed") == "context: Warsaw\n\nMarie Curie moved to Paris in 1891."
    assert (moved.start_char_idx, moved.end_char_idx, moved.ref_doc_id) == (33, 60, source.id_)
    assert (moved.metadata["entities"], source.metadata) == ("Marie Curie", {})

    splitter = TokenTextSplitter(chunk_size=12, chunk_overlap=3, tokenizer=str.split)
    nodes = wrapper(splitter, nlp=nlp)([Document(text=LONG)])
    pieces = [node.text for node in splitter([Document(text=LONG)])]
    check_places(LONG, pieces, [node.metadata for node in nodes])


def test_llama_index_caches_each_setting_apart():
    wrapper = adapter("llama_index", "llama_index.core")
    from llama_index.core.node_parser import TokenTextSplitter

    def fields(size, **more):
        splitter = TokenTextSplitter(chunk_size=size, chunk_overlap=0, tokenizer=str.split)
        return wrapper(splitter, **more).to_dict()

    assert fields(9) == fields(9)
    assert fields(8) != fields(9) != fields(9, markup="html")


def test_haystack(nlp):
    wrapper = adapter("haystack", "haystack")
    from haystack import Document, Pipeline
    from haystack.components.preprocessors import DocumentSplitter

    pipeline = Pipeline()
    splitter = DocumentSplitter(split_by="passage", split_length=1)
    pipeline.add_component("split", wrapper(splitter, title_field="name"))
    restored = Pipeline.loads(pipeline.dumps(), allowed_modules=["spacy_latentcoref"])
    result = restored.run({"documents": [Document(content=TEXT, meta={"name": "Lives"})]})
    _, moved, _ = result["split"]["documents"]
    assert moved.content == "Marie Curie moved to Paris in 1891."
    assert (moved.meta["context"], moved.meta["entities"]) == ("Lives: Warsaw", ["Marie Curie"])

    splitter = DocumentSplitter(split_by="word", split_length=9, split_overlap=3)
    chunks = wrapper(splitter, nlp=nlp).run([Document(content=LONG)])["documents"]
    assert [own.meta["start_char"] for own in chunks] == [o.meta["split_idx_start"] for o in chunks]
    with pytest.raises(LatentCorefError, match="as a name or a folder"):
        wrapper(splitter, nlp=nlp).to_dict()


def test_the_package_imports_no_framework():
    code = "import sys, spacy_latentcoref.pipeline.splitting; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"langchain_core", "llama_index", "haystack"} & set(modules)


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from("ab"), min_size=1, max_size=40), st.integers(1, 6), st.integers(0, 5)
)
def test_windows_over_repeated_words_are_found_in_their_places(words, step, overlap):
    firsts = range(0, max(len(words) - overlap, 1), step)
    ranges = [(2 * i, 2 * min(i + step + overlap, len(words)) - 1) for i in firsts]
    text = " ".join(words)
    assert locate([text[start:end] for start, end in ranges], text) == ranges


def test_pieces_with_other_white_space_or_in_several_passes():
    text = "# A\nOne\n\n\ntwo. Three."
    assert locate(["One  \ntwo.", " ", "Three.\ufffd"], text) == [(4, 14), (14, 14), (15, 21)]
    assert locate([text, "# A", "One", "Three."], text) == [(0, 21), (0, 3), (4, 7), (15, 21)]
    with pytest.raises(LatentCorefError, match="piece 2, 'Four', is not in the document"):
        locate(["One", "Four"], text)
