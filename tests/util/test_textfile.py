import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_latentcoref.errors import InputError, LatentCorefError
from spacy_latentcoref.util import textfile
from spacy_latentcoref.util.textfile import decode_lines, decode_text, read_lines, read_text


def opened(data):
    return io.BufferedReader(io.BytesIO(data))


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
    lines = list(decode_lines(opened(data), "x"))
    assert lines == ["a\r", "b\r\n", "\n", "c\u2028d\x0ce"]


@pytest.mark.parametrize("text", ["one\0two three.", "the \0rst", "Это \0 нуль"])
def test_a_zero_byte_in_utf8_is_not_taken_for_utf16(text):
    assert decode_text(opened(text.encode()), "x") == text


@pytest.mark.parametrize(
    ("saved", "named"), [("utf-8-sig", "cp1252"), ("utf-16", "cp1252"), ("utf-16-be", "utf-16")]
)
def test_the_file_settles_what_the_name_leaves_open_or_gets_wrong(saved, named):
    assert decode_text(opened("“Zoë left.”".encode(saved)), "x", named) == "“Zoë left.”"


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
        decode_text(opened(b"a"), "x", name)


def test_a_missing_file_and_a_folder(tmp_path):
    for path in (tmp_path / "none.txt", tmp_path):
        with pytest.raises(InputError, match="Cannot read the file"):
            read_text(path)


def test_the_length_limit(monkeypatch):
    monkeypatch.setattr(textfile, "MAX_CHARACTERS", 5)
    first, long, last = decode_lines(opened(b"12345\r\n" + b"6" * 30 + b"\n1"), "x")
    assert (first, last) == ("12345\r\n", "1")
    assert "line 2: The line has over 5 characters" in str(long)
    with pytest.raises(InputError, match="over 5 characters"):
        decode_text(opened(b"123\n456"), "x")


@given(st.binary(), st.sampled_from([None, "utf-16", "utf-32", "shift_jis", "ascii"]))
def test_any_bytes_give_text_or_our_error(data, encoding):
    try:
        text = decode_text(opened(data), "x", encoding)
    except InputError:
        return
    assert text.encode().decode() == text
