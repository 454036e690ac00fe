"""Plain text: what the page put there changes nothing."""

import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_latentcoref import resolve_long
from spacy_latentcoref.text.documents.reading import read_prose

STORY = (
    "Helena Varga, a well-known sculptor, moved to Porto in 1998. She rented a barn from Tom "
    'Reis, and he fixed its roof. "I owe you," she told him. The barn is still standing today.'
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A  b\xa0c\u202fd\te.  \r\n\r\n\r\n  Next", "A b c d e.\n\nNext"),
        (
            "The govern-\nment is well-\nknown in Rhine-\nMain.",
            "The government is well-known in Rhine-Main.",
        ),
        (
            "Zor-\nvath met pre-\nand post-war ﬁrms, co\xad\nop\xaderating.",
            "Zorvath met pre- and post-war firms, cooperating.",
        ),
        ("A co-op, and a co-\nop.", "A co-op, and a co-op."),
        (
            "Yes.[1][2] No [3, 4], maybe.⁵ Sure.12 Ten m² cost 10³.",
            "Yes. No, maybe. Sure. Ten m² cost 10³.",
        ),
        ("Needs:\n• a pen that\n  works\n- ink\n2. paper", "Needs:\na pen that works\nink\npaper"),
        (
            "Staff News\nMiriam Cole joined the firm in May.",
            "Staff News\nMiriam Cole joined the firm in May.",
        ),
        ("ann: we met\nbob: and then\nwe left", "ann: we met\nbob: and then we left"),
        ("“Go.”\n“No.”\nShe left.", "“Go.”\n“No.”\nShe left."),
        ("> Mia lost her\n> key.\n>\n> Oh\nI see.", "Mia lost her key.\n\nOh\nI see."),
        ("Title\n=====\nBody.", "Title\n\nBody."),
        (
            "这是一个很长的句子这是一个很长的句子这是一个很长的句子这是一个\n句子。",
            "这是一个很长的句子" * 3 + "这是一个句子。",
        ),
    ],
)
def test_the_prose_of_plain_text(text, expected):
    assert read_prose(text, None, "en").text == expected


def test_a_dash_that_opens_speech_is_no_bullet():
    assert read_prose("– Hei.\n– Takk.", None, "nb").text == "– Hei.\n– Takk."


@given(st.integers(25, 100), st.sampled_from([" ", "  ", "\xa0"]), st.sampled_from(["\n", "\r\n"]))
def test_wrapping_and_spacing_leave_the_prose_as_it_is(width, space, line_end):
    lines = textwrap.wrap(STORY.replace(" ", "  ") if space == "  " else STORY, width)
    text = line_end.join(lines).replace(" ", space[0])
    assert read_prose(f"{text}{line_end * 2}{text}", None, "en").text == f"{STORY}\n\n{STORY}"


def test_a_wrapped_text_has_the_same_replacements(nlp):
    plain, wrapped = (
        [edit.replacement for edit in resolve_long(nlp, text)._.coref.resolve().edits]
        for text in (STORY, textwrap.fill(STORY, 30).replace("Helena", "Hel-\nena"))
    )
    assert plain == wrapped
    assert "Helena Varga" in plain


@pytest.mark.parametrize("mark", "=-~^")
def test_an_underlined_heading_is_not_rewritten(nlp, mark):
    text = f"Mia is here.\n\nHer key\n{mark * 7}\n\nSee `Her key`_. She left.\n{mark * 7}"
    assert resolve_long(nlp, text)._.coref.resolve().text == text.replace("She", "Mia")
