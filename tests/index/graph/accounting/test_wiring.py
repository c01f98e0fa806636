from tests.index.graph.accounting.test_keys import uses
from tests.index.resolve.marked import repository


def test_a_dotted_path_in_a_string_or_a_manifest_is_a_use(root):
    files = """
    --- shop/__init__.py
    --- shop/mail.py
    def send(): ...
    --- shop/other.py
    def send(): ...
    --- shop/orders.py
    from shop.mail import send
    --- settings.py
    HOOK = "shop.mail.send"
    PATCHED = "shop.orders.send"
    ANOTHER = "shop.other.send"
    --- pyproject.toml
    scripts.mail = "shop.mail:send"
    """
    with repository(root, files) as repo:
        assert uses(repo.references("shop/mail.py:send")) == {
            "shop/orders.py:1": "import",
            "settings.py:1": "use",
            "settings.py:2": "use",
            "settings.py:3": "string",
            "pyproject.toml:1": "use",
        }


def test_a_member_in_a_template_is_guessed_by_its_variable_or_its_rare_name(root):
    files = """
    --- order.py
    class Order:
        def total(self): ...
    --- cart.py
    class Cart:
        def total(self): ...
    --- Pet.java
    class Pet { String getNickname() { return ""; } }
    --- templates/page.html
    {{ last_order.total }}
    {% if cart.total %}
    <p>The total</p>
    <p th:text="${each.nickname}"></p>
    """
    with repository(root, files) as repo:
        page = "templates/page.html"
        assert uses(repo.references("Order.total")) == {
            f"{page}:1": "call?",
            f"{page}:2": "text",
            f"{page}:3": "text",
        }
        assert uses(repo.callers("getNickname")) == {f"{page}:4": "call?"}


def test_a_name_in_a_pattern_of_unknown_origin_is_never_only_counted(root):
    files = """
    --- a.js
    export function load() {}
    --- b.js
    modules().then(({ load }) =>
      load())
    """
    with repository(root, files) as repo:
        assert uses(repo.references("a.js:load")) == {"b.js:1": "code", "b.js:2": "code"}
