"""Markdown and HTML: what is read, and what is written back."""

import re
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from spacy.tokens import DocBin

from spacy_latentcoref import LatentCorefError, resolve_long
from spacy_latentcoref.text.documents.escaping import Escaper
from spacy_latentcoref.text.documents.reading import for_people, read_prose


def prose(text, markup):
    return for_people(read_prose(text, markup, "en")).text


def resolved(nlp, text, markup, **options):
    doc = resolve_long(nlp, text, markup=markup)
    assert doc.text == text
    return doc._.coref.resolve(**options).text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# Title #\nOne\ntwo.\n\nSub\n---\nThree.", "Title\n\nOne two.\n\nSub\n\nThree."),
        ("***a** b* ~~c~~ _d_ snake_case 2 * 3 **e", "a b c d snake_case 2 * 3 **e"),
        ("**a* and *b**", "a and b"),
        ('[a *b*](u "it") ![she](it.png) [c][r] [r]\n\n[r]: http://x.org/it', "a b c r"),
        ("> - a\n>   b\n> - [x] c\n\n1. d", "a b\n\nc\n\nd"),
        ("a\n\n    it = 1\n\n~~~\nit\n~~~\nb `it  is` c", "a\n\nb `it  is` c"),
        ("| a | a \\| b |\n|---|---|\n| `c` | |\n|d|e|", "a\n\na | b\n\n`c`\n\nd\n\ne"),
        ("---\ntitle: it\n---\nA\\* &amp; &#66; &nope;", "A* & B &nope;"),
        ("a  \nb\\\nc<br>d", "a\nb\nc\nd"),
        ('<div title="it">\na &lt;\n</div>\n\nb <kbd>it</kbd><!-- it --> c', "a <\n\nb `it` c"),
        ("Use <select> here.\n\nNext.", "Use here.\n\nNext."),
        ("A.[^1] B.[2]\n\n[^1]: It is so.\n\n[2]: http://x.org", "A. B.\n\nIt is so."),
        ("[[Mia]], [[a/it|b]] ![[it.png]] c {#it}", "Mia, b c "),
        ("a &#" + "1" * 5000 + ";", "a &#" + "1" * 5000 + ";"),
        ("**Ann:** Hi\n**Bob:** Yes\nand no", "Ann: Hi\nBob: Yes and no"),
        ("\ufeff# A\r\n\r\nb\r\nc", "A\n\nb c"),
    ],
)
def test_the_prose_of_markdown(text, expected):
    assert prose(text, "markdown") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("<!DOCTYPE html><title>T</title><style>it{}</style><H1>A</H1>b", "T\n\nA\n\nb"),
        ('<p title="it > she">a\n\n  <b> b</b>c<br/>d</p>', "a bc\nd"),
        ("<ul><li>a<li>b</ul><table><tr><td>c<td>d</table>", "a\n\nb\n\nc\n\nd"),
        ("a<pre><code>it</code></pre>b <code><b>x</b> &lt; 1</code>", "a\n\nb `x < 1`"),
        ("a <svg><svg>it</svg>it</svg> b <svg/> c<![if it]> d<!-- it", "a b c d"),
        ("AT&amp;T&nbsp;&#x43;o. & 1 < 2 &copy", "AT&T Co. & 1 < 2 ©"),
        ("Yes.<sup><a>12</a></sup> 3 m<sup>2</sup>, 1<sup>st</sup>", "Yes. 3 m², 1st"),
        ("<p>a <code>it<p>b", "a it\n\nb"),
        ("a<select><option>it</select>b<noscript><p>c</p></noscript>", "ab\n\nc"),
        ("<p>a<script>it('<p>it')", "a"),
        ("<p>If a<b then c.</p><p>If a<b then c = 1.", "If a<b then c.\n\nIf a<b then c = 1."),
        ("<p <?php if ($a > 1) echo 'it' ?>>a {% if it %}b<% it %> c<?php $it->it(", "a b c"),
        ("a &#" + "1" * 5000 + "; b &#x" + "f" * 5000, "a \ufffd b \ufffd"),
    ],
)
def test_the_prose_of_html(text, expected):
    assert prose(text, "html") == expected


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("markdown", "Mia lost *{her|Mia's}* key at https://x.org/her/it?she=it."),
        ("markdown", "[Mia](http://x.org/her 'her') lost [{her|Mia's} key](her), `her` $her$."),
        ("markdown", "Mia lost [her key].\n\n[her key]: http://x.org"),
        ("markdown", "> Mia lost {her|Mia's}\r\n> key {{ her.key }}."),
        ("markdown", "`Parser` closes {its|`Parser`'s} socket."),
        ("markdown", "Mia came. *She*'s late."),
        ("html", "<p>Mia lost <a title='her'>{her|Mia's}</a> key.<script>her.key</script>"),
        ("html", "<p>AT&amp;T raised {its|AT&amp;T's} prices.</p>"),
        ("html", "<code id=a>A&lt;B</code> closes {its|<code>A&lt;B</code>'s} socket."),
        ("html", "<p>Mia came. {She&rsquo;s|Mia is} late.</p>"),
    ],
)
def test_only_prose_is_rewritten(nlp, markup, text):
    before, after = (re.sub(r"\{(\w[^|{}]*)\|([^{}]*)\}", side, text) for side in (r"\1", r"\2"))
    assert resolved(nlp, before, markup) == after


LOST, FOUND = "Mia lost her key.", "Mia lost Mia's key."


@pytest.mark.parametrize(
    ("markup", "frame"),
    [
        ("markdown", "Set $HOME first. {} Then set PATH=$PATH."),
        ("markdown", "Tea is $5. {} Milk is US$ 3."),
        ("markdown", "Tea is $$. {} Milk is $$ too."),
        ("markdown", "---\n{}\n\nRain fell.\n\n---\n"),
        ("markdown", "---\nRain fell.\n\n{}\n---\nEnd"),
        ("markdown", "---\nNote: {}\n\n---\n"),
        ("markdown", "---\n# Keys\n\n{}\n\n---\n"),
        ("markdown", "+++\n{}\n\n+++\n"),
        *[("markdown", f"{tag}\nx\n\n{{}}") for tag in ("<pre>", "<script>", "<!--", "<svg>")],
        ("markdown", "Use <select> there. {}"),
        ("markdown", "- " * 100 + "Deep.\n\n{}"),
        ("markdown", "".join("  " * i + "- Deep.\n" for i in range(60)) + "  " * 60 + "- {}"),
        ("markdown", "> " * 100 + "{}"),
        ("markdown", '!!! note "Keys"\n\n    {}\n\nEnd.'),
        *[("html", f"<div><{name}>x</div><p>{{}}") for name in ("pre", "svg", "math", "template")],
        *[("html", f"<{name}>x<p>{{}}") for name in ("textarea", "iframe", "title", "code", "h1")],
        ("html", "<select><option>Tea<p>{}"),
        ("html", "<pre>x\n\n{}"),
        ("html", "<pre>x<p>{}</p><pre>y</pre>"),
        ("html", "<title/><script src='a.js'/><svg><style/></svg><p>{}"),
        ("html", "<p>If a<b then stop. {}</p>"),
        ("html", "<div>" * 5000 + "{}"),
    ],
    ids=lambda value: value[:30],
)
def test_no_prose_is_left_unread(nlp, markup, frame):
    assert resolved(nlp, frame.format(LOST), markup) == frame.format(FOUND)


@pytest.mark.parametrize(
    "unread",
    [
        "$it$ $a + it$ $\\sin it dt$ $$\nit^2\n$$",
        "---\ntitle: Mia lost her key.\n# it\ntags:\n- it\n\ndate created: 1\n---",
        '+++\ntitle = """\nit is\n"""\n+++',
        "<pre>\n\nit\n</pre>",
    ],
)
def test_formulas_and_front_matter_are_still_no_prose(unread):
    assert "it" not in read_prose(unread, "markdown", "en").text


@pytest.mark.parametrize("mark", ["- ", "> "])
def test_markdown_that_is_too_deep_is_refused(mark):
    with pytest.raises(LatentCorefError, match="Line 3 of the Markdown is more than 100"):
        read_prose(f"a\n\n{mark * 101}b\n\n{mark * 5000}c", "markdown", "en")


POINTERS = [
    *["[[Her page]]", "[[her|her page]]", "{#her}", "{: .her}", "{her}", "${her}", "#her", "$her"],
    *["<?php echo 'a > her'; ?>", "<% her %>", "{% if her %}", "{{ her }}", "{# her #}", "%(her)s"],
    *["[see][her label]", "[her label][]", "\n[her label]: a b c", "\n\n## Her key\n\n", ":her:"],
    "\n\n{% highlight c %}\nher key\n\nher key\n{% endhighlight %}",
]


@pytest.mark.parametrize(
    ("markup", "pointer"),
    [
        *[(markup, own) for markup in ("markdown", "html", None) for own in POINTERS],
        ("markdown", "\n\nHer key\n===\n"),
        ("markdown", "\n\nShe left.\n---\n[see](#she-left)"),
        ("markdown", "\n\n<div><?php\n\nsay('her key');\n\n?></div>"),
        ("html", "<h2><span>Her</span> key</h2>"),
        ("html", "<pre>her key"),
    ],
)
def test_what_is_pointed_at_cannot_change(markup, pointer):
    read = read_prose(f"{LOST} {pointer} ", markup, "en")
    pronouns = re.finditer(r"(?i)\b(?:her|she)\b", read.text)
    assert [own.start() for own in pronouns if read.can_change(*own.span())] == [9]


def test_a_heading_and_a_wiki_link_are_read_and_left_as_they_are(nlp):
    text = "[[Mia]] lost her key.\n\n## Her key\n\nSee [[Her page]] and [this](#her-key)."
    expected = text.replace("lost her", "lost Mia's")
    assert resolved(nlp, text, "markdown", threshold=0) == expected
    text, expected = (own.replace("[[Mia]]", "Mia") for own in (text, expected))
    assert nlp(text)._.coref.resolve(threshold=0).text == expected


def test_a_templates_statement_is_no_name():
    assert (
        prose("{% if a %}{{#b}}<?php c() ?>It {{ d }} <?= $e ?>", "html") == "It {{ d }} <?= $e ?>"
    )


def test_a_noun_phrase_is_not_replaced_across_markup(nlp):
    def rewritten(phrase):
        doc = resolve_long(nlp, f"Norvik grew. {phrase} hired.", markup="markdown")
        end = len(doc) - 2 - (doc[-3].pos_ == "X")
        doc.spans["coref_clusters_1"] = [doc[:1], doc[3:end]]
        return doc._.coref.resolve(nominals=True).text

    assert rewritten("The\ncompany") == "Norvik grew. Norvik hired."
    assert rewritten("The [company](u)") == "Norvik grew. The [company](u) hired."


def test_brackets_make_no_link(nlp):
    text = "Mia lost her key. She(!) wept."
    expected = "Mia lost her [Mia] key. She \\[Mia\\](!) wept."
    assert resolved(nlp, text, "markdown", brackets=True) == expected
    assert "her \\[Mia\\] key" in resolved(nlp, text + "\n\n[mia]: u", "markdown", brackets=True)


@settings(max_examples=300)
@given(
    st.text("a1 *_`[]()<>&#;!\\|~-+.:=", min_size=1).map(str.strip).filter(bool),
    st.sampled_from(["{} b", "a {}", "<div>\n{}\n</div>", "| a |\n|---|\n| {} |", "[a {} b](u)"]),
)
def test_a_name_stays_text(name, frame):
    read = read_prose(frame.format("it"), "markdown", "en")
    written = Escaper(read)(name, frame.index("{}") + 2)
    parser = MarkdownIt().enable(["table", "strikethrough"])
    escaped = name.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    assert parser.render(frame.format(written)) == parser.render(frame.format("X")).replace(
        "X", escaped
    )


BITS = [
    *["Mia lost her key. ", "She found it", "The firm sold its ship. ", "her", "it", "'s", "ﬁ"],
    *["*", "**", "_", "~~", "`", "```", "$", "[", "]", "](u)", "![", "[^1]", "[1]", "\\", "&amp;"],
    *["&", "&nGt;", "&#0;", "<", ">", "</", "<b>", "</b>", "<p>", "<br>", "<code>", "</code>"],
    *["<sup>", "<script>", "<!--", "-->", "<![", "# ", "> ", "- ", "1. ", "|", "\n|-|\n", "---"],
    *["\n", "\n\n", "\r\n", "\r", " ", "    ", "\t", "\xa0", "\xad", "-\n", "\0", "😀", "\ufffc"],
    *["\u2028", "\f", "http://x.org/it", "•", "\ufeff", "[her]: u", "Ann: "],
    *["<pre>", "<title>", "<h1>", "</h1>", "<svg/>", "<?", "?>", "[[", "]]", "{%", "%}", "!!! a"],
    *["e\u0301", "\u0308", "\x1b[1m"],
]
TEXTS = st.lists(st.sampled_from(BITS) | st.text(max_size=2), max_size=25).map("".join)


@settings(max_examples=100)
@given(TEXTS, st.sampled_from(["markdown", "html", None]), st.booleans())
def test_undoing_the_edits_restores_any_input(nlp, body, markup, brackets):
    text = f"Ann sold her car.\n\n{body}"
    doc = resolve_long(nlp, text, markup=markup)
    assert doc.text == text
    result = doc._.coref.resolve(nominals=True, brackets=brackets, threshold=0)
    assert result.edits
    undone = result.text
    for edit in reversed(result.edits):
        assert undone[edit.resolved_start : edit.resolved_end] == edit.replacement
        assert text[edit.start : edit.end] == edit.original
        undone = undone[: edit.resolved_start] + edit.original + undone[edit.resolved_end :]
    assert undone == text
    if markup == "markdown":
        tags = [re.findall(r"<\w+", MarkdownIt().render(each)) for each in (text, result.text)]
        assert [tag for tag in tags[0] if tag != "<code"] == [t for t in tags[1] if t != "<code"]


@settings(max_examples=500)
@given(TEXTS, st.sampled_from(["markdown", "html", None]))
def test_each_character_of_prose_has_its_place(text, markup):
    read = for_people(read_prose(text, markup, "en"))
    places = list(zip(read.starts.tolist(), read.ends.tolist(), strict=True))
    assert len(places) == len(read.text)
    assert all(0 <= start < end <= len(text) for start, end in places)
    assert all(a == b or a[1] <= b[0] for a, b in pairwise(places))


@pytest.mark.parametrize("markup", ["markdown", "html", None])
@pytest.mark.parametrize("name", ["Zoe\u0308 Jones", "\x1b[1;32mZoë Jones\x1b[0m"])
def test_loose_accents_and_colour_codes_are_not_read(name, markup):
    assert read_prose(f"{name} left.", markup, "en").text == "Zoë Jones left."


PAGE = '# Staff\n\n**Mia Jones** said, "I lost my `key`." *She* found [her\nbag](u) later.\n'


def test_the_view_speaks_of_the_users_doc(nlp):
    doc = resolve_long(nlp, PAGE, markup="markdown")
    view = doc._.coref
    mia = view.cluster_of(next(token for token in doc if token.text == "She"))
    assert (mia.name, mia[0].text, mia[0].head.text) == ("Mia Jones", "Mia Jones", "Jones")
    assert all(mention.span.doc is doc for mention in view.mentions)
    assert view.cluster_of(doc[0]) is None
    assert [(q.text, q.speaker) for q in view.quotations] == [('"I lost my `key`."', mia)]
    for cluster in view.to_json()["clusters"]:
        assert all(PAGE[m["start_char"] : m["end_char"]] == m["text"] for m in cluster["mentions"])
    last = list(doc.sents)[-1]
    assert view.chunk(last).text == "*Mia Jones* found [her\nbag](u) later.\n"
    del doc.spans[f"coref_clusters_{mia.id}"]
    assert doc._.coref.resolve().text == PAGE


@pytest.mark.parametrize(("text", "markup"), [(PAGE, "markdown"), ("Ma-\nry lost her key.", None)])
def test_a_stored_doc_gives_the_same(nlp, text, markup):
    doc = resolve_long(nlp, text, markup=markup)
    [stored] = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(nlp.vocab)
    assert stored._.coref.to_json() == doc._.coref.to_json()
    assert stored._.coref.resolve() == doc._.coref.resolve()
    assert stored._.coref.resolve().edits


def test_an_unknown_markup_is_explained(nlp):
    with pytest.raises(LatentCorefError, match='Give "markdown" or "html"'):
        resolve_long(nlp, "Mia left.", markup="md")
