from tests.index.resolve.marked import check, repository


def test_packages_and_imports(root):
    check(
        root,
        """
    --- app/Main.java
    package shop.app;                       // imports elsewhere/Config.java
    import shop.tax.Rate;                   // imports tax/Rate.java
    import shop.mail.*;                     // imports mail/Post.java
    import static shop.tax.Rate.round;      // imports tax/Rate.java
    import static shop.tax.Rate.Band.*;     // imports tax/Rate.java
    import java.util.List;                  // imports nothing
    class Main {
        void run() {
            Config.load();                  // calls elsewhere/Config.java:Config.load
            Post.send();                    // calls mail/Post.java:Post.send
            round();                        // calls tax/Rate.java:Rate.round
            LOW.limit();                    // calls tax/Rate.java:Rate.Band.limit
            new Rate.Table();               // calls tax/Rate.java:Rate.Table
            shop.Post.send();               // calls Post.java:Post.send
            $Made$Up.<String>go();          // calls elsewhere/Config.java:$Made$Up.go
            List.of();                      // calls nothing
        }
    }
    --- elsewhere/Config.java
    package shop.app;
    class Config { static void load() {} }
    class $Made$Up { static <T> void go() {} }
    --- elsewhere/List.java
    package shop.app;
    class List { static void of() {} }
    --- Post.java
    package shop;
    public class Post { public static void send() {} }
    --- mail/Post.java
    package shop.mail;
    public class Post { public static void send() {} }
    --- mail/Unused.java
    package shop.mail;
    public class Unused {}
    --- tax/Rate.java
    package shop.tax;
    public class Rate {
        public static void round() {}
        public static class Table {}
        public enum Band { LOW; void limit() {} }
    }
    """,
    )


def test_members_are_found_through_this_outer_classes_and_bases(root):
    check(
        root,
        """
    --- Base.java
    class Base { Base() {} void save() {} void close() {} }
    --- Cart.java
    record Line(Base item) {}
    class Cart extends Base {
        int size;
        Cart size() { return this; }
        @Override void save() {
            super.save();                   // calls Base.java:Base.save
            close();                        // calls Base.java:Base.close
            new Base().save();              // calls Base.java:Base Base.java:Base.save
        }
        void fill(java.util.List<Line> lines, int close) {
            close();                        // calls Base.java:Base.close
            size().save();                  // calls Cart.java:Cart.size Cart.java:Cart.save
            for (var line : lines)
                line.item().save();         // calls Cart.java:Line.item Base.java:Base.save
            new Base() {
                void go() {
                    save();                 // calls Base.java:Base.save
                    Cart.this.save();       // calls Cart.java:Cart.save
                    size();                 // calls Cart.java:Cart.size
                }
            };
        }
    }
    """,
    )


OVERLOADS = """
    --- Log.java
    class Log {
        void put(String text) {}
        void put(long number) {}
        void put(Log other) {}
        void put(String format, Object... values) {}
        Log() { this(1); }
        Log(int size) {}
    }
    --- Use.java
    class Use extends Log {
        Use() { super(); }
        @Override void put(long number) {}
        void run(Log log, int count) {
            log.put("a" + count);
            log.put(count);
            log.put(this);
            log.put("%d %d", 1, 2);
            log.put(Outside.value());
            new Log(2);
        }
    }
"""


def test_a_line_picks_out_one_overload(root):
    def callers(target, confidence="resolved"):
        return [(each.path, each.line) for each in repo.callers(target) if each.confidence == confidence]

    with repository(root, OVERLOADS) as repo:
        assert [callers(f"Log.java:{line}") for line in (2, 3, 4, 5)] == [
            [("Use.java", line)] for line in (5, 6, 7, 8)
        ]
        assert callers("Log.java:2", "guess") == [("Use.java", 9)]
        assert callers("Log.put") == [("Use.java", line) for line in range(5, 10)]
        assert callers("Log.java:6") == [("Use.java", 2)]
        assert callers("Log.java:7") == [("Log.java", 6), ("Use.java", 10)]


def test_only_the_same_parameters_override(root):
    with repository(root, OVERLOADS) as repo:
        overridden = [
            line
            for line in (2, 3, 4)
            if "overrides" in {each.kind for each in repo.references(f"Log.java:{line}")}
        ]
        assert overridden == [3]


def test_subtypes_include_anonymous_classes(root):
    text = """
    --- All.java
    interface Sink<T> { void take(T value); }
    interface Pipe extends Sink<String> {}
    class Bin implements Sink<Bin> { public void take(Bin value) {} }
    class Make { Object one() { return new Sink<>() { public void take(Object value) {} }; } }
    """
    with repository(root, text) as repo:
        assert [(each.kind, each.qualified_name) for each in repo.references("Sink")] == [
            ("extends", "Pipe"),
            ("implements", "Bin"),
            ("extends", "Make.one.<anonymous>"),
        ]
        assert [each.line for each in repo.references("Sink.take")] == [3, 4]


def test_what_comes_from_outside_gets_no_guess(root):
    text = """
    --- Ours.java
    class Ours { static void max() {} }
    --- Use.java
    class Use { void run() { Math.max(); } }
    --- Use.kt
    import other.Numbers
    fun run() = Numbers.max()
    fun unknown() = pick { it.max() }
    """
    with repository(root, text) as repo:
        assert [(each.path, each.line, each.confidence) for each in repo.callers("max")] == [
            ("Use.kt", 3, "guess")
        ]
