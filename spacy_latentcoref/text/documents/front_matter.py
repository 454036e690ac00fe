"""The fields in YAML or TOML that may open a Markdown file."""

import re

_FENCED = re.compile(r"(---|\+\+\+)[ \t]*\n(?=\S)(.*?\n)(?:\1|\.\.\.)[ \t]*$", re.S | re.M)
_FIELD = re.compile(r"""["']?((?:[\w$@./:-]+ ){0,2}[\w$@./:-]+)["']?(?: ?:(?!\S)| *=) *(.*)""")
# What goes on with a field's value, or is a comment.
_MORE = re.compile(r"$|[\s#\[\]{}]|- ")
_SENTENCE_END = re.compile(r"[.!?。！？]\s*$")


def read_front_matter(text: str) -> tuple[int, str]:
    """Where it ends, or 0, and its title. Paragraphs between two rules are none."""
    if not (fenced := _FENCED.match(text)):
        return 0, ""
    lines = [_FIELD.match(line) for line in fenced[2].split("\n") if not _MORE.match(line)]
    fields = {own[1]: own[2].strip() for own in lines if own}
    is_talk = all(key[0].isupper() and _SENTENCE_END.search(own) for key, own in fields.items())
    # TOML's strings may run on without an indent.
    if is_talk or not (lines[0] if fenced[1] == "+++" else all(lines)):
        return 0, ""
    title = fields.get("title") or fields.get("Title", "")
    quoted = re.match(r"""(["'])(.*)\1""", title)
    return fenced.end(), quoted[2] if quoted else title.partition(" #")[0].strip("|>-")
