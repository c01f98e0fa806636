"""Types that the source leaves to the context: of a block's parameter, before a dot, or behind an alias."""

from tests.index.resolve.marked import check


def test_swift_blocks_and_leading_dots(root):
    check(
        root,
        """
        --- a.swift
        struct Ink { static func dark() -> Ink {}; func dry() {} }
        struct Sky { static func dark() -> Sky {}; func dry() {} }
        func paint(size: Int = 1, with ink: Ink) {}
        func f(inks: [Ink]) -> Sky {
          paint(with: .dark())                 // calls a.swift:paint a.swift:Ink.dark
          inks.forEach { ink in ink.dry() }    // calls a.swift:Ink.dry
          inks.map { $0.dry() }                // calls a.swift:Ink.dry
          return .dark()                       // calls a.swift:Sky.dark
        }
        """,
    )


def test_kotlin_trailing_blocks(root):
    check(
        root,
        """
        --- a.kt
        class Ink { fun dry() {} }
        class Sky { fun dry() {} }
        fun draw(first: (Ink) -> Unit = {}, last: (Sky) -> Unit) {}
        fun f(ink: Ink) {
          ink.let { x -> x.dry() }    // calls a.kt:Ink.dry
          ink.let { it.dry() }        // calls a.kt:Ink.dry
          draw { x -> x.dry() }       // calls a.kt:draw a.kt:Sky.dry
        }
        """,
    )


def test_an_alias_of_an_annotated_type_and_a_function_that_is_applied(root):
    check(
        root,
        """
        --- a.py
        class Db:
            def find(self): ...
        Dep = Annotated[Db, Depends()]
        Tree = list[Tree]
        def view(db: Dep, tree: Tree):
            db.find()      # calls a.py:Db.find
            tree.find()    # calls nothing
        --- a.js
        function save() {}
        save.apply(null, [])    // calls a.js:save
        """,
    )
