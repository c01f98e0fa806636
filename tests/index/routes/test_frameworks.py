"""Each framework's ways to declare a route, with the full list of routes that they make."""

import textwrap

from tests.index.resolve.marked import repository


def check(root, files, expected):
    with repository(root, files) as repo:
        found = repo.search_symbols("/", kind="route", limit=0)
    listed = [f"{each.name} {each.signature.rpartition(':')[2]}".strip() for each in found]
    assert sorted(listed) == sorted(textwrap.dedent(expected).strip().split("\n"))


def test_django_includes_views_and_viewsets(root):
    files = """
    --- site/urls.py
    from django.urls import include, path, re_path
    from shop import api, views
    extra = [path("faq/", views.faq)]
    urlpatterns = [
        path("shop/", include("shop.urls")),
        path("help/", include(extra)),
        path("v1/", include([path("api/", include(api.router.urls))])),
        re_path(r"^archive/(?P<year>[0-9]{4})/feed\\.xml$", login_required(views.feed)),
    ]
    --- shop/__init__.py
    --- shop/urls.py
    from django.urls import path
    from . import views
    urlpatterns = [path("<int:pk>/", views.Cart.as_view()), path("", views.Shelf.as_view())]
    --- shop/views.py
    from django.views import View, generic
    def faq(request): ...
    def feed(request, year): ...
    class Cart(View):
        def get(self, request): ...
        def post(self, request): ...
    class Shelf(generic.ListView):
        def post(self, request): ...
    --- shop/api.py
    from rest_framework import routers, viewsets
    class Books(viewsets.ReadOnlyModelViewSet):
        lookup_field = "isbn"
        def list(self, request): ...
        @action(detail=True, methods=["post"])
        def lend(self, request): ...
    class RouterWithExtras(routers.SimpleRouter):
        @property
        def urls(self): return super().urls
    router = RouterWithExtras()
    router.register(r"books", Books)
    """
    expected = """
    GET /shop/{pk}/ Cart.get
    POST /shop/{pk}/ Cart.post
    POST /shop/ Shelf.post
    ANY /shop/ Shelf
    ANY /help/faq/ faq
    ANY /archive/{year}/feed.xml feed
    GET /v1/api/books/ Books.list
    GET /v1/api/books/{isbn}/ Books
    POST /v1/api/books/{isbn}/lend/ Books.lend
    """
    check(root, files, expected)


def test_flask_blueprints(root):
    files = """
    --- app.py
    from flask import Flask
    from pages import admin, blog, Notes
    def create_app():
        app = Flask(__name__)
        app.register_blueprint(blog)
        app.register_blueprint(admin, url_prefix="/staff")
        app.add_url_rule("/notes", view_func=Notes.as_view("notes"))
        @app.route("/")
        def home(): ...
    --- pages.py
    from flask import Blueprint
    blog = Blueprint("blog", __name__, url_prefix="/blog")
    admin = Blueprint("admin", __name__, url_prefix="/admin")
    @blog.route("/<int:id>", methods=["GET", "POST"])
    def post(id): ...
    @admin.delete("/files/<path:name>")
    def remove(name): ...
    @mock.patch("pages.remove")
    def not_a_route(): ...
    class Notes(MethodView):
        def put(self): ...
    """
    expected = """
    GET / create_app.home
    PUT /notes Notes.put
    GET /blog/{id} post
    POST /blog/{id} post
    DELETE /staff/files/{name...} remove
    """
    check(root, files, expected)


def test_fastapi_routers_mounted_twice_with_constant_prefixes(root):
    files = """
    --- main.py
    from fastapi import FastAPI
    import carts
    from config import settings
    app = FastAPI()
    app.include_router(carts.router, prefix=settings.API)
    app.include_router(carts.router, prefix=f"{settings.API}/beta")
    --- config.py
    class Settings:
        API: str = "/api"
    settings = Settings()
    --- carts.py
    from fastapi import APIRouter
    router = APIRouter(prefix="/carts")
    @router.post("")
    async def create(): ...
    """
    check(root, files, "POST /api/carts create\nPOST /api/beta/carts create")


def test_express_routers_and_not_clients(root):
    files = """
    --- server.js
    const express = require('express')
    const app = express()
    app.get('env')
    app.use('/api', auth, require('./api'))
    app.get('/ping', (req, res) => res.send('pong'))
    --- api.js
    const { Router } = require('express')
    const notes = require('./notes')
    const router = Router()
    router.route('/notes/:id').get(notes.show).delete(guard, wrap(notes.remove))
    module.exports = router
    --- notes.js
    exports.show = function (req, res) {}
    exports.remove = function (req, res) {}
    --- web.js
    axios.get('/api/notes/1', options)
    $.get('/api/notes/2', function (note) {})
    """
    check(root, files, "GET /ping\nGET /api/notes/{id} show\nDELETE /api/notes/{id} remove")


def test_nest_and_next(root):
    files = """
    --- api/main.ts
    import { NestFactory } from '@nestjs/core'
    app.setGlobalPrefix('v1')
    --- api/cats.controller.ts
    import { Controller, Get, Post } from '@nestjs/common'
    @Controller('cats')
    export class Cats {
      @Get(':id') find() {}
      @Post()
      @HttpCode(204)
      adopt() {}
    }
    --- web/app/(shop)/api/carts/[id]/route.ts
    import { NextResponse } from 'next/server'
    export async function GET() {}
    export const PUT = guarded(async () => {})
    --- web/app/docs/[...slug]/page.tsx
    export default function Page() { return <p/> }
    --- web/pages/api/login.ts
    export default async function handler(req, res) {}
    """
    expected = """
    GET /v1/cats/{id} Cats.find
    POST /v1/cats Cats.adopt
    GET /api/carts/{id} GET
    PUT /api/carts/{id} PUT
    GET /docs/{slug...} Page
    ANY /api/login handler
    """
    check(root, files, expected)


def test_go_routers(root):
    files = """
    --- go.mod
    module example.test/app
    --- gin.go
    package app
    import "github.com/gin-gonic/gin"
    type Shop struct{}
    func (s *Shop) List(c *gin.Context) { c.Request.Header.Get("/x") }
    func Serve(s *Shop) {
        engine := gin.New()
        v1 := engine.Group("/v1")
        register(v1.Group("/shops"), s)
    }
    func register(shops *gin.RouterGroup, s *Shop) { shops.GET("/:id", auth, s.List) }
    --- mux.go
    package app
    import ("net/http"; "github.com/gorilla/mux"; "github.com/go-chi/chi/v5")
    func show(w http.ResponseWriter, r *http.Request) {}
    func gorilla() {
        sub := mux.NewRouter().PathPrefix("/g").Subrouter()
        sub.HandleFunc("/{id:[0-9]+}", show).Methods(http.MethodPut, "POST")
        http.HandleFunc("DELETE /std/{rest...}", show)
    }
    func admin() http.Handler {
        r := chi.NewRouter()
        r.Route("/users", func(r chi.Router) { r.Get("/{name}", show) })
        return r
    }
    func root() { chi.NewRouter().Mount("/admin", admin()) }
    --- echo.go
    package app
    import "github.com/labstack/echo/v4"
    func pay(c echo.Context) error { return nil }
    func withEcho(e *echo.Echo) { e.Group("/e").POST("/pay", pay, logged) }
    """
    expected = """
    GET /v1/shops/{id} Shop.List
    PUT /g/{id} show
    POST /g/{id} show
    DELETE /std/{rest...} show
    GET /admin/users/{name} show
    POST /e/pay pay
    """
    check(root, files, expected)


def test_spring_and_jax_rs(root):
    files = """
    --- Pets.java
    @RestController
    @RequestMapping(Pets.BASE + "/pets")
    class Pets {
        static final String BASE = "/api";
        @GetMapping({"", "/all"}) List<Pet> list() { return null; }
        @RequestMapping(value = "/{id}", method = RequestMethod.PUT)
        void save() {}
    }
    --- Remote.java
    @FeignClient("pets")
    interface Remote { @GetMapping("/api/pets") List<Pet> list(); }
    --- Vets.kt
    @RequestMapping("/vets")
    class Vets {
        @PostMapping
        fun hire() {}
        @GetMapping("/{id}")
        fun find(id: Int) {}
    }
    --- Feeds.java
    import jakarta.ws.rs.GET;
    @Path("feeds")
    class Feeds {
        @GET @Path("{id}") Feed one() { return null; }
        @POST void add() {}
    }
    """
    expected = """
    GET /api/pets Pets.list
    GET /api/pets/all Pets.list
    PUT /api/pets/{id} Pets.save
    POST /vets Vets.hire
    GET /vets/{id} Vets.find
    GET /feeds/{id} Feeds.one
    POST /feeds Feeds.add
    """
    check(root, files, expected)


def test_asp_net(root):
    files = """
    --- Controllers.cs
    [Route("api/[controller]")]
    public abstract class Base : ControllerBase {}
    public class OrdersController : Base {
        [HttpGet("{id:int}")] public Order Find(int id) => null;
        [HttpPost, Route("[action]")] public void CancelAsync() {}
        [HttpGet("/health")] public void Health() {}
    }
    public class HomeController { [HttpPost] public void Conventional() {} }
    --- Program.cs
    var app = builder.Build();
    app.MapGroup("/v2").MapBaskets();
    public static class Baskets {
        public static void MapBaskets(this IEndpointRouteBuilder routes) {
            var api = routes.MapGroup("baskets").WithTags("b");
            api.MapDelete("/{id}", Remove);
        }
        static void Remove(int id) {}
    }
    """
    expected = """
    GET /api/Orders/{id} OrdersController.Find
    POST /api/Orders/Cancel OrdersController.CancelAsync
    GET /health OrdersController.Health
    DELETE /v2/baskets/{id} Baskets.Remove
    """
    check(root, files, expected)


def test_rails(root):
    files = """
    --- config/routes.rb
    Rails.application.routes.draw do
      root "posts#index"
      resources :posts, only: %i[index show] do
        resources :replies, only: :create
        post :publish, on: :member
      end
      namespace :admin do
        get "reports(/:year)", to: "posts#index"
      end
    end
    --- app/controllers/posts_controller.rb
    class PostsController < ApplicationController
      def index; end
      def publish; end
    end
    --- app/controllers/admin/posts_controller.rb
    module Admin
      class PostsController < ApplicationController
        def index; end
      end
    end
    """
    expected = """
    GET / PostsController.index
    GET /posts PostsController.index
    GET /posts/{id} PostsController
    POST /posts/{post_id}/replies
    POST /posts/{id}/publish PostsController.publish
    GET /admin/reports/{year?} Admin.PostsController.index
    """
    check(root, files, expected)


def test_laravel_and_symfony(root):
    files = """
    --- routes/api.php
    <?php
    use App\\Http\\Controllers\\SongController;
    Route::middleware('auth')->prefix('v1')->group(function () {
        Route::apiResource('songs', SongController::class)->only(['index', 'show']);
        Route::group(['prefix' => 'me'], function () {
            Route::post('likes/{song}', [SongController::class, 'like']);
            require __DIR__.'/more.php';
        });
    });
    --- routes/more.php
    <?php
    Route::get('top', 'SongController@index');
    --- app/Http/Controllers/SongController.php
    <?php
    namespace App\\Http\\Controllers;
    class SongController {
        public function index() {}
        public function show() {}
        public function like() {}
    }
    --- src/Tags.php
    <?php
    #[Route('/tags')]
    class Tags {
        #[Route(path: '/{id}', methods: ['PATCH'])]
        public function rename() {}
    }
    """
    expected = """
    GET /api/v1/songs SongController.index
    GET /api/v1/songs/{song} SongController.show
    POST /api/v1/me/likes/{song} SongController.like
    GET /api/v1/me/top SongController.index
    PATCH /tags/{id} Tags.rename
    """
    check(root, files, expected)


def test_axum_and_actix(root):
    files = """
    --- Cargo.toml
    [package]
    name = "app"
    --- src/main.rs
    use axum::{routing::get, Router};
    mod todos;
    #[get("/stats")]
    async fn stats() {}
    fn main() {
        let app = Router::new().nest("/api", todos::routes()).layer(trace);
        App::new().service(web::scope("/admin").service(stats));
    }
    --- src/todos.rs
    use axum::{routing::get, Router};
    async fn show() {}
    async fn save() {}
    pub fn routes() -> Router {
        Router::new().route("/todos/{id}", get(show).put(save)).route("/all", get(show))
    }
    """
    expected = """
    GET /api/todos/{id} show
    PUT /api/todos/{id} save
    GET /api/all show
    GET /admin/stats stats
    """
    check(root, files, expected)


def test_routers_that_contain_each_other_and_long_chains(root):
    chain = "".join(f".get('/r{number}', show)" for number in range(300))
    files = f"""
    --- app.js
    const express = require('express')
    const a = express.Router(), b = express.Router(), c = d, d = c
    function show() {{}}
    a.use('/b', b); b.use('/a', a); a.use('/c', c)
    b{chain}
    """
    with repository(root, files) as repo:
        found = repo.search_symbols("/", kind="route", limit=0)
    assert [each.name.rpartition("/")[2] for each in found] == [f"r{number}" for number in range(300)]


def test_loops_over_what_the_source_lists(root):
    files = """
    --- app.py
    from flask import Blueprint, Flask
    app = Flask("a")
    shop = Blueprint("s", "s")
    @shop.get("/cart")
    def cart(): ...
    for each, prefix in [(shop, "/en"), (shop, "/de")]:
        app.register_blueprint(each, url_prefix=prefix)
    for name in computed():
        app.add_url_rule(name, name, cart)
    --- urls.py
    from app import cart
    PAGES = {"terms/": cart}
    urlpatterns = [path(route, view) for route, view in PAGES.items()]
    --- server.js
    const app = require('express')()
    function show(req, res) {}
    for (const { url, handler } of [{ url: '/a', handler: show }]) app.put(url, handler)
    const table = [{ url: '/b', show }]
    table.forEach((row) => app.get(row.url, row.show))
    --- main.go
    package main
    import "net/http"
    func ping() {}
    func main() {
        for _, path := range []string{"/ping", "/up"} { http.HandleFunc(path, ping) }
    }
    --- routes/web.php
    <?php
    class Feed { function __invoke() {} }
    foreach (['rss' => Feed::class] as $name => $handler) { Route::get("feeds/{$name}", $handler); }
    --- config/routes.rb
    Rails.application.routes.draw do
      %w[faq].each { |page| get "info/#{page}", to: "pages##{page}" }
    end
    --- app/controllers/pages_controller.rb
    class PagesController
      def faq; end
    end
    """
    expected = """
    GET /en/cart cart
    GET /de/cart cart
    ANY /terms/ cart
    PUT /a show
    GET /b show
    ANY /ping ping
    ANY /up ping
    GET /feeds/rss Feed.__invoke
    GET /info/faq PagesController.faq
    """
    check(root, files, expected)


def test_routers_from_a_factory_or_assigned_late(root):
    files = """
    --- make.js
    const express = require('express')
    module.exports = { make: function () { const app = express(); app.set('a', 1); return app } }
    --- keys.js
    const { make } = require('./make')
    var keys
    function list(req, res) {}
    function errorHandler(error, req, res, next) {}
    module.exports = { build: function () { keys = make(); keys.get('/', list, errorHandler); return keys } }
    --- server.js
    const site = require('./make').make(), keys = require('./keys')
    function show(req, res) {}
    site.get(/^\\/files\\/([^\\/]+)$/, show)
    site.use('/keys', keys.build())
    site.route({ method: 'PUT', url: '/options', handler: show })
    """
    check(root, files, "GET /keys list\nGET /files/{} show\nPUT /options show")


def test_prefixes_in_symfonys_settings_and_asp_nets_convention(root):
    files = """
    --- config/routes.yaml
    pages:
        resource: ../src/
        prefix: /{_locale}
    api:
        resource:
            path: ../src/Api/
        prefix: '/api'
    --- src/Home.php
    <?php class Home { #[Route('/home', methods: ['GET'])] function show() {} }
    --- src/Api/Tags.php
    <?php class Tags { #[Route('/tags', methods: ['GET'])] function all() {} }
    --- Program.cs
    app.MapDefaultControllerRoute();
    --- CartController.cs
    public class CartController : Controller {
        public IActionResult Index() => View();
        [HttpPost, ActionName("Empty")]
        public async Task<IActionResult> Clear() => View();
        [NonAction]
        public IActionResult Helper() => View();
    }
    """
    expected = """
    GET /{_locale}/home Home.show
    GET /api/tags Tags.all
    ANY /Cart CartController.Index
    ANY /Cart/Index/{id?} CartController.Index
    POST /Cart/Empty/{id?} CartController.Clear
    """
    check(root, files, expected)
