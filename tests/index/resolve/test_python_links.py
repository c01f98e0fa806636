import pytest

from tests.index.resolve.marked import check

IMPORTS = {
    "relative imports and submodules": """
        --- shop/__init__.py
        VERSION = 1
        --- shop/tax.py
        --- shop/web/__init__.py
        --- shop/web/views.py
        from .. import tax              # imports shop/tax.py
        from .. import VERSION          # imports shop/__init__.py
        from ..tax import rate          # imports shop/tax.py
        from . import missing           # imports shop/web/__init__.py
        import shop.tax, os             # imports shop/tax.py
        from shop import tax, VERSION   # imports shop/tax.py shop/__init__.py
        from .... import nowhere        # imports nothing
        import tax                      # imports nothing
        """,
    "a src layout, and a project in a subfolder": """
        --- pyproject.toml
        --- src/shop/__init__.py
        --- services/billing/pyproject.toml
        [tool.setuptools.packages.find]
        where = ["code"]
        --- services/billing/code/billing/__init__.py
        import shop      # imports src/shop/__init__.py
        --- services/billing/settings.py
        --- tests/test_all.py
        import shop      # imports src/shop/__init__.py
        import billing   # imports services/billing/code/billing/__init__.py
        import settings  # imports nothing
        """,
    "each project keeps its own package": """
        --- a/setup.py
        --- a/app/__init__.py
        --- a/tests/test_a.py
        import app  # imports a/app/__init__.py
        --- b/setup.py
        --- b/app/__init__.py
        --- b/tests/test_b.py
        import app  # imports b/app/__init__.py
        """,
    "a namespace package spread over projects": """
        --- one/pyproject.toml
        --- one/src/acme/one/__init__.py
        from acme.two import core  # imports two/src/acme/two/core.py
        import acme.two.core       # imports two/src/acme/two/core.py
        acme.two.core.run()        # calls two/src/acme/two/core.py:run
        --- two/pyproject.toml
        --- two/src/acme/two/core.py
        def run(): ...
        """,
    "a path that only ends like the module is not it": """
        --- shop/__init__.py
        --- shop/json.py
        --- shop/vendored/requests/__init__.py
        --- shop/api.py
        import json      # imports nothing
        import requests  # imports nothing
        --- scripts/helper.py
        --- scripts/run.py
        import helper    # imports scripts/helper.py
        """,
}

CALLS = {
    "aliases, re-exports and wildcards": """
        --- lib/__init__.py
        from .core import send as deliver
        from .extra import *
        --- lib/core.py
        def send(): ...
        --- lib/extra.py
        __all__ = ["shown"]
        def shown(): ...
        def unlisted(): ...
        --- app.py
        import lib, lib.core as core
        from lib import deliver as post, shown, unlisted
        post()           # calls lib/core.py:send
        lib.deliver()    # calls lib/core.py:send
        core.send()      # calls lib/core.py:send
        shown()          # calls lib/extra.py:shown
        unlisted()       # calls nothing
        """,
    "locals hide the module's names": """
        --- a.py
        def get(): ...
        def first():
            return get()                     # calls a.py:get
        def parameter(get):
            return get()                     # calls nothing
        def assigned_later():
            get()                            # calls nothing
            get = 1
        def default(get=get()): ...          # calls a.py:get
        def comprehension(items):
            [get() for get in items]         # calls nothing
            return get(), (lambda get: 1)    # calls a.py:get
        def outer():
            def get(): ...
            def inner():
                get()                        # calls a.py:outer.get
        class Store:
            def get(self):
                return get()                 # calls a.py:get
        def rebinding():
            global get
            get = get()                      # calls a.py:get
        """,
    "strings, comments and keywords are not uses": """
        --- a.py
        def f(): ...
        def r(): ...
        print("f()", f"{1!r}", f=1)   # calls nothing
        print(f"{f()}")               # calls a.py:f
        """,
    "self, super and the order of bases": """
        --- a.py
        class Base:
            def save(self): ...
        class Left(Base): ...
        class Right(Base):
            def save(self):
                super().save()               # calls a.py:Base.save
        class Both(Left, Right):
            def run(self):
                self.save()                  # calls a.py:Right.save
                super(Both, self).save()     # calls a.py:Right.save
            @classmethod
            def make(cls):
                return cls().run()           # calls a.py:Both.run
        """,
    "a class that extends its namesake": """
        --- base.py
        class Field:
            def clean(self): ...
        --- a.py
        from base import Field
        class Field(Field):
            def clean(self):
                super().clean()  # calls base.py:Field.clean
        """,
    "stated types and values": """
        --- db.py
        class Cursor:
            def run(self): ...
        class Conn:
            def cursor(self) -> "Cursor": ...
            @property
            def last(self):
                return Cursor()
            def __enter__(self) -> Cursor: ...
        def both() -> tuple[Conn, Cursor]: ...
        --- a.py
        from typing import Optional
        import db
        class Job:
            spare: Optional[db.Conn] = None
            def __init__(self, many: list[db.Conn]):
                self.conn = None
                self.conn = db.Conn()
                self.many = many
            async def go(self, other: db.Conn | None):
                self.conn.cursor().run()     # calls db.py:Conn.cursor db.py:Cursor.run
                self.spare.last.run()        # calls db.py:Cursor.run
                self.many[0].cursor()        # calls db.py:Conn.cursor
                for each in self.many:
                    each.cursor()            # calls db.py:Conn.cursor
                conn, cursor = db.both()
                cursor.run()                 # calls db.py:Cursor.run
                (other  # a comment
                    .last
                    .run())                  # calls db.py:Cursor.run
                other = unknown()
                with db.Conn() as entered:
                    entered.run()            # calls db.py:Cursor.run
        """,
    "the latest assignment gives the type": """
        --- a.py
        class A:
            def go(self): ...
        class B:
            def go(self): ...
        def f(make):
            x = A()
            x.go()   # calls a.py:A.go
            x = B()
            x.go()   # calls a.py:B.go
            x = make()
            x.go()   # calls nothing
        """,
    "a receiver of unknown type resolves to nothing": """
        --- a.py
        def f(conn):
            conn.flush()  # calls nothing
        --- tests/test_a.py
        class FakeConn:
            def flush(self): ...
        """,
    "cycles end": """
        --- a.py
        from b import *
        from b import loop
        class A(B):
            def f(self):
                self.g()      # calls b.py:B.g
                self.h()      # calls nothing
        x = y.f()
        y = x.f()
        loop()                # calls nothing
        --- b.py
        from a import *
        from a import loop
        class B(A):
            def g(self): ...
        """,
    "decorators, and names outside ASCII": """
        --- a.py
        def größe(f): ...
        def maßgröße(): ...
        @größe                # calls a.py:größe
        def f():
            maßgröße()        # calls a.py:maßgröße
        """,
}


@pytest.mark.parametrize("case", IMPORTS)
def test_imports(tmp_path, case):
    check(tmp_path, IMPORTS[case])


@pytest.mark.parametrize("case", CALLS)
def test_calls(tmp_path, case):
    check(tmp_path, CALLS[case])


def test_the_root_may_be_a_package(tmp_path):
    files = """
        --- __init__.py
        --- tax.py
        --- cart.py
        from shop.tax import rate  # imports tax.py
        from . import tax          # imports tax.py
        """
    check(tmp_path / "shop", files)
