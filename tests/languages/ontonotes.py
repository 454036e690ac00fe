"""Model-labelled documents in OntoNotes' columns, from the trees in trees/.

There a blank line ends a document, `NP=1` is a mention of chain 1, a word before a tree is its
speaker, and a hyphen marks where an Arabic clitic joins its host.
"""

import re
from pathlib import Path

SLOTS = {
    "ar": {
        "name": "سَمِيرٌ كَرِيمٌ خالِدٌ عُمَرُ زَيْدٌ حَسَنٌ ماجِدٌ".split(),
        "thing": "سَيّارَةً ساعَةً مَجَلَّةً حَقِيبَةً دَرّاجَةً صُورَةً وَرْدَةً".split(),
    },
    "zh": {
        "name": "张伟 王强 李军 刘洋 陈杰 赵磊 周涛".split(),
        "thing": "电脑 手机 课本 词典 相机 地图 日记".split(),
    },
}
_PIECE = re.compile(r"\(([^\s()]+) ([^\s()]+)\)|\(([^\s()=]+)(?:=(\d+))?|\)")
_VOWEL_MARKS = re.compile("[\u064b-\u0652-]")


def write_conll(path, lang, copies):
    """Each copy has other words in its slots."""
    documents = Path(__file__).with_name("trees").joinpath(f"{lang}.txt").read_text("utf-8")
    lines = []
    for copy in copies:
        filled = documents.format(**{slot: words[copy] for slot, words in SLOTS[lang].items()})
        for number, document in enumerate(filled.strip().split("\n\n")):
            name = f"nw/sample/{copy:02}/sample_{number:04}"
            lines.append(f"#begin document ({name}); part 000")
            for sentence in document.splitlines():
                speaker = sentence.partition("(")[0].strip() or "-"
                for i, (word, tag, bit, chains) in enumerate(_rows(f"(TOP {sentence})")):
                    if lang == "ar":
                        word = f"{word}#{_VOWEL_MARKS.sub('', word)}#latin#latin"
                    cells = [name, 0, i, word, tag, bit, "-", "-", "-", speaker, "*"]
                    lines.append("   ".join(map(str, [*cells, "|".join(chains) or "-"])))
                lines.append("")
            lines.append("#end document")
    path.write_text("\n".join(lines) + "\n", "utf-8")
    return path


def _rows(tree):
    rows, open_chains, bit, opening = [], [], "", []
    for piece in _PIECE.finditer(tree):
        tag, word, label, chain = piece.groups()
        if word:
            rows.append([word, tag, bit + "*", opening])
            bit, opening = "", []
        elif label:
            open_chains.append(chain)
            bit += f"({label}"
            opening += [f"({chain}"] if chain else []
        else:
            rows[-1][2] += ")"
            chain, marks = open_chains.pop(), rows[-1][3]
            if f"({chain}" in marks:
                marks[marks.index(f"({chain}")] += ")"
            elif chain:
                marks.append(f"{chain})")
    return rows
