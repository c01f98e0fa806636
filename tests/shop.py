"""One small project, and ways to run lodemap on it as users do."""

import subprocess
import sys

from tests.trees import commit_all, write

LODEMAP = [sys.executable, "-P", "-m", "lodemap"]

FILES = {
    "shop/__init__.py": "",
    "shop/tax.py": '''
        def tax_rate(country):
            """The sales tax of a country."""
            return {"DE": 0.19}.get(country, 0.0)  # größe ✓
    ''',
    "shop/cart.py": """
        import decimal

        from shop.tax import tax_rate


        class Cart:
            def __init__(self):
                self.prices = []

            def total(self, country):
                return sum(self.prices) * (1 + tax_rate(country))
    """,
    "shop/checkout.py": """
        from shop.cart import Cart


        def checkout(cart: Cart):
            return cart.total("DE")
    """,
    "tests/test_cart.py": """
        from shop.cart import Cart


        def test_total():
            assert Cart().total("DE") == 0
    """,
    "web/price.js": "export function formatPrice(total) {\n  return `${total} EUR`;\n}\n",
}

# A call of each tool, and a part of its right answer.
CALLS = [
    ("context", {"task": "the sales tax of a country is wrong"}, "def tax_rate(country):"),
    ("search", {"query": "Cart.total"}, "shop/cart.py:10  method Cart.total"),
    ("search", {"query": "sales tax", "mode": "text"}, "shop/tax.py:1-3"),
    ("search", {"query": "where is the sales tax of a country"}, "shop/tax.py:1-3"),
    ("grep", {"pattern": r"sum\("}, "[Cart.total]"),
    ("outline", {"path": "shop/cart.py"}, "\n  10-11 def total(self, country)"),
    ("outline", {}, "web/price.js  formatPrice"),
    ("read", {"target": "tax_rate"}, '3\t    return {"DE": 0.19}.get(country, 0.0)  # größe ✓'),
    ("read", {"targets": ["nowhere", "checkout"]}, "try search or grep]\nshop/checkout.py:4-5\n4\tdef"),
    ("context", {"diff": "HEAD"}, "No indexed file differs from HEAD"),
    (
        "references",
        {"target": "checkout", "relation": "trace", "to": "tax_rate"},
        "shop/cart.py:11 Cart.total",
    ),
    ("references", {"target": "tax_rate", "relation": "history"}, "  t  files  (added)"),
    ("references", {"target": "Cart"}, "shop/checkout.py:4"),
    ("references", {"target": "tax_rate", "relation": "callers"}, "shop/cart.py:11  Cart.total"),
    (
        "references",
        {"target": "checkout", "relation": "callees"},
        "shop/checkout.py:5  shop/cart.py:Cart.total",
    ),
    ("references", {"target": "shop/cart.py", "relation": "imports"}, "shop.tax -> shop/tax.py"),
    ("references", {"target": "shop/tax.py", "relation": "importers", "depth": 2}, "shop/checkout.py"),
    ("impact", {"target": "tax_rate"}, "tests to run: 1\n  tests/test_cart.py"),
    ("impact", {}, "tests to run: 0"),
    ("overview", {}, "Cart"),
    ("overview", {"status": True}, "6 files"),
]


def make_shop(folder):
    return commit_all(write(folder, FILES))


def lodemap(*arguments, stdin=b"", **options):
    """A whole run of the program: its status, stdout and stderr."""
    done = subprocess.run([*LODEMAP, *map(str, arguments)], input=stdin, capture_output=True, **options)
    return done.returncode, done.stdout.decode(), done.stderr.decode()
