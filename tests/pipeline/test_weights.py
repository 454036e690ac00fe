"""Finding weights, and refusing those that are missing, damaged or of another release."""

import io
import json
import pickle
import random
import zipfile
from pathlib import Path

import numpy as np
import pytest
import spacy

from spacy_latentcoref.errors import WeightsError
from spacy_latentcoref.util import storage
from spacy_latentcoref.util.storage import Bundle
from spacy_latentcoref.weights import finder as weights
from tests.pipeline.plain import TEXT, alone, output
from tests.training import small


@pytest.fixture(scope="module")
def data(parser):
    return small.tiny(parser, "default").get_pipe("latent_coref").to_bytes()


@pytest.fixture(scope="module")
def component():
    return alone().get_pipe("latent_coref")


def rewritten(data, name, change):
    """The weights with one member of their zip file changed."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(buffer, "w") as new:
        for member in old.namelist():
            new.writestr(member, change(old.read(member)) if member == name else old.read(member))
    return buffer.getvalue()


def with_value(data, path, value):
    def change(text):
        block = index = json.loads(text)
        for key in path[:-1]:
            block = block[key]
        block[path[-1]] = value
        return json.dumps(index)

    return rewritten(data, "index.json", change)


@pytest.mark.parametrize("given", ["", "latent_coref", "latent_coref/resolver.npz"])
def test_pretrained_takes_a_pipeline_a_component_or_its_file(parser, data, tmp_path, given):
    nlp = alone()
    nlp.get_pipe("latent_coref").from_bytes(data)
    nlp.to_disk(tmp_path)
    assert alone(pretrained=str(tmp_path / given)).get_pipe("latent_coref").to_bytes() == data


def test_weights_that_are_not_there_are_named_with_the_choices(tmp_path):
    with pytest.raises(WeightsError, match=r'language "fi".*config=\{"pretrained": .*"xx"'):
        alone("fi")("Mia lähti.")
    with pytest.raises(WeightsError, match=r'"english" is neither packaged weights \(.*\ben\b'):
        alone(pretrained="english")(TEXT)
    with pytest.raises(WeightsError, match=r"nor a folder with a resolver\.npz"):
        alone(pretrained=str(tmp_path))(TEXT)
    for name in ("one", "two"):
        Bundle().write(tmp_path / name / weights.RESOLVER)
    with pytest.raises(WeightsError, match=r"several resolvers.*one.*two"):
        alone(pretrained=str(tmp_path))(TEXT)


def test_weights_of_another_language_are_refused(data):
    with pytest.raises(WeightsError, match=r'for the language "en".*pipeline is for "fi"'):
        alone("fi").get_pipe("latent_coref").from_bytes(data)


def test_spacy_load_names_a_cut_or_missing_file(data, tmp_path):
    nlp = alone()
    nlp.get_pipe("latent_coref").from_bytes(data)
    nlp.to_disk(tmp_path)
    file = tmp_path / "latent_coref" / weights.RESOLVER
    file.write_bytes(data[: len(data) // 2])
    with pytest.raises(WeightsError, match=r"resolver\.npz are damaged.*Restore"):
        spacy.load(tmp_path)
    file.unlink()
    with pytest.raises(WeightsError, match=r"Cannot read the weights in .*resolver\.npz"):
        spacy.load(tmp_path)


@pytest.mark.parametrize(
    "path",
    [
        ["format"],
        ["meta", "version"],
        ["meta", "feature_version"],
        ["parts", "detector", "meta", "version"],
        ["parts", "lexicon", "meta", "format"],
    ],
)
def test_weights_of_a_newer_release_ask_for_an_upgrade(component, data, path):
    with pytest.raises(WeightsError, match=r"(format|version) 99.*Upgrade spacy-latentcoref"):
        component.from_bytes(with_value(data, path, 99))


def test_a_changed_byte_is_noticed_or_harmless(component, data):
    lots, refused = random.Random(0), 0
    for _ in range(100):
        changed = bytearray(data)
        changed[lots.randrange(len(data))] ^= lots.randrange(1, 256)
        try:
            assert component.from_bytes(bytes(changed)).to_bytes() == data
        except WeightsError:
            refused += 1
    assert refused > 80


def _paths(block, path=()):
    for key, value in block.items():
        yield (*path, key)
        if isinstance(value, dict):
            yield from _paths(value, (*path, key))


def test_a_wrong_value_anywhere_in_the_settings_is_refused_on_loading_or_works(
    parser, component, data
):
    index, doc = json.loads(zipfile.ZipFile(io.BytesIO(data)).read("index.json")), parser(TEXT)
    failures = []
    for path in _paths(index):
        for value in ("x", -1):
            try:
                component.from_bytes(with_value(data, path, value))
            except WeightsError:
                continue
            except Exception as error:
                failures.append(("loading", path, value, error))
                continue
            try:
                component(doc)
            except Exception as error:
                failures.append(("use", path, value, error))
    assert not failures, "\n".join(map(repr, failures))


def test_an_array_of_another_shape_is_refused(component, data):
    def shortened(member):
        buffer = io.BytesIO()
        np.save(buffer, np.load(io.BytesIO(member))[:-1])
        return buffer.getvalue()

    for name in (
        "spans.npy",
        "scorer/arc.table.npy",
        "scorer/network.output.npy",
        "lexicon/persons.npy",
    ):
        with pytest.raises(WeightsError, match="damaged"):
            component.from_bytes(rewritten(data, name, shortened))


def test_a_failed_load_leaves_the_earlier_weights(parser, component, data):
    expected = output(component.from_bytes(data)(parser(TEXT)))
    with pytest.raises(WeightsError):
        component.from_bytes(with_value(data, ["meta", "language"], "fi"))
    assert output(component(parser(TEXT))) == expected != {}


def test_an_interrupted_write_leaves_the_earlier_file_and_no_other(
    component, data, tmp_path, monkeypatch
):
    def interrupt(descriptor):
        raise KeyboardInterrupt

    (tmp_path / weights.RESOLVER).write_bytes(b"earlier")
    monkeypatch.setattr(storage.os, "fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        component.from_bytes(data).to_disk(tmp_path)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"earlier"]


class _Touch:
    """Unpickling this makes a file."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_loading_unpickles_nothing(component, data, tmp_path):
    marker, array = tmp_path / "marker", io.BytesIO()
    np.save(array, np.array([_Touch(marker)]), allow_pickle=True)
    for bad in (
        pickle.dumps(_Touch(marker)),
        rewritten(data, "spans.npy", lambda _: array.getvalue()),
        rewritten(data, "spans.npy", lambda _: pickle.dumps(_Touch(marker))),
    ):
        with pytest.raises(WeightsError, match="damaged"):
            component.from_bytes(bad)
    assert not marker.exists()
    np.load(io.BytesIO(array.getvalue()), allow_pickle=True)
    assert marker.exists()


@pytest.mark.parametrize(
    "block",
    [
        {"@misc": "nobody.Registered.v1"},
        {"@misc": "os.getcwd"},
        {"@misc": "spacy.LookupsDataLoader.v1", "lang": "en", "tables": []},
        {"@readers": "srsly.read_json.v1", "path": "absent.json"},
        {"@misc": "latentcoref.RankingLatent.v1", "cost": {"@callbacks": "spacy.copy.v1"}},
    ],
)
def test_weights_can_name_only_registered_parts(component, data, block):
    with pytest.raises(WeightsError, match=r"not a registered part.*--code"):
        component.from_bytes(with_value(data, ["meta", "recipe", "structure"], block))


def test_shared_parts_come_only_from_the_package(component, data, tmp_path):
    Bundle.from_bytes(data).parts["lexicon"].write(tmp_path / "lexicon.npz")
    for name in (str(tmp_path), "../weights/en", "nowhere"):
        with pytest.raises(WeightsError, match="the package has no lexicon"):
            component.from_bytes(with_value(data, ["meta", "shared"], {"lexicon": name}))


def test_every_part_that_released_weights_borrow_is_still_packaged():
    for place in weights._FIRST_DIGESTS:
        name, part = place.split("/")
        assert part in weights.with_shared(Bundle({"shared": {part: name}}), "a copy").parts


def test_a_copy_gets_the_lexicon_that_it_borrowed_after_that_is_replaced(tmp_path, monkeypatch):
    old = (weights.PACKAGED / "en/lexicon.npz").read_bytes()
    monkeypatch.setattr(weights, "PACKAGED", tmp_path)
    Bundle({"new": True}).write(tmp_path / "en/lexicon.npz")
    newer = "en@" + weights.digest((tmp_path / "en/lexicon.npz").read_bytes())

    def borrowed(reference):
        return weights.with_shared(Bundle({"shared": {"lexicon": reference}}), "a").parts["lexicon"]

    with pytest.raises(WeightsError, match="the package has no lexicon"):
        borrowed("en")
    (tmp_path / "en/lexicon-old.npz").write_bytes(old)
    assert borrowed("en").meta == Bundle.from_bytes(old).meta
    assert borrowed(newer).meta == {"new": True}
