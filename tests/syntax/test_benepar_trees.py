"""With real benepar models, trained here on a few sentences: a character LSTM, and a small T5
with a subword tokenizer, the architecture of the published English model."""

import pickle
import sys
import warnings
from dataclasses import dataclass

import pytest
import spacy
from spacy.tokens import Doc, DocBin

from spacy_latentcoref.errors import LatentCorefError, LatentCorefWarning
from spacy_latentcoref.syntax.benepar_trees import BeneparTrees, transformers_5_support
from spacy_latentcoref.syntax.projection import project
from spacy_latentcoref.util.symbols import symbol

benepar = pytest.importorskip("benepar", reason="needs the extra [benepar]")
pytestmark = pytest.mark.filterwarnings("error::spacy_latentcoref.errors.LatentCorefWarning")

TREEBANK = [
    "(TOP (S (NP (DT The) (NN dog)) (VP (VBD saw) (NP (DT a) (NN cat))) (. .)))",
    "(TOP (S (NP (PRP It)) (VP (VBD ran)) (. .)))",
]
TEXT = "The dog saw a cat. It ran."
PHRASES = ["The dog", "a cat", "It"]
HYPERPARAMETERS = {
    **dict.fromkeys(["relu_dropout", "residual_dropout", "attention_dropout"], 0.0),
    **dict.fromkeys(["morpho_emb_dropout", "char_lstm_input_dropout"], 0.0),
    **dict.fromkeys(["d_model", "d_ff", "d_label_hidden", "d_tag_hidden"], 32),
    **dict.fromkeys(["use_encoder", "predict_tags", "force_root_constituent"], True),
    **{"d_char_emb": 8, "d_kv": 8, "num_heads": 2, "num_layers": 1, "encoder_max_len": 64},
    "tag_loss_scale": 5.0,
}


@dataclass
class Sentence:
    tree: object

    def __post_init__(self):
        self.words = self.tree.leaves()
        self.space_after = [True] * (len(self.words) - 2) + [False, False]
        self.leaves, self.pos = self.tree.leaves, self.tree.pos


def save_subword_encoder(folder):
    from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors
    from transformers import T5Config, T5Model, T5TokenizerFast

    pieces = ["<pad>", "</s>", "<unk>", "▁", "▁The", "▁do", "▁ca", *"abcdefghijklmnopqrstuvwxyzI."]
    vocabulary = [(piece, -1.0) for piece in pieces]
    tokenizer = Tokenizer(models.Unigram(vocabulary, unk_id=2))
    tokenizer.normalizer = normalizers.Nmt()
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    tokenizer.post_processor = processors.TemplateProcessing("$A </s>", None, [("</s>", 1)])
    folder.mkdir()
    tokenizer.save(str(folder / "tokenizer.json"))
    T5TokenizerFast.from_pretrained(folder, extra_ids=0, model_max_length=48).save_pretrained(
        folder
    )
    sizes = {"d_model": 16, "d_kv": 8, "d_ff": 16, "num_layers": 1, "num_heads": 2}
    T5Model(T5Config(vocab_size=len(pieces), dropout_rate=0.0, **sizes)).save_pretrained(folder)


@pytest.fixture(scope="module", params=["characters", "subwords"])
def model(request, tmp_path_factory):
    import nltk
    import torch
    from benepar import char_lstm, decode_chart, nkutil, parse_chart

    torch.manual_seed(0)
    folder, subwords = tmp_path_factory.mktemp("benepar"), request.param == "subwords"
    sentences = [Sentence(nltk.Tree.fromstring(text)) for text in TREEBANK]
    if subwords:
        save_subword_encoder(folder / "t5")
    tags = sorted({tag for sentence in sentences for _, tag in sentence.pos()})
    encoder = {"use_pretrained": subwords, "pretrained_model": str(folder / "t5")}
    with transformers_5_support():
        parser = parse_chart.ChartParser(
            {tag: i for i, tag in enumerate(["UNK", *tags])},
            decode_chart.ChartDecoder.build_vocab([sentence.tree for sentence in sentences]),
            char_lstm.RetokenizerForCharLSTM.build_vocab([s.words for s in sentences]),
            nkutil.HParams(use_chars_lstm=not subwords, **encoder, **HYPERPARAMETERS),
        )
    optimizer = torch.optim.Adam(parser.parameters(), lr=0.01)
    [(_, batch)] = parser.encode_and_collate_subbatches(sentences, 1000)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for _ in range(60):
            optimizer.zero_grad()
            parser.compute_loss(batch).backward()
            optimizer.step()
    if subwords:  # the layout of the published models
        parser.pretrained_model.config.benepar = parser.config
        parser.pretrained_model.config.save_pretrained(folder / "model")
        parser.retokenizer.tokenizer.save_pretrained(folder / "model")
        torch.save(parser.state_dict(), folder / "model" / "benepar_model.bin")
    else:
        torch.save({"config": parser.config, "state_dict": parser.state_dict()}, folder / "model")
    return str(folder / "model")


def detecting(nlp, model):
    trees = {"@misc": "latentcoref.BeneparTrees.v1", "model": model}
    detector = {"@misc": "latentcoref.AllNP.v1", "labels": ["NP"]}
    nlp.add_pipe("kernel_mentions", config={"trees": trees, "detector": detector})
    return nlp


def mentions(doc):
    return [span.text for span in doc.spans["coref_mentions"]]


def phrases(forest, start, end):
    table = zip(forest.start, forest.end, forest.label, strict=True)
    return sorted(row for row in list(table)[forest.n_tokens :] if start <= row[0] < end)


def test_a_blank_pipeline_gets_trees_tags_and_a_parse(model, tmp_path):
    nlp = detecting(spacy.blank("en"), model)
    doc = nlp(TEXT)
    assert mentions(doc) == PHRASES
    assert mentions(pickle.loads(pickle.dumps(nlp))(TEXT)) == PHRASES
    nlp.to_disk(tmp_path)
    assert mentions(spacy.load(tmp_path)(TEXT)) == PHRASES
    tokens, _ = BeneparTrees(model)(doc)
    assert [tokens.text(tag) for tag in tokens.tag[-3:]] == ["PRP", "VBD", "."]
    assert tokens.head.tolist() == [1, 2, 2, 4, 2, 2, 7, 7, 7]
    assert tokens.sentence.tolist() == [0] * 6 + [1] * 3


def test_the_doc_keeps_its_tags_and_can_be_stored(model):
    nlp = detecting(spacy.blank("en"), model)
    doc = nlp(Doc(nlp.vocab, words=["It", "ran", "."], tags=["NN", "XX", "YY"]))
    assert ([token.tag_ for token in doc], doc.user_data) == (["NN", "XX", "YY"], {})
    [stored] = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(nlp.vocab)
    assert mentions(stored) == ["It"]


@pytest.mark.parametrize("odd", ["\n", "  ", "\u200b", "\ufffd", "\xa0", "\xad", "\x00"])
def test_invisible_tokens_change_no_tree(model, odd):
    nlp = detecting(spacy.blank("en"), model)
    words = [odd, "The", "dog", "saw", "a", "cat", ".", odd, odd, "It", "ran", f".{odd}", odd]
    spaces = [word in ("The", "dog", "saw", "a", "It") for word in words]
    starts = [i in (0, 8, 9) for i in range(len(words))]
    doc = Doc(nlp.vocab, words=words, spaces=spaces, sent_starts=starts)
    assert mentions(nlp(doc)) == PHRASES
    assert mentions(nlp(odd)) == mentions(nlp("")) == []


def test_brackets_keep_the_offsets(model):
    doc = Doc(spacy.blank("en").vocab, words=["f(x)", "(", "-LRB-", "“", "a b", ")"])
    _, forest = BeneparTrees(model)(doc)
    assert (forest.parent < 0).sum() == 1
    assert (forest.start[6], forest.end[6]) == (0, 6)


@pytest.mark.parametrize("length", [40, 300])
def test_a_long_sentence_falls_back_alone(model, length):
    words = ["It", "ran", ".", *["big", "dog"] * length, "It", "ran", "."]
    n = len(words)
    doc = Doc(
        spacy.blank("en").vocab,
        words=words,
        spaces=[word not in ("ran", ".") for word in words],
        pos=["PRON", "VERB", "PUNCT", *["ADJ", "NOUN"] * length, "PRON", "VERB", "PUNCT"],
        heads=[1, 1, 1, *[n - 4] * (2 * length), n - 2, n - 2, n - 2],
        deps=["x", "ROOT", "x", *["amod"] * (n - 7), "ROOT", "x", "ROOT", "x"],
    )
    with pytest.warns(LatentCorefWarning, match=f"1 sentence.*tokens 3:{n - 3} .*projected"):
        tokens, forest = BeneparTrees(model)(doc)
    projected = project(tokens)
    assert phrases(forest, 3, n - 3) == phrases(projected, 3, n - 3) != []
    for start in (0, n - 3):
        assert (start, start + 3, symbol("S")) in phrases(forest, start, start + 3)
        assert phrases(forest, start, start + 3) != phrases(projected, start, start + 3)
    with pytest.warns(LatentCorefWarning, match="flat"):
        unparsed = detecting(spacy.blank("en"), model)(f"It ran. {'big dog ' * length}")
    assert mentions(unparsed) == ["It"]


@pytest.mark.filterwarnings("ignore:.*arg_constraints")
def test_the_trees_of_benepars_own_pipe_are_reused(model):
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    with transformers_5_support():
        nlp.add_pipe("benepar", config={"model": model})
    doc = detecting(nlp, "never_loaded")(TEXT)
    assert mentions(doc) == PHRASES
    fresh = nlp.make_doc(TEXT)
    reused, parsed = (BeneparTrees(model)(d)[1] for d in (doc, fresh))
    assert phrases(reused, 0, 9) == phrases(parsed, 0, 9)


def test_missing_models_and_a_missing_extra(tmp_path, monkeypatch):
    (tmp_path / "junk").write_text("junk")
    for name, message in [
        ("no_such_model", "benepar.download"),
        (tmp_path / "junk", "Cannot load"),
    ]:
        with pytest.raises(LatentCorefError, match=message):
            detecting(spacy.blank("en"), str(name))(TEXT)
    monkeypatch.setitem(sys.modules, "benepar", None)
    with pytest.raises(LatentCorefError, match=r'pip install "\.\[benepar\]"` in a checkout'):
        detecting(spacy.blank("en"), "benepar_en3")(TEXT)


def test_a_model_that_was_saved_with_its_position_ids(tmp_path):
    """As the published models over BERT and XLM-R were."""
    import torch
    from benepar import nkutil, parse_chart
    from transformers import BertConfig, BertModel, BertTokenizerFast

    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "it", "ran", "."]
    (tmp_path / "vocab.txt").write_text("\n".join(pieces))
    BertTokenizerFast.from_pretrained(tmp_path, model_max_length=48).save_pretrained(tmp_path)
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=8, num_hidden_layers=1, **sizes)).save_pretrained(tmp_path)
    encoder = {"use_chars_lstm": False, "use_pretrained": True, "pretrained_model": str(tmp_path)}
    with transformers_5_support():
        parser = parse_chart.ChartParser(
            {"UNK": 0, "X": 1}, {"": 0, "S": 1}, None, nkutil.HParams(**encoder, **HYPERPARAMETERS)
        )
    parser.pretrained_model.config.benepar = parser.config

    def saved(name, key):
        parser.pretrained_model.config.save_pretrained(tmp_path / name)
        parser.retokenizer.tokenizer.save_pretrained(tmp_path / name)
        state = parser.state_dict() | {f"pretrained_model.{key}": torch.arange(512)[None]}
        torch.save(state, tmp_path / name / "benepar_model.bin")
        return BeneparTrees(str(tmp_path / name))

    doc = Doc(spacy.blank("en").vocab, words=["It", "ran", "."])
    assert (0, 3, symbol("S")) in phrases(saved("old", "embeddings.position_ids")(doc)[1], 0, 3)
    with pytest.raises(LatentCorefError, match="unknown_weight"):
        saved("other", "unknown_weight")(doc)
