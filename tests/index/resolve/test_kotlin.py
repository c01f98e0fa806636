from tests.index.resolve.marked import check, repository


def test_packages_and_imports_reach_java_too(root):
    check(
        root,
        """
    --- Main.kt
    package shop.app                        // imports Near.kt
    import shop.tax.rate as vat             // imports Tax.kt
    import shop.tax.Band.Companion.lowest   // imports Tax.kt
    import shop.mail.*                      // imports Post.java
    fun main() {
        near()                              // calls Near.kt:near
        vat()                               // calls Tax.kt:rate
        lowest().limit()                    // calls Tax.kt:Band.companion.lowest Tax.kt:Band.limit
        shop.tax.Band.lowest()              // calls Tax.kt:Band.companion.lowest
        Post().send()                       // calls Post.java:Post Post.java:Post.send
        rate()                              // calls nothing
    }
    --- Near.kt
    package shop.app
    fun near() {}
    --- Tax.kt
    package shop.tax
    fun rate() {}
    class Band {
        fun limit() {
            lowest()                        // calls Tax.kt:Band.companion.lowest
        }
        companion object { fun lowest() = Band() }
    }
    --- Post.java
    package shop.mail;
    public class Post {
        public void send() {
            shop.tax.Band.Companion.lowest();   // calls Tax.kt:Band.companion.lowest
        }
    }
    """,
    )


def test_members_properties_and_extensions(root):
    check(
        root,
        """
    --- Cart.kt
    open class Base {
        open fun save() {}
        fun each(step: Int = 1, action: (Base) -> Unit) {}
    }
    class Cart(private val base: Base?, other: Base) : Base() {
        val spare by lazy { Base() }
        val copy = other
        override fun save() {
            super.save()                    // calls Cart.kt:Base.save
            base?.save()                    // calls Cart.kt:Base.save
            spare.save()                    // calls Cart.kt:Base.save
            copy.save()                     // calls Cart.kt:Base.save
            val save = 1
            save()                          // calls Cart.kt:Cart.save
            each { }                        // calls Cart.kt:Base.each
            this.tidy()                     // calls More.kt:tidy
            "text".tidy()                   // calls Text.kt:tidy
            1.tidy()                        // calls nothing
        }
    }
    --- More.kt
    fun Base.tidy() {
        save()                              // calls Cart.kt:Base.save
        this.save()                         // calls Cart.kt:Base.save
    }
    --- Text.kt
    fun String.tidy() {}
    """,
    )


def test_forms_that_the_grammar_misreads(root):
    text = """
    --- Odd.kt
    class Short { fun one() {} }
    class Proxy(inner: Sink) : Sink by inner {
        val late: Sink by lazy { inner }
        fun two() {}
    }
    class Hidden
    @Inject
    private constructor(val part: Int) {
        fun three() {}
    }
    @Suppress("unused")
    fun four() {}
    @Target(AnnotationTarget.CLASS)
    annotation class Marker
    @Suppress("a)")
    @Keep(Short::class)
    enum class Side { LEFT }
    """
    with repository(root, text) as repo:
        assert [(each.qualified_name, each.start_line) for each in repo.outline("Odd.kt")] == [
            ("Short", 1),
            ("Short.one", 1),
            ("Proxy", 2),
            ("Proxy.late", 3),
            ("Proxy.two", 4),
            ("Hidden", 6),
            ("Hidden.part", 8),
            ("Hidden.three", 9),
            ("four", 11),
            ("Marker", 13),
            ("Side", 15),
            ("Side.LEFT", 17),
        ]
        assert [each.signature for each in repo.search_symbols("Side", kind="enum")] == ["enum class Side"]
