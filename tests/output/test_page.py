import shutil

import pytest
import spacy
from spacy.tokens import Doc

from spacy_latentcoref.output.view import CorefView
from tests.output.marked import view_of

MIA = "[Mia]1 lost [[her]1 key]2.\n\n[She]1  found [it]2 later."
LINKS = {"antecedents": [-1, 0, 1], "probabilities": [None, 0.97, 0.62]}


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api", reason="needs playwright")
    with api.sync_playwright() as playwright:
        try:
            chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        except api.Error as error:
            pytest.skip(f"needs Chromium: {error.message.splitlines()[0]}")
        yield chromium
        chromium.close()


@pytest.fixture
def show(browser, tmp_path):
    """Opens HTML from a file, and fails on any script error or request for something else."""
    page, problems = browser.new_page(offline=True), []
    path = tmp_path / "picture.html"
    page.on("pageerror", problems.append)
    page.on("request", lambda request: request.url == path.as_uri() or problems.append(request.url))

    def open_page(html):
        path.write_text(html, encoding="utf-8")
        page.goto(path.as_uri())
        return page

    yield open_page
    page.close()
    assert problems == []


def active(page):
    return page.locator(".lc-mention.lc-active").all_text_contents()


def test_hover_shows_the_chain_its_links_and_their_confidence(parser, show):
    view = view_of(parser, MIA, **LINKS)
    page = show(view.to_html())
    assert page.locator(".lc-text").inner_text() == view.doc.text
    assert active(page) == []
    page.locator(".lc-mention .lc-mention").hover()
    assert active(page) == ["Mia", "her", "She"]
    assert page.locator(".lc-links path").count() == 2
    assert page.locator(".lc-links text").all_text_contents() == ["97%", "62%"]
    page.locator("summary", has_text="Mia's key").hover()
    assert active(page) == ["her key", "it"]
    page.mouse.move(0, 0)
    assert active(page) == []
    assert page.locator(".lc-links path").count() == 0


def test_it_needs_neither_colour_nor_a_mouse(parser, show):
    page = show(view_of(parser, MIA, **LINKS).to_html())
    numbers = page.locator(".lc-number").evaluate_all(
        "all => all.map(n => getComputedStyle(n, '::after').content.replace(/\\D/g, ''))"
    )
    assert numbers == ["1", "1", "2", "1", "2"]
    for _ in ("filter", "Mia", "her key", "the first mention"):
        page.keyboard.press("Tab")
    assert active(page) == ["Mia", "her", "She"]
    page.locator("summary").first.press("Enter")
    assert page.locator("tr").nth(3).inner_text().split() == ["She", "her", "62%"]


def test_the_key_comes_first_by_size_and_can_be_filtered(parser, show):
    view = view_of(parser, "[The key]1 fell. [Ida Lund]2 took [it]1. [Ida]2 said [she]2 won.")
    page = show(view.to_html(title="A tale"))
    assert page.locator("h1").inner_text() == "A tale"
    assert (
        page.locator(".lc-key").bounding_box()["y"] < page.locator(".lc-text").bounding_box()["y"]
    )
    assert page.locator("summary bdi").all_inner_texts() == ["Ida Lund", "the key"]
    page.locator(".lc-filter").fill("pers LUN")
    page.get_by_text("1 of 2 entities").wait_for()
    assert page.locator("summary:visible bdi").all_inner_texts() == ["Ida Lund"]
    assert page.locator(".lc-mention.lc-off").all_inner_texts() == ["The key", "it"]
    page.locator("summary").first.click()
    page.locator("tr", has_text="she").click()
    assert page.locator(":focus").inner_text() == "she"


def test_weak_links_and_speakers_are_marked(parser, show):
    marked = "[Ida]1 sat. “Go,” [she]1 said. [She]1 rose."
    view = view_of(parser, marked, antecedents=[-1, 0, 1], probabilities=[None, 0.9, 0.4])
    page = show(view.to_html())
    assert page.locator(".lc-mention.lc-weak").all_inner_texts() == ["She"]
    assert page.locator(".lc-speaker").get_attribute("data-speaker") == "Ida"
    assert page.locator(".lc-text").inner_text() == view.doc.text


def test_markup_in_the_text_stays_text(show):
    words = ['"><img src=x onerror=alert(1)>', "</script><b>Al</b>", "{{ 7 * 7 }} &amp;", "he"]
    doc = Doc(spacy.blank("en").vocab, words)
    doc.spans["coref_clusters_1"] = [doc[:2], doc[3:]]
    page = show(CorefView(doc).to_html(title="</title><i>"))
    assert page.locator(".lc-text").text_content() == doc.text
    assert page.locator("img, i, .lc-text b, bdi b").count() == 0
    assert page.title() == "</title><i>"
    assert words[0] in page.locator(".lc-mention").last.get_attribute("title")


def test_figures_in_one_notebook_stay_apart(parser, show):
    figures = [view_of(parser, text)._repr_html_() for text in (MIA, "[Al]1 says [he]1 won.")]
    page = show("<meta charset=utf-8><body style='background: #111; color: #eee'>")
    for figure in figures:  # as a notebook adds a cell's output
        page.evaluate(
            "html => document.body.append(document.createRange().createContextualFragment(html))",
            figure,
        )
    page.locator(".lc-mention").last.hover()
    assert active(page) == ["Al", "he"]
    assert page.locator(".lc-links path").count() == 1


def test_right_to_left_text_runs_from_the_right(show):
    page = show(view_of(spacy.blank("ar"), "[ليلى]1 كتبت رسالة ثم [هي]1 نامت").to_html())
    first, second = (mention.bounding_box() for mention in page.locator(".lc-mention").all())
    assert first["x"] > second["x"] > page.viewport_size["width"] / 2


def test_text_without_spaces_gains_none_and_wraps(show):
    view = view_of(spacy.blank("zh"), "[小明]1来了[他]1很高兴" * 30)
    page = show(view.to_html())
    assert page.locator(".lc-text").inner_text() == view.doc.text
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_long_text_is_cut_into_blocks_and_stays_whole(show):
    view = view_of(spacy.blank("en"), "[Al\nLund]1 says that [he]1 won the race.\n\n" * 300)
    page = show(view.to_html())
    assert page.locator(".lc-text > div").count() > 2
    assert page.locator(".lc-text").text_content() == view.doc.text


def test_crossing_mentions_keep_the_text_whole(show):
    doc = spacy.blank("en")("a b c")
    doc.spans["coref_clusters_1"], doc.spans["coref_clusters_2"] = [doc[:2]], [doc[1:]]
    page = show(CorefView(doc).to_html())
    page.locator("summary").last.hover()
    assert "".join(active(page)) == "b c"
    assert page.locator(".lc-text").inner_text() == "a b c"
