"""Templates that a server renders: their code, their functions, and the links to and between them."""

import random
import time
from array import array
from pathlib import Path

import pytest

from lodemap.index.analysis.chunks import Chunk
from lodemap.index.analysis.file import analyse
from lodemap.parsers.facts import Facts
from lodemap.parsers.languages.templates.frameworks.table import with_template_names
from lodemap.parsers.registry import code_of, is_code, language_of
from tests.index.resolve.marked import check, repository

SAMPLES = Path(__file__).parents[3] / "fixtures" / "languages"


def test_rails(root):
    check(
        root,
        """
        --- app/helpers/price_helper.rb
        module PriceHelper
          def nice_price(n); end
        end
        --- app/models/order.rb
        class Order
          def self.latest; end
          def total; end
        end
        --- app/controllers/application_controller.rb
        class ApplicationController < Base      # imports app/views/layouts/application.html.erb
          helper_method :admin?
          def admin?; end
          def unlisted; end
        end
        --- app/controllers/orders_controller.rb
        class OrdersController < ApplicationController
          def show                              # imports app/views/orders/show.html.erb
            render :edit                        # imports app/views/orders/edit.html.haml
            # render :edit                      # imports nothing
          end

          private

          def edit                              # imports nothing
          end
        end
        --- app/views/layouts/application.html.erb
        <%= yield %>
        --- app/views/orders/edit.html.haml
        = render "form"                         # imports app/views/orders/_form.html.erb
        --- app/views/orders/_form.html.erb
        <%= render @entries %>                  # imports app/views/entries/_entry.html.erb
        --- app/views/entries/_entry.html.erb
        <%= render partial: "orders/form" %>    # imports app/views/orders/_form.html.erb
        --- app/views/orders/show.html.erb
        <%= render "form", order: %>            # imports app/views/orders/_form.html.erb
        <%= a # note %><%= nice_price 3 %>      # calls app/helpers/price_helper.rb:PriceHelper.nice_price
        <% Order.latest.each do |order| -%>     # calls app/models/order.rb:Order.latest
          <%= total() + unlisted() %>           # calls nothing
          <%# nice_price(1) %> nice_price(2)    # calls nothing
        <% end %>
        <%= admin?() %> # calls app/controllers/application_controller.rb:ApplicationController.admin?
        """,
    )


def test_django_and_jinja(root):
    check(
        root,
        """
        --- shop/views.py
        render(request, "shop/cart.html")       # imports shop/templates/shop/cart.html
        template_name = "base.html"             # imports shop/templates/base.html
        # render(request, "shop/cart.html")     # imports nothing
        render(request, "missing.html")         # imports nothing
        class Items(LoginRequiredMixin, ListView):  # imports shop/templates/shop/lineitem_list.html
            model = models.LineItem
        class Other(ListView):                  # imports nothing
            model = models.LineItem
            template_name = name
        --- shop/templates/shop/lineitem_list.html
        <ul>
        --- blog/templates/base.html
        <a href="shop/cart.html">               # imports nothing
        {{ 1|money }}                           # calls nothing
        --- shop/templates/base.html
        {{ 1|ago }} {{ now() }}                 # calls dates.py:since dates.py:clock
        {{ 1|shout }} {{ 2|short }}             # calls app.py:loud dates.py:short
        --- shop/templates/shop/cart.html
        {% extends "base.html" %}               # imports shop/templates/base.html
        {% load static prices %}
        {{ cart.total|money:"a|badge" }}        # calls shop/templatetags/prices.py:as_money
        {% badge cart %}                        # calls shop/templatetags/prices.py:badge
        {# {{ 1|money }} #} money {{ money }}   # calls nothing
        --- shop/templatetags/prices.py
        @register.filter(name="money")
        def as_money(value): ...
        @register.inclusion_tag("base.html")
        def badge(cart): ...
        --- dates.py
        def since(): ...
        def clock(): ...
        def short(): ...
        --- app.py
        import dates
        from dates import clock, short
        env.filters["ago"] = dates.since
        env.globals.update(other=1, now=clock)
        app.add_template_filter(short)
        @app.template_filter("shout")
        def loud(text): ...
        """,
    )


def test_a_filter_whose_library_is_not_loaded_is_a_guess(root):
    files = """
        --- shop/templatetags/prices.py
        @register.filter
        def money(value): ...
        --- shop/templates/cart.html
        {{ total|money }}
        """
    with repository(root, files) as repo:
        assert [(each.kind, each.confidence) for each in repo.callers("money")] == [("call", "guess")]
        (root / "shop/templates/cart.html").write_text("{% load prices %}{{ total|money }}")
        assert [(each.kind, each.confidence) for each in repo.callers("money")] == [("call", "resolved")]
        assert "shop/templates/cart.html" in repo.impact("money").files


def test_twig_and_blade(root):
    check(
        root,
        """
        --- src/Prices.php
        <?php
        class Prices {
            function filters() {
                return [new TwigFilter('money', [$this, 'format']),
                        new TwigFunction('vat', [Tax::class, 'rate'])];
            }
            function format() {}
            function page() {
                $this->render('cart/show.html.twig');   // imports templates/cart/show.html.twig
                view('cart.list');                      // imports resources/views/cart/list.blade.php
                Inertia::render('Cart/Edit');           // imports resources/js/Pages/Cart/Edit.vue
            }
        }
        --- src/Tax.php
        <?php
        class Tax { static function rate() {} }
        function label() {}
        --- templates/cart/show.html.twig
        {% set net = vat({a: 1})|money %}       // calls src/Prices.php:Prices.format src/Tax.php:Tax.rate
        --- resources/js/Pages/Cart/Edit.vue
        <template><b /></template>
        --- resources/views/components/cart/row.blade.php
        @include('cart.list', ['a' => '(        // imports resources/views/cart/list.blade.php
          b' . label()])                        // calls src/Tax.php:label
        --- resources/views/cart/list.blade.php
        <x-cart.row />                          // imports resources/views/components/cart/row.blade.php
        @foreach (Tax::rate() as $rate)         // calls src/Tax.php:Tax.rate
          {{ label($rate) }}                    // calls src/Tax.php:label
          {{-- label() --}} @{{ label() }}      // calls nothing
        @endforeach
        """,
    )


def test_go_templates(root):
    check(
        root,
        """
        --- go.mod
        module shop
        --- main.go
        package main
        var funcs = template.FuncMap{
            "money": format,
            "inline": func() string { return "" },
        }
        func format() {}
        func show() {
            template.ParseFiles("templates/cart.tmpl")  // imports templates/cart.tmpl
            pages.ExecuteTemplate(w, "header", nil)     // imports templates/parts.html
        }
        --- templates/parts.html
        {{ define "header" }}{{ inline }}{{ end }}      // imports main.go
        --- templates/cart.tmpl
        {{ template "header" . }}                       // imports templates/parts.html
        {{ .Total | money }}                            // calls main.go:format
        {{ .money }} {{ print "money" }} money          // calls nothing
        """,
    )


def test_razor(root):
    check(
        root,
        """
        --- Core/Basket.cs
        namespace Shop.Core;
        public class Basket { public int Total() => 1; public static void Clear() {} }
        --- Web/Controllers/CartController.cs
        class CartController : Controller {
            public IActionResult Show() {
                return View(basket);                // imports Web/Views/Cart/Show.cshtml
            }
        }
        --- Web/Views/_ViewImports.cshtml
        @using Shop.Core
        --- Web/Views/Shared/_Row.cshtml
        <tr />
        --- Web/Views/Cart/Show.cshtml
        @model Basket
        <p>@Model.Total() and a@b.Total()</p>       // calls Core/Basket.cs:Basket.Total
        @if (true) {
            <b>it's Basket.Clear()</b>
            Basket.Clear();                         // calls Core/Basket.cs:Basket.Clear
        }
        @* @Model.Total() *@ Basket.Clear()         // calls nothing
        <partial name="_Row" />                     // imports Web/Views/Shared/_Row.cshtml
        --- Web/Pages/Help.cshtml.cs
        class HelpModel : PageModel {}              // imports Web/Pages/Help.cshtml
        --- Web/Pages/Help.cshtml
        @page
        --- App/Counter.razor.cs
        partial class Counter { void Reset() {} }
        --- App/Counter.razor
        @inject Shop.Core.Basket Cart
        <a @onclick="Add">@Cart.Total()</a>         // calls App/Counter.razor:Add Core/Basket.cs:Basket.Total
        <a @onclick="() => Reset()" />              // calls App/Counter.razor.cs:Counter.Reset
        @code { void Add() {} }
        --- App/Home.razor
        <Counter />                                 // imports App/Counter.razor
        @Add()                                      // calls nothing
        """,
    )


def test_a_member_that_a_razor_page_may_inherit_is_not_taken_for_a_built_in(root):
    files = """
        --- Base.cs
        public class Base { public void Reload() {} }
        --- Pages/Home.razor
        @inherits Base
        <a @onclick="Reload" />
        """
    with repository(root, files) as repo:
        assert [(each.path, each.line) for each in repo.references("Reload")] == [("Pages/Home.razor", 2)]


def test_spring_and_express(root):
    check(
        root,
        """
        --- src/main/java/Owners.java
        import org.springframework.stereotype.Controller;
        @Controller class Owners {
            String list() { return "owners/list"; }  // imports src/main/resources/templates/owners/list.html
            String add() { return "redirect:/layout"; } // imports nothing
            static String title() { return null; }
        }
        --- src/main/resources/templates/owners/list.html
        <html th:replace="~{layout :: page}">           // imports src/main/resources/templates/layout.html
        --- src/main/resources/templates/layout.html
        <html>
        --- src/main/webapp/old.jsp
        <h1><%= Owners.title() %></h1>                  // calls src/main/java/Owners.java:Owners.title
        --- app.js
        res.render("users/list")                        // imports views/users/list.ejs
        --- views/users/list.ejs
        <%- include("../head") %>                       // imports views/head.ejs
        --- views/head.ejs
        <head>
        """,
    )


def test_two_equally_near_templates_are_not_chosen_between(root):
    check(
        root,
        """
        --- mail/send.py
        render("page.html")     # imports nothing
        render("own.html")      # imports a/templates/own.html
        --- a/templates/page.html
        <p>
        --- b/templates/page.html
        <p>
        --- a/templates/own.html
        <p>
        --- tests/templates/own.html
        <p>
        """,
    )


@pytest.mark.parametrize("name", ["sample.astro", "sample.erb", "sample.ejs", "sample.jsp", "sample.razor"])
def test_markup_is_data_and_is_cut_as_plain_text_is(name):
    def chunks(language):
        numbers, width = array("i", analyse(data, language)[0].chunks), len(Chunk._fields)
        return [Chunk(*numbers[at : at + width])._replace(postings=0) for at in range(0, len(numbers), width)]

    data = (SAMPLES / name).read_bytes() * 9
    assert not is_code(language_of(name))
    assert len(chunks("text")) > 1
    assert chunks(language_of(name)) == chunks("text")


HOSTS = ("vue", "svelte", "astro", "angular", "erb", "ejs", "jsp", "blade", "razor")
LANGUAGES = (*HOSTS, "html", "text", "typescript", "python", "php", "go", "ruby", "java", "csharp")
SYNTAX = (
    *("{{", "}}", "{%", "%}", "{#", "<%", "%>", "<!--", "-->", "<template>", "</template>", "<script>"),
    *(
        "</script>",
        "<Tag ",
        "<a-b ",
        ' :a="',
        ' v-for="a in ',
        ' (b)="',
        ' *ngIf="',
        "{#each a as ",
        "{/each}",
    ),
    *("@if (", "@code {", "@php", "@include(", "@Component", "template: `", "@register.filter", "FuncMap{"),
    *('"a.html"', "{{ .A ", 'render "', "a", "a | b", "//", "---\n", *"\n\n {}()<>@\"'`;é"),
)


@pytest.mark.parametrize("language", LANGUAGES)
def test_any_text_gives_code_and_names_within_its_own_lines(language):
    chance = random.Random(language)
    for _ in range(150):
        text = "".join(chance.choices(SYNTAX, k=30))
        assert code_of(language if language in HOSTS else "html", text)[1].count(b"\n") <= text.count("\n"), (
            text
        )
        for names in with_template_names(language, text, Facts([], [], {}, [])).uses.values():
            assert all(name in text.split("\n")[line - 1] for line, _, name, _ in names), text


@pytest.mark.parametrize("language", LANGUAGES)
def test_unclosed_syntax_does_not_take_quadratic_time(language):
    def seconds(text):
        start = time.thread_time()
        code_of(language if language in HOSTS else "html", text)
        with_template_names(language, text, Facts([], [], {}, []))
        return time.thread_time() - start

    for piece in SYNTAX:
        text = "<template>{% a %}{{ end }}@Component" + piece * (20_000 // len(piece))
        # A garbage collection may slow one run, and a quadratic pattern slows them all.
        assert any(seconds(text) < 0.5 for _ in range(3)), piece
