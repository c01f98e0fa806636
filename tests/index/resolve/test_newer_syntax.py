"""Links through syntax that the grammars misread or give as plain text."""

from tests.index.resolve.marked import check


def test_go_calls_with_type_arguments(root):
    check(
        root,
        """
    --- go.mod
    module x
    --- a.go
    package x
    func Parse[T any](text string, more ...int) (v T) { return }
    func run() {
        Parse[int](text)                    // calls a.go:Parse
        Parse[[]int](text, 1)               // calls a.go:Parse
    }
    """,
    )


def test_typescript_using_and_typed_tags(root):
    check(
        root,
        """
    --- a.ts
    class Db { sql<T>(parts: unknown): T {} close() {} }
    function tag<T>(parts: unknown) {}
    function db() {}
    async function run() {
      await using db = new Db();
      db.close();                           // calls a.ts:Db.close
      db.sql<Row>`select`;                  // calls a.ts:Db.sql
      await tag<Row[]>`select`;             // calls a.ts:tag
      tag<{ id: 1 }>`select`;               // calls a.ts:tag
      await tag<Row>(parts);                // calls a.ts:tag
    }
    """,
    )


def test_javascript_imports_in_comments_and_urls(root):
    check(
        root,
        """
    --- a.js
    /**
     * @import { B } from "./b.js"         // imports b.js
     * @param {import("./c.js").C} c       // imports c.js
     * For example, import("./b.js")       // imports nothing
     */
    new URL("./b.js", import.meta.url);     // imports b.js
    new URL("./b.js", location.href);       // imports nothing
    --- b.js
    export class B {}
    --- c.js
    export class C {}
    """,
    )


def test_csharp_extension_blocks(root):
    check(
        root,
        """
    --- A.cs
    class Jar { public void Open() {} }
    class Tin {}
    static class Jars {
        extension(Jar jar) {
            public void Empty() {
                jar.Open();                 // calls A.cs:Jar.Open
                Open();                     // calls nothing
            }
        }
        extension(Tin) { public static void Stack() {} }
    }
    class Use { void Run(Jar jar, Tin tin) {
        jar.Empty();                        // calls A.cs:Jars.Empty
        tin.Empty();                        // calls nothing
        Tin.Stack();                        // calls A.cs:Jars.Stack
    } }
    """,
    )


def test_java_record_patterns(root):
    check(
        root,
        """
    --- A.java
    class Tag { void show() {} }
    interface Node { record Leaf(Tag tag) {} record Box(Node node) {} }
    class A { void run(Node node) {
        if (node instanceof Node.Leaf(Tag tag)) tag.show();     // calls A.java:Tag.show
        switch (node) {
            case Node.Box(Node.Leaf(Tag inner)) -> inner.show();    // calls A.java:Tag.show
        }
    } }
    """,
    )


def test_cpp_modules(root):
    check(
        root,
        """
    --- api.cppm
    export module shop.tax;
    export import :rates;                   // imports rates.cppm
    export namespace tax { int due() { return 1; } }
    --- rates.cppm
    export module shop.tax:rates;
    --- detail.cpp
    module;
    #include <vector>
    module shop.tax;                        // imports api.cppm
    import :rates;                          // imports rates.cppm
    --- main.cpp
    import shop.tax;                        // imports api.cppm
    import std;                             // imports nothing
    int main() {
      return tax::due();                    // calls api.cppm:tax.due
    }
    """,
    )
