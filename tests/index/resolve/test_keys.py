"""Members that are named with no dot: by a key, a named argument, a string or a symbol."""

from tests.index.resolve.marked import check, repository


def test_python_arguments_and_strings(root):
    check(
        root,
        """
    --- m.py
    class Row:
        id: int
        def size(self): ...
    class Book(Row):
        title: str
        @classmethod
        def blank(cls):
            return cls(title="")            # fields m.py:Book.title
    def Make(title) -> Book: ...
    title = "x"
    Book(id=1, title=title)                 # fields m.py:Row.id m.py:Book.title
    Book(size=1)                            # uses nothing
    Make(title="")                          # uses nothing
    Book.objects.filter(title="")           # fields m.py:Book.title
    getattr(Book(), "id")                   # fields m.py:Row.id
    mock.patch.object(Book, "size")         # uses m.py:Book m.py:Row.size
    print(Book(), "id")                     # fields nothing
    """,
    )


def test_typescript_literals_take_the_type_that_is_asked_for(root):
    check(
        root,
        """
    --- t.ts
    export interface Pen { ink: string }
    export interface Kit { pen: Pen; spare: Pen[]; ink: number }
    export function pack({ ink }: Pen, kit?: Kit) {}        // fields t.ts:Pen.ink
    export const Desk = ({ pen: p }: Kit) => p.ink;         // fields t.ts:Kit.pen t.ts:Pen.ink
    --- u.tsx
    import { pack, Desk, type Kit, type Pen } from "./t";
    const ink = "blue";
    pack({ ink });                                          // uses t.ts:Pen.ink u.tsx:ink
    pack(other, { ink: 1 });                                // fields t.ts:Kit.ink
    const kit: Partial<Kit> = {
      pen: {                                                // fields t.ts:Kit.pen
        ink: "red",                                         // fields t.ts:Pen.ink
      },
      spare: [
        other,
        { ink: "" },                                        // fields t.ts:Pen.ink
      ],
    };
    const { spare = [] } = kit;                             // fields t.ts:Kit.spare
    async function make(): Promise<Pen> {
      log({ ink: 1 });                                      // fields nothing
      return { ink: "" };                                   // fields t.ts:Pen.ink
    }
    const loose = { ink: 1 };                               // fields nothing
    const checked = { ink: 1 } satisfies Kit;               // fields t.ts:Kit.ink
    const desk = <Desk ink={1} />;                          // fields t.ts:Kit.ink
    """,
    )


def test_a_key_of_unknown_type_is_not_guessed(root):
    with repository(root, "--- a.ts\ninterface Pen { ink: string }\nsend({ ink: 1 });\n") as repo:
        assert [each for each in repo.references("Pen.ink") if each.kind != "mention"] == []


def test_literals_of_compiled_languages(root):
    check(
        root,
        """
    --- go.mod
    module x
    --- a.go
    package x
    type Pen struct{ Ink int }
    var a = []Pen{{Ink: 1}}                         // fields a.go:Pen.Ink
    var b = map[string]*Pen{"a": {Ink: 1}}          // fields a.go:Pen.Ink
    var c = []struct{ Other int }{{Other: 1}}       // fields nothing
    --- lib.rs
    struct Pen { ink: u8, cap: u8 }
    impl Pen {
        fn ink(ink: u8) -> Self {
            let Pen { cap, .. } = old();            // fields lib.rs:Pen.cap
            Self { ink, cap: 1 }                    // fields lib.rs:Pen.ink lib.rs:Pen.cap
        }
    }
    --- a.c
    struct pen { int ink; };
    struct pen one = { .ink = 1 };                  // fields a.c:pen.ink
    struct pen all[] = { { .ink = 1 } };            // fields a.c:pen.ink
    --- A.cs
    record Pen(int Ink) { public int Cap { get; init; } }
    class Use { void Run(object o) {
        var a = new Pen(Ink: 1) { Cap = 2 };        // fields A.cs:Pen.Ink A.cs:Pen.Cap
        Pen b = new(1) { Cap = 2 };                 // fields A.cs:Pen.Cap
        var c = a with { Ink = 3 };                 // fields A.cs:Pen.Ink
        var d = o is Pen { Cap: 1 };                // fields A.cs:Pen.Cap
    } }
    --- a.kt
    data class Nib(val width: Int)
    fun run() {
        val nib = Nib(width = 1)                    // fields a.kt:Nib.width
        nib.copy(width = 2)                         // fields a.kt:Nib.width
    }
    --- Tag.java
    @interface Tag { int rank(); }
    @Tag(rank = 1)                                  // uses Tag.java:Tag Tag.java:Tag.rank
    class Tagged {}
    """,
    )


def test_ruby_symbols(root):
    check(
        root,
        """
    --- a.rb
    class Base
      def sign_in; end
      def guest?; end
    end
    class Pages < Base
      before_action :sign_in, unless: :guest?       # calls a.rb:Base.sign_in a.rb:Base.guest?
      helper_method :title                          # uses a.rb:Pages.title
      layout :title                                 # calls nothing
      def title; end
      def show(page)
        send(:title)                                # calls a.rb:Pages.title
        render(title:)                              # calls a.rb:Pages.title
        page.map(&:title)                           # calls nothing
        other = Base.new
        other.try(:sign_in)                         # calls a.rb:Base.sign_in
      end
    end
    """,
    )


def test_a_ruby_block_symbol_is_a_guess(root):
    with repository(root, "--- a.rb\nclass Page\n  def title; end\nend\npages.map(&:title)\n") as repo:
        assert [(each.line, each.confidence) for each in repo.callers("title")] == [(4, "guess")]


def test_php_callables_and_letter_case(root):
    check(
        root,
        """
    --- a.php
    <?php
    function init() {}
    function trimAll() {}
    class Job {
        function __construct(public int $tries = 1) {}
        function run() {
            array_map('trimAll', $rows);            // calls a.php:trimAll
            add_action('init', 'trimAll');          // calls a.php:trimAll
            strlen('trimAll');                      // calls nothing
            on([$this, 'stop']);                    // calls a.php:Job.stop
            on([Job::class, 'stop']);               // calls a.php:Job.stop
            on('Job::stop');                        // calls a.php:Job.stop
            TRIMALL();                              // calls a.php:trimAll
            $this->Stop();                          // calls a.php:Job.stop
            new Job(tries: 2);                      // fields a.php:Job.tries
            echo $this->Tries;                      // fields nothing
        }
        function stop() {}
    }
    """,
    )


def test_rust_format_strings(root):
    check(
        root,
        """
    --- lib.rs
    const HOST: &str = "h";
    const PORT: u8 = 1;
    fn run() {
        println!("at {HOST}:{PORT:>4} PORT");       // uses lib.rs:HOST lib.rs:PORT
        custom!("{{HOST}} {PORT}");                 // uses lib.rs:PORT
        let plain = "{HOST}";                       // uses nothing
    }
    """,
    )
