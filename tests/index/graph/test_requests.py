"""Links from the URLs in clients, templates and tests to the handlers of their routes."""

import random
import re

import pytest

from lodemap import AmbiguousError, Lodemap, NotFoundError
from tests.index.resolve.marked import files_of, repository
from tests.trees import commit_all, write

API = """
--- api.py
from fastapi import APIRouter, FastAPI
ROOT = "/api"
router = APIRouter(prefix="/books")
@router.get("/{isbn}")
def show(isbn): ...
@router.get("/new")
def newest(): ...
@router.delete("/{isbn}")
def remove(isbn): ...
@router.post("")
def add(): return validate()
def validate(): ...
app = FastAPI()
app.include_router(router, prefix=ROOT)
"""
EXPRESS = """
--- server.js
const app = require('express')()
function total() {}
app.get('/cart', (req, res) => {
  res.json(total())
})
app.get('/other', (req, res) => res.end())
--- test/sums.test.js
it('sums', () => request(server).get('/cart'))
--- test/ends.test.js
it('ends', () => request(server).get('/other'))
"""


def links(repo, target, path=""):
    found = repo.references(target)
    return {
        (each.path, each.line, each.confidence)
        for each in found
        if each.kind in ("call", "use") and each.path.startswith(path)
    }


def check(root, files, handlers):
    """A line that ends in `=> name` is a resolved link to that handler, and one in `~> name` a guess."""
    marks = [
        (name, (path, number, "resolved" if mark[1] == "=" else "guess"))
        for path, content in files_of(files).items()
        for number, line in enumerate(content.decode().split("\n"), 1)
        if (mark := re.search(r" ([=~])> ([\w. ]+)$", line))
        for name in mark[2].split()
    ]
    with repository(root, files) as repo:
        for handler in handlers:
            assert links(repo, handler) == {link for name, link in marks if name == handler}, handler


def test_clients_in_many_languages(root):
    clients = """
--- web/books.ts
const BASE = '/api/books' // ~> add
fetch(`/api/books/${isbn}?full=1`) // => show
fetch('/api/books/new') // => newest
fetch(`${BASE}/${isbn}`, { headers: { a: 1 }, method: 'DELETE' }) // => remove
axios.post<Book>('http://localhost:8000/api/books', book) // => add
axios.delete('/api/books/' + book.isbn) // => remove
client.get('/books/new') // ~> newest
fetch(`${process.env.API}/api/books/new`) // ~> newest
fetch('/api/books/1', options) // ~> show remove
fetch('https://example.org/api/books/new')
axios.put('/api/books/1')
cache.get('books')
// fetch('/api/books/new')
--- web/page.html
<a href="/api/books/new">new</a> ~> newest
--- Client.java
interface Client {
  @DELETE("api/books/{isbn}") void drop(); // ~> remove
}
--- client.go
package client
func send() { http.NewRequest(http.MethodPost, base+"/api/books", nil) } // ~> add
--- tests/test_books.py
from api import ROOT
def test_it(client):
    client.get(f"{ROOT}/books/{book.isbn}")  # => show
    client.delete("/api/books/%s" % isbn)  # => remove
"""
    check(root, API + clients, ["show", "newest", "remove", "add"])


def test_a_client_may_have_a_base_url(root):
    files = """
--- app/api/pixels/route.ts
export function GET() {}
--- app/pixels/page.tsx
import Link from 'next/link'
export default function Pixels() {}
--- hooks.ts
api.get('/pixels') // ~> GET Pixels
--- e2e/pixels.spec.ts
page.goto('/pixels') // => Pixels
"""
    check(root, files, ["GET", "Pixels"])


def test_routes_asked_for_by_name(root):
    files = """
--- shop/__init__.py
--- shop/urls.py
from django.urls import path
from shop.views import Basket
app_name = "shop"
urlpatterns = [path("basket/", Basket.as_view(), name="basket")]
--- shop/views.py
class Basket(View):
    def get(self): ...
    def post(self): ...
--- shop/templates/base.html
<a href="{% url 'shop:basket' %}"> ~> Basket.get Basket.post
--- tests/test_basket.py
client.post(reverse("shop:basket"))  # => Basket.post
client.get(reverse("admin:basket"))  # ~> Basket.get
"""
    check(root, files, ["Basket.get", "Basket.post"])


def test_a_route_is_a_target_in_any_notation(root):
    with repository(root, API) as repo:
        for typed in ("DELETE /api/books/{isbn}", "delete /api/books/:id", "DELETE /api/books/7"):
            assert "def remove" in repo.show(typed).content
        assert "def newest" in repo.show("/api/books/new").content
        with pytest.raises(AmbiguousError) as ambiguous:
            repo.show("/api/books/{isbn}")
        assert ambiguous.value.candidates == ("GET /api/books/{isbn}", "DELETE /api/books/{isbn}")
        with pytest.raises(NotFoundError, match="did you mean POST /api/books"):
            repo.show("PUT /api/books")


def test_the_uses_of_a_route_are_its_own_requests(root):
    with repository(root, EXPRESS + "--- README.md\nThe total is at /cart.\n") as repo:
        found = repo.references("GET /cart")
    assert [(each.path, each.kind) for each in found] == [
        ("test/sums.test.js", "call"),
        ("README.md", "mention"),
    ]
    assert "GET /cart is declared at server.js:3" in found.note


def test_a_client_calls_the_handler(root):
    with repository(root, API + "--- web.js\nfunction create() { axios.post('/api/books') }\n") as repo:
        assert [(each.target, each.confidence) for each in repo.callees("create")] == [
            ("api.py:add", "guess")
        ]


def test_routes_are_symbols(root):
    with repository(root, API) as repo:
        (found,) = repo.search_symbols("DELETE /books")
        assert (found.kind, found.name, found.signature) == (
            "route",
            "DELETE /api/books/{isbn}",
            "api.py:remove",
        )
        cut = repo.search_symbols("books", kind="route", limit=1)
        assert (len(cut), cut.total) == (1, 4)
        assert not repo.search_symbols("books", kind="route", paths="*.go")


def test_impact_reaches_tests_through_a_route(root):
    tests = """
--- tests/test_a.py
def test_add(client): client.post("/api/books")
--- tests/test_b.py
def test_show(client): client.get("/api/books/1")
"""
    with repository(root, API + tests) as repo:
        assert repo.impact("validate").tests[0] == "tests/test_a.py"
        assert repo.impact("GET /api/books/{isbn}").tests[0] == "tests/test_b.py"


def test_impact_reaches_tests_through_a_handler_with_no_name(root):
    with repository(root, EXPRESS) as repo:
        assert repo.impact("total").tests[0] == "test/sums.test.js"
        assert repo.impact("GET /cart").tests[0] == "test/sums.test.js"
        assert repo.impact("GET /other").tests[0] == "test/ends.test.js"


def test_removing_a_handler_affects_the_code_that_requested_it(root):
    with repository(root, API + "--- web.js\nfunction create() { axios.post('/api/books') }\n") as repo:
        commit_all(root)
        write(root, files_of(API.replace('@router.post("")\ndef add(): return validate()\n', "")))
        assert "create" in [each.name for each in repo.impact_of_diff().symbols]


def test_edits_leave_the_links_of_a_clean_build(root, tmp_path):
    chance = random.Random(5)
    with Lodemap(root) as repo:
        for step in range(4):
            prefix = chance.choice(["/api", "/v1", "/v2"])
            files = files_of(API.replace('"/api"', f'"{prefix}"'))
            files["web.js"] = b"fetch('/api/books/new')\nfetch('/v1/books/new')\nfetch('/v2/books/new')\n"
            write(root, files)
            with Lodemap(write(tmp_path / str(step), files)) as clean:
                assert repo.references("newest") == clean.references("newest")
            line = ["/api", "/v1", "/v2"].index(prefix) + 1
            assert links(repo, "newest") == {("web.js", line, "resolved")}


def test_a_url_that_builds_on_a_constant_of_another_file_or_spans_lines(tmp_path):
    client = """
--- urls.js
export const BOOKS = "/api/books"
--- client.js
import { BOOKS } from "./urls.js"
export const drop = (isbn) => axios.delete(`${BOOKS}/${isbn}`)
--- split.js
// Büchér
export const fresh = () => axios.get("/api" +
  "/books" +
  "/new")
"""
    with Lodemap(write(tmp_path, files_of(API + client))) as repo:
        assert links(repo, "remove", "client") == {("client.js", 2, "resolved")}
        assert links(repo, "newest", "split") == {("split.js", 2, "resolved")}
