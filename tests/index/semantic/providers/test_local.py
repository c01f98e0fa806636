"""With the real default model, which the first run downloads."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest

from lodemap import EmbedderError, Lodemap
from lodemap.index.semantic import LocalEmbedder, check_embedder
from lodemap.index.semantic.providers.model_files import DEFAULT_MODEL, find_model
from tests.index.semantic.embedders import functions
from tests.trees import write

APP = {
    "a.py": "def verify_password(user, secret):\n    return bcrypt.check(secret, user.hashed)\n",
    "b.js": "function shrinkPhoto(bitmap, pixels) {\n  return bitmap.scale(pixels)\n}\n",
    "c.go": "package c\n\nfunc InvoiceTotal(prices []int, vat int) int {\n\treturn sum(prices) + vat\n}\n",
}


@pytest.fixture
def folder(tmp_path):
    files = find_model(DEFAULT_MODEL, "")
    (tmp_path / "model").mkdir()
    (tmp_path / "model/model.onnx").symlink_to(files.network)
    (tmp_path / "model/tokenizer.json").symlink_to(files.tokenizer)
    return tmp_path / "model"


def test_code_is_found_by_words_that_it_does_not_hold(root, repo):
    write(root, APP)
    for question, path in [("login credentials", "a.py"), ("resize image", "b.js"), ("billing cost", "c.go")]:
        assert not repo.search(question)
        assert repo.search_semantic(question)[0].path == path
        assert repo.build_context(question, semantic=True).files[0].path == path


def test_one_shot_commands_work_offline_once_the_model_is_there(root, folder):
    def run(*arguments):
        command = [sys.executable, "-m", "lodemap", "-C", root, *arguments, "--semantic", "--json"]
        done = subprocess.run(
            command, capture_output=True, check=True, env=os.environ | {"HF_HUB_OFFLINE": "1"}
        )
        assert b"Semantic" not in done.stderr
        return json.loads(done.stdout)

    write(root, APP)
    assert run("index")["files"] == 3
    write(root, {"d.py": "def forecast_rain(clouds):\n    return clouds.humidity\n"})
    assert run("context", "weather prediction")["files"][0]["path"] == "d.py"


def test_a_process_ends_cleanly_in_the_middle_of_embedding(root, folder):
    write(root, {"a.py": functions(3000)})
    code = (
        "import sys, lodemap; from lodemap.index.semantic import search; search.CATCH_UP_SECONDS = 0.3\n"
        "print(lodemap.Lodemap(sys.argv[1]).search_semantic('job').note)"
    )
    done = subprocess.run([sys.executable, "-c", code, root], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "") and "so far" in done.stdout


def test_a_vector_depends_on_its_text_alone():
    texts = [f"def parseURL{n}(): " + "pass " * 40 * n for n in range(8)]
    together = LocalEmbedder(threads=2).embed(texts)
    assert np.array_equal(together[1], LocalEmbedder(threads=1).embed(texts[1:2])[0])


def test_an_uncased_model_sees_the_words_of_a_name():
    assert np.array_equal(*LocalEmbedder().embed(["parseURLQuery(größe_x)", "parse url query größe x"]))


def test_a_folder_holds_a_model_and_says_how_to_pool(folder):
    (from_hub,), (mean,) = LocalEmbedder().embed(["tax"]), LocalEmbedder(folder).embed(["tax"])
    write(folder, {"1_Pooling/config.json": '{"pooling_mode_cls_token": true}'})
    (first,), (asked,) = LocalEmbedder(folder).embed(["tax"]), LocalEmbedder(pooling="cls").embed(["tax"])
    assert np.array_equal(from_hub, mean) and np.array_equal(first, asked) and not np.allclose(mean, first)


def test_a_folder_in_the_users_file_is_relative_to_that_file(root, folder, monkeypatch):
    monkeypatch.setenv("LODEMAP_CONFIG", str(folder.parent / "my.toml"))
    write(folder.parent, {"my.toml": '[embedder]\nmodel = "./model"\n'})
    assert check_embedder(root) == "model (128 tokens), 384 dimensions"


def test_a_repository_cannot_plant_the_default_model(root, monkeypatch):
    write(root, {f"{DEFAULT_MODEL}/model.onnx": "junk", f"{DEFAULT_MODEL}/tokenizer.json": "junk"})
    monkeypatch.chdir(root)
    assert check_embedder(root).endswith("384 dimensions")


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, r"must hold tokenizer\.json"),
        ({"model.onnx": "x", "tokenizer.json": "x"}, "cannot load the model"),
    ],
)
def test_a_folder_without_a_model_is_named(root, tmp_path, files, message):
    embedder = f"local:{write(tmp_path / 'model', files)}"
    with Lodemap(write(root, APP), embedder=embedder) as repo, pytest.raises(EmbedderError, match=message):
        repo.build(semantic=True)
