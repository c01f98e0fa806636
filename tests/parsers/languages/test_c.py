import json

import pytest

from lodemap.parsers.languages.c.annotations import without_annotations
from lodemap.parsers.registry import language_of
from tests.index.resolve.marked import check, repository
from tests.trees import commit_all, write


def test_includes_without_a_database(root):
    check(
        root,
        """
        --- src/net/socket.c
        #include "socket.h"         // imports src/net/socket.h
        #include "../util/time.h"   // imports src/util/time.h
        #include "util/time.h"      // imports src/util/time.h
        #include <shop/cart.h>      // imports include/shop/cart.h
        #include <zip.h>            // imports deps/zip/include/zip.h
        #include "parser.h"         // imports deps/parser/parser.h
        #include "port.h"           // imports nothing
        #include "config.h"         // imports nothing
        #include <shop/arm.h>       // imports nothing
        #include <time.h>           // imports nothing
        #include <string.h>         // imports nothing
        --- config.h.in
        --- ports/arm/include/shop/arm.h
        --- ports/windows/config.h
        --- src/net/socket.h
        --- src/net/string.h
        --- src/util/time.h
        --- other/socket.h
        --- include/shop/cart.h
        --- deps/zip/include/zip.h
        --- deps/parser/parser.h
        --- ports/unix/port.h
        --- ports/windows/port.h
        """,
    )


@pytest.mark.parametrize(
    "entry",
    [
        {
            "directory": "/ci/shop/build",
            "file": "/ci/shop/main.c",
            "command": 'cc "-I/ci/shop/ports/my os" -c x',
        },
        {
            "directory": "/ci/shop/build",
            "file": "../main.c",
            "arguments": ["cc", "-isystem", "../ports/my os"],
        },
        {
            "directory": "C:\\shop",
            "file": "C:\\shop\\main.c",
            "command": 'cl /I"C:\\shop\\ports\\my os" main.c',
        },
    ],
)
def test_a_database_in_an_ignored_folder_decides_and_is_followed_as_it_changes(root, repo, entry):
    files = {"main.c": '#include <port.h>\n#include "local.h"\n', "local.h": "#include <port.h>\n"}
    write(root, {**files, "ports/my os/port.h": "", "include/port.h": "", ".gitignore": "build/\n"})
    commit_all(root)
    assert list(repo.dependencies("main.c")) == ["include/port.h", "local.h"]
    write(root, {"build/compile_commands.json": json.dumps([entry]).encode()})
    assert list(repo.dependencies("main.c")) == ["local.h", "ports/my os/port.h"]
    assert list(repo.dependencies("local.h")) == ["ports/my os/port.h"]


@pytest.mark.parametrize(
    "text", ["[{", "{}", '[1, {"file": 2}]', '[{"file": "a", "directory": "b", "command": "\'"}]']
)
def test_a_broken_database_is_as_good_as_none(root, repo, text):
    write(root, {"main.c": "#include <port.h>\n", "include/port.h": "", "compile_commands.json": text})
    assert list(repo.dependencies("main.c")) == ["include/port.h"]


def test_calls_go_through_prototypes_to_definitions(root):
    check(
        root,
        """
        --- include/ring.h
        #include "base.h"
        typedef struct ring ring;
        int ring_size(ring *r);
        --- include/base.h
        #define CHECK(x) (x)
        #define if(x) if (!!(x))
        struct ops { int (*drain)(int count); };
        static inline int twice(int x) { return x + x; }
        --- tools/base.h
        #define CHECK(x) (0)
        #define unrelated(x) (0)
        --- lib/ring.c
        #include "ring.h"
        struct ring { struct ops *ops; };
        static int helper(void);
        int ring_size(ring *r) {
            r->ops->drain(1);       // calls include/base.h:ops.drain
            return helper();        // calls lib/ring.c:helper
        }
        static int helper(void) { return 0; }
        #define RUN(twice) twice(helper())      // calls lib/ring.c:helper
        --- app/main.c
        #include "ring.h"
        int main(int (*twice)(int)) {
            ring_size(0);           // calls lib/ring.c:ring_size
            if (1) CHECK(1);        // calls include/base.h:CHECK
            helper();               // calls nothing
            unrelated(1);           // calls nothing
            twice(1);               // calls nothing
        }
        """,
    )


def test_a_prototype_and_its_definition_are_one_target(root):
    text = """
        --- ring.h
        enum state { OPEN };
        int ring_size(void);
        --- ring.c
        int ring_size(void) { return 0; }
        --- main.c
        #include "ring.h"
        int main(void) { return ring_size() + OPEN; }
        --- table.c
        #include "ring.h"
        struct table table = { .ring_size = 0, .name = "ring_size()" };
        """
    with repository(root, text) as repo:
        assert repo.show("ring_size").path == "ring.c"
        for target in ("ring_size", "ring.h:ring_size"):
            assert [(each.path, each.confidence) for each in repo.callers(target)] == [("main.c", "resolved")]
        found = {(each.path, each.kind == "mention") for each in repo.references("ring_size")}
        assert found == {("main.c", False), ("ring.h", False), ("table.c", True)}
        assert [(each.path, each.confidence) for each in repo.references("OPEN")] == [("main.c", "resolved")]


def test_cpp_members_namespaces_and_overloads(root):
    check(
        root,
        """
        --- cart.h
        namespace shop {
        class Base { public: void Log(); virtual int Price() = 0; };
        class Cart : public Base {
         public:
          static Cart* Make();
          int Total();
         private:
          struct Line;
          std::unique_ptr<Line> line_;
        };
        int Round(int value);
        #define TRACE(x)
        }
        --- cart.cc
        #include "cart.h"
        namespace shop {
        struct Cart::Line {
          int Count() { return 1; }
          int Twice() { return this->Count(); }     // calls cart.cc:shop.Cart.Line.Count
        };
        void Base::Log() {}
        Cart* Cart::Make() { return nullptr; }
        int Round(int value) { return value; }
        int Cart::Total() {
          Log();                    // calls cart.cc:shop.Base.Log
          line_->Count();           // calls cart.cc:shop.Cart.Line.Count
          return Round(Price());    // calls cart.cc:shop.Round cart.h:shop.Base.Price
        }
        }
        --- decoy.cc
        class Other { int Total() { return 0; } };
        --- main.cc
        #include "cart.h"
        int main(const shop::Cart& given) {
          auto cart = shop::Cart::Make();   // calls cart.cc:shop.Cart.Make
          cart->Total();                    // calls cart.cc:shop.Cart.Total
          given.Log();                      // calls cart.cc:shop.Base.Log
          TRACE(1);                         // calls cart.h:TRACE
          shop::Round(1);                   // calls cart.cc:shop.Round
        }
        --- user.cc
        #include "cart.h"
        using namespace shop;
        int use() { return Round(1); }      // calls cart.cc:shop.Round
        --- picky.cc
        #include "cart.h"
        using shop::Cart;
        void pick() { Cart::Make(); }       // calls cart.cc:shop.Cart.Make
        """,
    )


@pytest.mark.parametrize(
    ("head", "language"),
    [
        (b"/* A class of errors; use a namespace { */\n#include <stdio.h>\nint f(void);", "c"),
        (b'#ifdef __cplusplus\nextern "C" {\n#endif\n', "c"),
        (b"#include <vector>\n", "cpp"),
        (b"// Licence\nclass Cart {\n};", "cpp"),
        (b"namespace shop {\n}", "cpp"),
    ],
)
def test_a_header_is_in_the_language_that_it_uses(head, language):
    assert language_of("a.h", head) == language
    assert language_of("a.cc", head) == "cpp"


@pytest.mark.parametrize(
    "code",
    [
        "BOOL\nready(void);",
        "static UINT count(void);",
        "enum e {\n  FIRST,\n  LAST\n};",
        "void f(void) {\n  if (x) FAIL(1);\n  else if (g(x)) FAIL(2);\n  return (int) MAX(a, b);\n}",
        "#define __init\n#define API extern",
    ],
)
def test_code_that_only_looks_annotated_is_left_alone(code):
    assert without_annotations(f"\n{code}".encode()) == f"\n{code}".encode()
