"""Score `Conversation` on questions whose pronouns need the chat's past.

    python -m scripts.evaluate_chats written [--show]
    python -m scripts.evaluate_chats canard --assets ASSETS [--half even] [--show]

The written chats are for development, and CANARD's even dialogues were read to find faults. Its
odd ones are for scoring only, so their cases are never shown.
"""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from functools import partial
from itertools import groupby, islice
from pathlib import Path
from typing import Any

import spacy
import typer
from spacy.lang.en.stop_words import STOP_WORDS

from scripts.labelling.records import PRONOUN
from scripts.labelling.written import WRITTEN, read_written
from spacy_latentcoref import Conversation
from spacy_latentcoref.output.edits import Edit, ResolvedText

RIGHT, WRONG, LEFT = "right", "wrong", "left"
_HALVES = ("even", "odd")
NewChat = Callable[[], Conversation]
_TURN = re.compile(r"^(?P<speaker>[\w ]{1,25}): (?P<text>.+)", re.M)
_QUESTION = re.compile(r"(?P<speaker>)(?P<text>\S.*?(?:[.?]|$))(?=\s|$)", re.M)


def content_words(text: str) -> set[str]:
    return set(re.findall(r"\w\w+", text.lower())) - STOP_WORDS


def edit_at(turn: ResolvedText, offset: int) -> Edit | None:
    return next((edit for edit in turn.edits if edit.start == offset), None)


def verdict(edit: Edit | None, expected: set[str]) -> str:
    """A name is right if it has a word of the expected one."""
    return LEFT if edit is None else RIGHT if content_words(edit.replacement) & expected else WRONG


def written(new_chat: NewChat, show: bool) -> Iterator[str]:
    """Each pronoun whose entity has a name or noun, and each other one that is replaced."""
    for name in ("questions", "support"):
        for record in read_written(WRITTEN / f"{name}.txt"):
            text, chat, names = record["text"], new_chat(), _gold_names(record)
            for match in list(_TURN.finditer(text)) or _QUESTION.finditer(text):
                turn = chat.add(match["speaker"] or "User", match["text"])
                for pronoun in PRONOUN.finditer(match["text"]):
                    expected = names.get(match.start("text") + pronoun.start(), set())
                    found = verdict(edit_at(turn, pronoun.start()), expected)
                    if expected or found == WRONG:
                        yield found
                        if show and found != RIGHT:
                            print(record["id"], found, pronoun[0], sorted(expected), turn.text)


def _gold_names(record: dict[str, Any]) -> dict[int, set[str]]:
    def words(ranges: list[list[int]]) -> set[str]:
        return content_words(" ".join(record["text"][start:end] for start, end in ranges))

    names = {
        start: words(own) for own in record["clusters"] for start, end in own if end - start < 7
    }
    for own in record["split"]:
        names |= {start: words(own["members"]) for start, _ in own["pronouns"]}
    return names


def canard(new_chat: NewChat, file: Path, half: str, show: bool) -> Iterator[str]:
    """Each question whose rewrite replaces a pronoun. It is wrong if any such pronoun is, and
    otherwise right if any is. The history is the article's title, the section's, and the turns."""
    questions = json.loads(file.read_text("utf-8"))
    dialogues = groupby(questions, key=lambda question: question["QuAC_dialog_id"])
    for _, dialogue in islice(dialogues, _HALVES.index(half), None, 2):
        chat = new_chat()
        for question in dialogue:
            for place, text in list(enumerate(question["History"]))[len(chat) :]:
                chat.add("assistant" if place > 2 and place % 2 else "user", text)
            turn = chat.add("user", question["Question"])
            replaced = replaced_pronouns(question["Question"], question["Rewrite"])
            found = {verdict(edit_at(turn, offset), words) for offset, words in replaced.items()}
            if found:
                yield (outcome := next(own for own in (WRONG, RIGHT, LEFT) if own in found))
                if show and half == "even" and outcome != RIGHT:
                    print(
                        outcome, question["History"][0], turn.text, question["Rewrite"], sep=" | "
                    )


def replaced_pronouns(question: str, rewrite: str) -> dict[int, set[str]]:
    """By the offset of each pronoun: the words that the rewrite has in its place."""
    old, new = list(re.finditer(r"\w+", question)), re.findall(r"\w+", rewrite.lower())
    matcher = SequenceMatcher(None, [word[0].lower() for word in old], new, autojunk=False)
    return {
        word.start(): words
        for kind, start, end, low, high in matcher.get_opcodes()
        if kind == "replace" and (words := content_words(" ".join(new[low:high])))
        for word in old[start:end]
        if PRONOUN.fullmatch(word[0])
    }


def report(name: str, counts: Counter[str]) -> None:
    shares = (f"{own} {counts[own] / counts.total():.1%}" for own in (RIGHT, WRONG, LEFT))
    print(f"{name}, {counts.total()} cases:", ", ".join(shares), flush=True)


def main(
    corpus: str,
    assets: Path = Path("assets"),
    pretrained: str = "en",
    half: str | None = None,
    show: bool = False,
) -> None:
    if corpus not in ("written", "canard") or half not in (None, *_HALVES):
        raise typer.BadParameter("The corpus is written or canard, and the half even or odd.")
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("latent_coref", config={"pretrained": pretrained})
    new_chat = partial(Conversation, nlp)
    if corpus == "written":
        return report(corpus, Counter(written(new_chat, show)))
    whole = Counter[str]()
    for own in [half] if half else _HALVES:
        counts = Counter(canard(new_chat, assets / "canard" / "dev.json", own, show))
        report(f"canard, {own} dialogues", counts)
        whole += counts
    if not half:
        report(corpus, whole)


if __name__ == "__main__":
    typer.run(main)
