"""The inline notation of assets/written."""

import pytest

from scripts.labelling.records import SETS, Faults
from scripts.labelling.written import WRITTEN, read_written


@pytest.fixture
def read(tmp_path):
    def read(folder, *texts):
        (tmp_path / folder).mkdir(exist_ok=True)
        file = tmp_path / folder / "news.txt"
        file.write_text("".join(f"===\n{text}\n" for text in texts), "utf-8")
        return list(read_written(file))

    return read


def shown(record, ranges):
    return [record["text"][start:end] for start, end in ranges]


def entities(record):
    return [[shown(record, ranges) for ranges in own.values()] for own in record["entities"]]


def test_stars_and_literal_brackets(read):
    (record,) = read("work", r"[1* The Orbit] has a\[0\] in C:\x. [1 It] broke. [event That] hurt.")
    assert record["text"] == r"The Orbit has a[0] in C:\x. It broke. That hurt."
    assert shown(record, record["clusters"][0]) == ["The Orbit", "It"]
    assert shown(record, record["telling"]) == ["The Orbit"]
    assert shown(record, record["event"]) == ["That"]


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        (
            "es",
            "[1 Ana] vio [2 la casa]. [1∅ Quiso] [2~ comprarla] con [1 su] oro. [outside∅ Vino].",
            [[["Ana"], ["su"], ["Quiso"]], [["la casa"], ["comprarla"], []], [[], [], ["Vino"]]],
        ),
        (
            "ar",
            "فقد [1 علي] [2 [1~ كتابَهُ]] [2 وهو] جديد",
            [[["علي"], ["كتابَهُ"], []], [["كتابَهُ"], ["وهو"], []]],
        ),
        ("zh", "[1 张明]弹吉他，[1∅ 喜欢][1 他]的琴，[1 我]说。", [[["张明"], ["他"], ["喜欢"]]]),
        ("fr", "[1 Luc] [1 lui-même] dit qu'on [1 l']aime.", [[["Luc"], ["lui-même", "l'"], []]]),
        ("de", "Kennen Sie [1 Eva]? [1 Diese] singt.", [[["Eva"], ["Diese"], []]]),
    ],
)
def test_other_languages(read, lang, text, expected):
    (record,) = read(lang, text)
    assert entities(record) == expected
    assert (record["lang"], record["all_dropped"]) == (lang, True)


def test_all_faults_are_reported_with_their_texts(read):
    with pytest.raises(Faults) as caught:
        read("es", "Vio a él] y [x la].", "Bien.", "[1+2 Ellos] [1∅ se van] con [3 Ana")
    expected = ["1: a ] closes", "1: a bracket", "1: a pronoun has no label", "3: a mention is"]
    expected += ["3: the chain 2", "3: ∅ needs one whole word"]
    for fault, part in zip(caught.value.faults, expected, strict=True):
        assert f"text {part}" in fault


@pytest.mark.parametrize("folder", [name for name in SETS if (WRITTEN / name).is_dir()])
def test_the_packaged_texts_have_no_faults(folder):
    assert min(len(list(read_written(file))) for file in (WRITTEN / folder).glob("*.txt")) > 0
