import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from lodemap import ConfigError, EmbedderError, Lodemap
from lodemap.index.semantic import HttpEmbedder, check_embedder
from lodemap.index.semantic.choice import choose_embedder
from lodemap.index.semantic.providers import prefixes, remote
from lodemap.index.semantic.vectors import model
from lodemap.index.semantic.vectors.embedder import TransientError
from lodemap.index.semantic.vectors.identity import PROBES
from tests.index.semantic.embedders import SHOP, functions, nearest, vector_of
from tests.trees import write

KEY = "an-ordinary-looking-key"


class Endpoint(BaseHTTPRequestHandler):
    """It holds requests to Gemini's limits, the strictest, and answers in Gemini's way, out of order."""

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append({"path": self.path, "key": self.headers["Authorization"], **body})
        texts = body["input"]
        if self.server.script:
            status, headers, reply = self.server.script.pop(0)
        elif refusal := next(filter(None, map(self.server.refuse, texts)), None):
            status, headers, reply = refusal, {}, {"error": "the input length exceeds the context length"}
        elif len(texts) > 100 or not all(0 < len(text.encode()) <= 2048 for text in texts):
            status, headers, reply = 400, {}, [{"error": {"message": "over a limit"}}]
        else:
            vectors = [vector_of(text, size=body.get("dimensions", 64)).tolist() for text in texts]
            data = [{"embedding": vector} | ({"index": n} if n else {}) for n, vector in enumerate(vectors)]
            status, headers, reply = 200, {}, {"data": data[::-1]}
        if status:
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(model, "_FIRST_PAUSE_SECONDS", 0.001)
    with ThreadingHTTPServer(("127.0.0.1", 0), Endpoint) as started:
        started.requests, started.script, started.refuse = [], [], lambda text: None
        started.url = f"http://127.0.0.1:{started.server_port}/v1"
        threading.Thread(target=started.serve_forever, args=(0.01,), daemon=True).start()
        yield started
        started.shutdown()


def configure(home, text):
    write(home, {"config/lodemap/config.toml": f"[embedder]\n{text}\n"})


@pytest.mark.parametrize(("provider", "batch"), [("gemini", 100), ("ollama", 32)])
def test_batches_and_texts_stay_within_the_limits(root, server, provider, batch):
    write(root, SHOP | {"many.py": functions(250), "long.py": f"TEXT = '{'数 ' * 3000}'\n", "empty.py": ""})
    with Lodemap(root, embedder=HttpEmbedder(provider, url=server.url)) as repo:
        repo.build(semantic=True)
        hits, note = nearest(repo, "postman deliver letter " * 10_000)
    assert (hits[0][0], note) == ("mail.py", "")
    assert max(len(request["input"]) for request in server.requests) == batch
    assert {request["path"] for request in server.requests} == {"/v1/embeddings"}


def test_a_model_gets_the_prefixes_that_it_was_trained_with(server):
    embedder = HttpEmbedder("ollama", url=server.url)
    embedder.embed(["a"]), embedder.embed_query("b")
    assert [request["input"] for request in server.requests] == [["search_document: a"], ["search_query: b"]]


def sent(server):
    texts = [text for request in server.requests for text in request["input"]]
    server.requests.clear()
    return [text for text in texts if not text.endswith(PROBES)]


@pytest.mark.parametrize("status", [400, 413, 500])
def test_a_text_that_is_too_long_is_embedded_by_its_start(root, server, caplog, status):
    server.refuse = lambda text: len(text) > 600 and status
    write(root, SHOP | {"long.py": f"def recite():\n    return '{'ballad ' * 250}'\n"})
    with Lodemap(root, embedder=HttpEmbedder("ollama", url=server.url)) as repo:
        repo.build(semantic=True)
        for question, path in [("postman deliver letter", "mail.py"), ("ballad " * 250, "long.py")]:
            hits, note = nearest(repo, question)
            assert hits[0][0] == path and note.startswith("long.py: the chunk 'recite' is embedded by its")
    (message,) = caplog.messages
    assert message.startswith("long.py: the chunk 'recite' is embedded by its first 44")


def test_a_refused_text_costs_only_itself_and_the_next_process_tries_it_again(root, server, caplog):
    server.refuse = lambda text: "charity" in text and 400
    with Lodemap(write(root, SHOP), embedder=HttpEmbedder("ollama", url=server.url)) as repo:
        repo.build(semantic=True)
        assert nearest(repo, "rate country levies")[0][0][:2] == ("tax.py", 1)
        (message,) = caplog.messages
        assert repo.search_semantic("rate").note == message
        (root / "tax.py").rename(root.parent / "tax.py")
        assert repo.search_semantic("rate").note == ""
        (root.parent / "tax.py").rename(root / "tax.py")
    assert message.startswith("tax.py: the chunk 'exempt' is left out") and "answered 400" in message
    server.refuse, _ = lambda text: None, sent(server)
    with Lodemap(root, embedder=HttpEmbedder("ollama", url=server.url)) as repo:
        repo.build(semantic=True)
        assert ["charity" in text for text in sent(server)] == [True]
        assert nearest(repo, "exempt buyer charity")[0][0][:2] == ("tax.py", 5)


def test_a_service_that_starts_to_refuse_everything_ends_the_run(root, server):
    server.refuse = lambda text: len(server.requests) > 1 and 400
    write(root, {"many.py": functions(200)})
    with Lodemap(root, embedder=HttpEmbedder("ollama", url=server.url)) as repo:
        with pytest.raises(EmbedderError, match="answered 400"):
            repo.build(semantic=True)
        assert len(server.requests) < 12


@pytest.mark.parametrize("name", ["embeddinggemma", "embeddinggemma:300m", "google/EmbeddingGemma-300m"])
def test_embeddinggemma_gets_its_prefixes(server, name):
    embedder = HttpEmbedder("ollama", name, url=server.url)
    embedder.embed(["a"]), embedder.embed_query("b")
    assert sent(server) == ["title: none | text: a", "task: code retrieval | query: b"]


def test_vectors_that_were_stored_without_a_prefix_stay_in_use(root, server, monkeypatch):
    def build(**options):
        with Lodemap(
            root, embedder=HttpEmbedder("ollama", "embeddinggemma", url=server.url, **options)
        ) as repo:
            repo.build(semantic=True)
        return sent(server)

    write(root, SHOP)
    with monkeypatch.context() as earlier:
        earlier.setattr(prefixes, "_BY_FAMILY", {})
        assert len(build()) == 4
    assert build() == []
    write(root, {"new.py": "def fresh(): ...\n"})
    assert build() == ["fresh\ndef fresh(): ..."]
    assert len(build(passage_prefix="title: none | text: ")) == 5
    write(root, {"new.py": "def later(): ...\n"})
    assert build() == ["title: none | text: later\ndef later(): ..."]


@pytest.mark.parametrize(
    ("host", "url"),
    [
        ("gpu.test", "http://gpu.test:11434/v1"),
        (' "gpu.test:80" ', "http://gpu.test:80/v1"),
        ("http://gpu.test", "http://gpu.test/v1"),
        ("https://me:word@gpu.test/ollama/", "https://me:word@gpu.test/ollama/v1"),
        (":5000", "http://127.0.0.1:5000/v1"),
        ("0.0.0.0", "http://127.0.0.1:11434/v1"),
        ("::1", "http://[::1]:11434/v1"),
        ("[::]:5000", "http://[::1]:5000/v1"),
        ("", "http://localhost:11434/v1"),
    ],
)
def test_ollama_host_is_read_as_ollama_reads_it(monkeypatch, host, url):
    monkeypatch.setenv("OLLAMA_HOST", host)
    assert HttpEmbedder("ollama")._url == f"{url}/embeddings"
    assert "gpu" not in HttpEmbedder("gemini")._url + HttpEmbedder("ollama", url="http://set.test")._url


def test_ollama_host_is_used_and_a_broken_one_is_named(root, server, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", f"127.0.0.1:{server.server_port}")
    assert choose_embedder(root, "ollama")._url == f"{server.url}/embeddings"
    assert check_embedder(root, "ollama") == "nomic-embed-text, 64 dimensions"
    monkeypatch.setenv("OLLAMA_HOST", "gpu.test:port")
    with pytest.raises(ConfigError, match="OLLAMA_HOST"):
        HttpEmbedder("ollama")


def test_passing_failures_are_retried(root, server):
    server.script = [(429, {}, {}), (503, {}, "busy"), (500, {}, {})]
    with Lodemap(write(root, SHOP), embedder=HttpEmbedder(url=server.url)) as repo:
        repo.build(semantic=True)
        server.script = [(0, {}, "the connection drops")]
        assert nearest(repo, "postman")[1] == ""
    assert not server.script


@pytest.mark.parametrize(
    ("headers", "reply"),
    [({"Retry-After": "37"}, {}), ({}, [{"error": {"message": "slow", "details": [{"retryDelay": "37s"}]}}])],
)
def test_a_question_does_not_sit_out_the_pause_that_a_server_asks_for(root, server, headers, reply):
    server.script = [(429, headers, reply)] * 2
    embedder = HttpEmbedder(url=server.url)
    with pytest.raises(TransientError) as caught:
        embedder.embed(["a"])
    with Lodemap(write(root, SHOP), embedder=embedder) as repo:
        assert "answered 429" in repo.search_semantic("postman").note
    assert (caught.value.delay, len(server.requests)) == (37, 2)


@pytest.mark.parametrize(
    ("status", "reply", "tries", "message"),
    [
        (401, {"error": {"message": f"wrong key {KEY[:12]}..."}}, 1, "check the key in LODEMAP_EMBEDDER_KEY"),
        (400, [{"error": {"message": f"no such\nkey: {KEY}"}}], 1, "400: no such key: ***"),
        (404, {"error": "model not found, try pulling it"}, 1, "try pulling it"),
        (429, {"error": {"message": "no credit", "code": "insufficient_quota"}}, 1, "no credit"),
        (500, "down", 5, "answered 500"),
        (307, {}, 1, "a redirect, which is not followed"),
        (200, "<html>", 1, "did not answer with embeddings"),
        (200, {"data": [{"embedding": [1.0]}]}, 1, "one vector for each text"),
    ],
)
def test_a_refusal_is_explained_without_the_key(root, server, monkeypatch, status, reply, tries, message):
    monkeypatch.setenv("LODEMAP_EMBEDDER_KEY", KEY)
    server.script = [(status, {"Location": f"{server.url}/elsewhere"}, reply)] * 9
    embedder = HttpEmbedder(url=f"{server.url}?key={KEY}")
    with Lodemap(write(root, SHOP), embedder=embedder) as repo, pytest.raises(EmbedderError) as caught:
        repo.build(semantic=True)
    assert message in str(caught.value) and KEY[:12] not in str(caught.value)
    assert len(server.requests) == tries


def test_a_providers_key_goes_only_to_its_own_host_or_where_the_user_says(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY + "\n")
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    for embedder in (
        HttpEmbedder(),
        HttpEmbedder("gemini", url=server.url),
        HttpEmbedder(key_env="OPENAI_API_KEY"),
    ):
        embedder.embed(["a"])
    monkeypatch.setitem(remote.PROVIDERS, "openai", remote.PROVIDERS["openai"]._replace(url=server.url))
    HttpEmbedder().embed(["a"])
    assert [request["key"] for request in server.requests] == [None, None, f"Bearer {KEY}", f"Bearer {KEY}"]
    monkeypatch.delenv("OPENAI_API_KEY")
    with pytest.raises(EmbedderError, match="set OPENAI_API_KEY"):
        HttpEmbedder().embed(["a"])


def test_the_command_line_uses_the_users_file_and_outlives_the_server(root, server, private_home):
    def search():
        command = [sys.executable, "-m", "lodemap", "-C", root, "search", "--semantic", "--json", "postman"]
        done = subprocess.run(command, capture_output=True, text=True, check=True, env=os.environ)
        assert json.loads(done.stdout)[0]["path"] == "mail.py"
        return done.stderr

    write(root, SHOP)
    configure(private_home, f'provider = "openai"\nurl = "{server.url}"\nmodel = "m"\ndimensions = 48')
    assert "Semantic" not in search()
    assert {(request["model"], request["dimensions"]) for request in server.requests} == {("m", 48)}
    server.shutdown(), server.server_close()
    assert "cannot reach http://127.0.0.1" in search()


def test_a_flag_beats_the_environment_which_beats_the_file(root, server, private_home, monkeypatch):
    configure(private_home, f'provider = "ollama"\nurl = "{server.url}"\nmodel = "file"\ndimensions = 8')
    assert check_embedder(root) == "file, 8 dimensions"
    monkeypatch.setenv("LODEMAP_EMBEDDER", "ollama:variable:v2")
    assert check_embedder(root) == "variable:v2, 64 dimensions"
    assert check_embedder(root, "ollama:flag") == "flag, 64 dimensions"
    assert choose_embedder(root, "local").name.startswith("all-MiniLM-L6-v2")


def test_a_key_named_in_the_file_does_not_follow_another_url(root, server, private_home, monkeypatch):
    configure(private_home, f'provider = "openai"\nurl = "{server.url}/a"\nkey_env = "MY_KEY"')
    monkeypatch.setenv("MY_KEY", KEY)
    check_embedder(root)
    monkeypatch.setenv("LODEMAP_EMBEDDER_URL", f"{server.url}/b")
    check_embedder(root)
    sent = [(request["path"], request["key"]) for request in server.requests]
    assert sent == [("/v1/a/embeddings", f"Bearer {KEY}"), ("/v1/b/embeddings", None)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('provider = "olama"', "no embedder 'olama'"),
        ("provider = [1]", "no embedder"),
        (f'provider = "openai"\napi_key = "{KEY}"', "no setting 'api_key'"),
        (f'provider = "openai"\nkey_env = "{KEY}"', "not a key"),
        ('provider = "ollama"\nurl = "localhost:11434"', "url must look like"),
        ('provider = "ollama"\nbatch_size = 0', "batch_size must be a whole number"),
        ("model = 3", "model must be a string"),
        ('pooling = "median"', "pooling must be"),
    ],
)
def test_a_wrong_setting_is_named(root, private_home, text, message):
    configure(private_home, text)
    with pytest.raises(ConfigError, match=message) as caught:
        choose_embedder(root, None)
    assert KEY not in str(caught.value)
