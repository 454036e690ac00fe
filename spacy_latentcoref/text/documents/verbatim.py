"""What stands in a text and is no prose: addresses, the code of templates, and labels.

A pattern that looks for a closing mark gives up at the next opening one, which keeps it linear.
"""

import re
from collections.abc import Iterator
from html import escape

from spacy_latentcoref.text.documents.prose import LITERAL, Literal, Piece, Prose

SERVER_CODE = r"<\?(?:(?!<\?)[\s\S])*?\?>|<%(?:(?!<%)[\s\S])*?%>"
# These are read where they are prose, and are never rewritten, in any kind of text.
_POINTERS = re.compile(
    "|".join(
        [
            rf"(?<!`)(?:{SERVER_CODE})",
            r"(?<!`)\{[{%][-<% ]*(?P<block>highlight|comment)\b(?:(?!\{[{%][-<% ]*(?P=block)\b)"
            r"[\s\S])*?\{[{%][-<% ]*(?:end|/ ?)(?P=block)\b",
            r"\{\{[^{}\n]*\}\}|\{[%#.:][^{}\n]*\}|\{[^{}\"\n]{1,40}\}",
            r"\[\[[^\[\]\n]*\]\]",  # wiki links
            r"(?<=\])(?:\[[^\[\]\n]*\]|\([^()\s]*\))|\[[^\[\]\n]*\](?=\[\])",  # links' targets
            r"^ {0,3}\*?\[[^\[\]\n]*\]:|`[^`\n]+`_|^#{1,6} .*",
            r"^.*[^\s.!?](?= *\n(?:={3,}|-{3,}|~{3,}|\^{3,}) *$)",  # an underlined heading
            r"(?<![&\w])(?:[#$@][^\W\d]\w*|:\w+:|%\w+%|%\(\w+\))",
        ]
    ),
    re.M,
)
_ADDRESS = (
    r"\b(?:[a-z]{2,10}://|www\.|[\w.+-]{1,64}@(?=\w[\w-]*\.\w))"
    r"[^\s<>\ufffc]*[^\s<>\ufffc.,;:!?'\"”’)\]]"
)
_IN_BLOCK = r"[^{}\u2029]*"
# A statement prints nothing, and so is nothing that a pronoun could stand for.
_STATEMENT = (
    rf"\{{%{_IN_BLOCK}%\}}|\{{\{{(?:[#/<%!>^]{_IN_BLOCK}| ?else ?)\}}\}}|\{{ ?[#:.]{_IN_BLOCK}\}}"
    r"|<(?:%(?!=)|\?(?!=|php\s+echo\b))(?:(?!<[?%])[^\u2029])*?[?%]>"
    r"|!\[\[[^\[\]\u2029]*\]\]"
)
_VALUE = rf"\{{\{{{_IN_BLOCK}\}}\}}|<[?%](?:(?!<[?%])[^\u2029])*?[?%]>"
_WIKI_LINK = r"\[\[(?:[^\[\]|\u2029]*\|)?(?P<label>[^\[\]\u2029]+)\]\]"
_VERBATIM = re.compile(rf"(?P<statement>{_STATEMENT})|{_WIKI_LINK}|{_VALUE}|{_ADDRESS}")


def with_pointers_fixed(prose: Prose) -> Prose:
    """An edit to an anchor, a label or a variable would break whatever points at it."""
    matches = _POINTERS.finditer(prose.text)
    return prose.fix(prose.source_range(*match.span()) for match in matches)


def read_verbatim(prose: Prose) -> Prose:
    """Each address or value becomes a literal, and a wiki link its label."""

    def pieces(match: re.Match[str]) -> Iterator[Piece]:
        if match["statement"]:
            yield Piece(*match.span(), "")
        elif match["label"]:
            yield Piece(match.start(), match.start("label"), "")
            yield Piece(match.end("label"), match.end(), "")
        else:
            start, end = prose.source_range(*match.span())
            is_whole = prose.is_unbroken(*match.span())
            written = prose.source[start:end] if is_whole else escape(match[0])
            prose.literals[start] = Literal(" ".join(match[0].split()), " ".join(written.split()))
            yield Piece(*match.span(), LITERAL, fixed=True)

    return prose.rewrite(own for match in _VERBATIM.finditer(prose.text) for own in pieces(match))
