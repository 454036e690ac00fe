"""Draws clusters.png with the packaged model: `python docs/images/clusters.py`."""

import shutil
from pathlib import Path

import spacy
from playwright.sync_api import sync_playwright

TEXT = (
    "Helen Lindqvist opened her studio in 1984. The studio now employs six apprentices, and they "
    "say that she still tests every kiln. Lindqvist has no plans to retire."
)

nlp = spacy.load("en_core_web_sm")
nlp.add_pipe("latent_coref")
with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 860, "height": 600}, device_scale_factor=2)
    page.set_content(nlp(TEXT)._.coref.to_html())
    page.locator(".lc-mention").first.hover()
    page.locator(".latentcoref").screenshot(path=Path(__file__).with_suffix(".png"))
