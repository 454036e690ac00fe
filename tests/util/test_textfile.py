import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_latentcoref.errors import InputError, LatentCorefError
from spacy_latentcoref.util import textfile
from spacy_latentcoref.util.textfile import decode_lines, decode_text, read_lines, read_text

WIDE = ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]


@pytest.mark.parametrize(
    "text", ["Zoë left.\r\nBye 🙂\n", "Она ушла домой.\n", "她走了。\n他来了。\n"]
)
@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", *WIDE])
def test_unicode_encodings_are_recognised(tmp_path, text, mark, encoding):
    path = tmp_path / "a.txt"
    path.write_bytes((mark + text).encode(encoding))
    assert read_text(path) == text
    assert list(read_lines(path)) == list(enumerate(text.splitlines(), 1))


def test_only_newlines_end_a_line():
    data = "a\rb\r\n\nc\u2028d\x0ce".encode()
    lines = [line for _, line in decode_lines(io.BytesIO(data), "x")]
    assert lines == ["a", "b", "", "c\u2028d\x0ce"]


def test_a_zero_byte_in_utf8_is_not_taken_for_utf16():
    assert decode_text(io.BytesIO(b"one\0two three."), "x") == "one\0two three."


@pytest.mark.parametrize("reader", [read_text, lambda *args: list(read_lines(*args))])
def test_undecodable_bytes_are_placed_and_an_encoding_reads_them(tmp_path, reader):
    path = tmp_path / "a.txt"
    path.write_bytes(b"fine\r\n" * 20_000 + "café\n".encode("cp1252"))
    with pytest.raises(InputError, match=r"a\.txt, line 20001: .*--encoding"):
        reader(path)
    assert "café" in str(reader(path, "cp1252")[-5:])


@pytest.mark.parametrize("name", ["klingon", "base64", "a\0"])
def test_an_unknown_encoding_is_named(name):
    with pytest.raises(LatentCorefError, match="not a text encoding"):
        decode_text(io.BytesIO(b"a"), "x", name)


def test_a_missing_file_and_a_folder(tmp_path):
    for path in (tmp_path / "none.txt", tmp_path):
        with pytest.raises(InputError, match="Cannot read the file"):
            read_text(path)


def test_the_length_limit(monkeypatch):
    monkeypatch.setattr(textfile, "MAX_CHARACTERS", 5)
    assert list(decode_lines(io.BytesIO(b"12345\r\n1"), "x")) == [(1, "12345"), (2, "1")]
    with pytest.raises(InputError, match=r"line 2: .*over 5 characters"):
        list(decode_lines(io.BytesIO(b"1\n123456\n"), "x"))
    with pytest.raises(InputError, match="over 5 characters"):
        decode_text(io.BytesIO(b"123\n456"), "x")


@given(st.binary(), st.sampled_from([None, "utf-16", "utf-32", "shift_jis", "ascii"]))
def test_any_bytes_give_text_or_our_error(data, encoding):
    try:
        text = decode_text(io.BytesIO(data), "x", encoding)
    except InputError:
        return
    assert text.encode().decode() == text
