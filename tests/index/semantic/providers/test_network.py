"""Tiny networks whose state for a token is that token's row of a table, so each right vector is known."""

import json

import numpy as np
import onnx
import pytest

from lodemap import EmbedderError
from lodemap.index.semantic import LocalEmbedder
from tests.trees import write

WORDS = ["[UNK]", "[END]", "tax", "rate", "none"]
TABLE = np.random.default_rng(1).normal(size=(len(WORDS), 4)).astype(np.float32)
TOKENIZER = {
    "version": "1.0",
    "added_tokens": [],
    "pre_tokenizer": {"type": "Whitespace"},
    "model": {"type": "WordLevel", "unk_token": "[UNK]", "vocab": {word: n for n, word in enumerate(WORDS)}},
    "post_processor": {
        "type": "TemplateProcessing",
        "single": [{"Sequence": {"id": "A", "type_id": 0}}, {"SpecialToken": {"id": "[END]", "type_id": 0}}],
        "pair": [{"Sequence": {"id": "A", "type_id": 0}}, {"Sequence": {"id": "B", "type_id": 0}}],
        "special_tokens": {"[END]": {"id": "[END]", "ids": [1], "tokens": ["[END]"]}},
    },
}
ENCODER = "(int32[1,N] input_ids) => (float[1,N,4] states) { states = Gather(table, input_ids) }"
DECODER = """(int64[1,N] input_ids, int64[1,N] position_ids) => (float[1,N,4] states) {
    words = Gather(table, input_ids)
    places = Gather(table, position_ids)
    states = Add(words, places)
}"""
STATIC = """(int64[N] input_ids, int64[1] offsets) => (float[1,4] embeddings) {
    ends = Shape(input_ids)
    ids = Slice(input_ids, offsets, ends)
    rows = Gather(table, ids)
    embeddings = ReduceMean<axes=[0]>(rows)
}"""


def model(folder, graph, pooling=None):
    network = onnx.parser.parse_model(f'<ir_version: 8, opset_import: ["" : 14]> network {graph}')
    network.graph.initializer.append(onnx.numpy_helper.from_array(TABLE, "table"))
    write(folder, {"model.onnx": network.SerializeToString(), "tokenizer.json": json.dumps(TOKENIZER)})
    if pooling is not None:
        write(folder, {"1_Pooling/config.json": json.dumps(pooling)})
    return folder


@pytest.mark.parametrize(
    ("pooling", "expected"),
    [
        (None, TABLE[[2, 3, 1]].mean(axis=0)),
        ({"pooling_mode_mean_tokens": False, "pooling_mode_lasttoken": True}, TABLE[1]),
        ({"pooling_mode": "lasttoken"}, TABLE[1]),
        ({"pooling_mode": ["cls"]}, TABLE[2]),
        ({"pooling_mode_max_tokens": True}, TABLE[[2, 3, 1]].max(axis=0)),
    ],
)
def test_states_are_pooled_as_the_models_files_say(tmp_path, pooling, expected):
    assert np.allclose(LocalEmbedder(model(tmp_path, ENCODER, pooling)).embed_query("tax rate"), expected)


def test_a_decoder_gets_positions_and_a_cut_text_keeps_its_end_token(tmp_path):
    embedder = LocalEmbedder(model(tmp_path, DECODER), pooling="lasttoken", max_tokens=4)
    assert np.allclose(embedder.embed(["tax rate", "tax " * 9]), TABLE[1] + TABLE[[2, 3]])


def test_a_static_model_gets_offsets_and_only_the_words_that_it_knows(tmp_path):
    known, unknown = LocalEmbedder(model(tmp_path, STATIC)).embed(["tax on rate", "zebra"])
    assert np.allclose(known, TABLE[[2, 3]].mean(axis=0)) and not unknown.any()


def test_a_local_embeddinggemma_gets_its_prefix(tmp_path):
    (vector,) = LocalEmbedder(model(tmp_path / "embeddinggemma-300m-ONNX", STATIC)).embed(["tax"])
    assert np.allclose(vector, TABLE[[4, 2]].mean(axis=0))


@pytest.mark.parametrize(
    ("graph", "pooling", "cause"),
    [
        (DECODER, None, "names no pooling; set `pooling`"),
        (ENCODER, {"pooling_mode_weightedmean_tokens": True}, "weightedmean"),
        (ENCODER, {"pooling_mode": ["cls", "mean"]}, r"cls\+mean"),
        (ENCODER, [], "cannot read .*config.json"),
        (ENCODER.replace("input_ids)", "input_ids, int64[1] task_id)", 1), None, "the input 'task_id'"),
    ],
)
def test_a_model_that_would_be_misread_is_refused_with_the_cause(tmp_path, graph, pooling, cause):
    with pytest.raises(EmbedderError, match=cause):
        LocalEmbedder(model(tmp_path, graph, pooling)).embed(["tax"])
