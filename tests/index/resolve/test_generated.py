"""Members that no source spells out, and calls that a framework makes."""

import random

from tests.index.resolve.marked import check, repository


def test_lombok(root):
    check(
        root,
        """
    --- A.java
    class Lid { void turn() {} }
    @Getter
    @Builder
    class Jar extends Outside {
        Lid lid;
        @Setter boolean isFull;
        int size;
        int getSize() { return getLid().hashCode(); }   // calls A.java:Jar.lid
    }
    class Tin { int size; }
    class Use { void run(Jar jar, Tin tin) {
        jar.getLid().turn();                // calls A.java:Jar.lid A.java:Lid.turn
        jar.setFull(jar.isFull());          // calls A.java:Jar.isFull
        jar.setLid(null);                   // calls nothing
        jar.getSize();                      // calls A.java:Jar.getSize
        tin.getSize();                      // calls nothing
        Jar.builder().size(1).build().getLid();     // calls A.java:Jar.size A.java:Jar.lid
        map(Jar::getLid);                   // fields A.java:Jar.lid
    } }
    """,
    )


def test_an_accessor_on_an_unknown_receiver_is_a_guess(root):
    text = "--- A.java\n@Data class Jar { int size; }\nclass Use { void run() { all(x -> x.getSize()); } }\n"
    with repository(root, text) as repo:
        assert [(each.line, each.confidence) for each in repo.callers("Jar.size")] == [(2, "guess")]


def test_every_accessor_is_found_from_both_ends(root):
    chance = random.Random(0)
    names = {f"{chance.choice(['a', 'URL', 'x_', 'getter', 'issue'])}{number}" for number in range(12)}
    fields = "".join(f"int {name};\n" for name in names)
    calls = "".join(
        f"j.{chance.choice(['get', 'set'])}{name[0].upper()}{name[1:]}(); // calls A.java:J.{name}\n"
        for name in sorted(names)
    )
    check(root, f"--- A.java\n@Data class J {{\n{fields}}}\nclass U {{ void run(J j) {{\n{calls}}} }}\n")


def test_rails_and_laravel(root):
    check(
        root,
        """
    --- a.rb
    class Post < ApplicationRecord
      belongs_to :author
      has_many :tags, dependent: :destroy
      scope :recent, -> { order(:at) }
      delegate :name, :mail, to: :author    # calls a.rb:Post.author
      def run
        Post.recent                         # calls a.rb:Post.recent
        build_author(mail)                  # calls a.rb:Post.author a.rb:Post.mail
        build_tags                          # calls nothing
        Sweep.set(wait: 1).perform_later    # calls a.rb:Sweep.perform
      end
    end
    class Sweep < ApplicationJob
      def perform; end
    end
    --- a.php
    <?php
    class Post extends Model { function scopeRecent($query) {} }
    class Sweep { function handle() {} }
    Post::recent();                         // calls a.php:Post.scopeRecent
    Sweep::dispatch();                      // calls a.php:Sweep.handle
    """,
    )


def test_indirect_calls(root):
    check(
        root,
        """
    --- a.py
    @shared_task
    def sweep(): ...
    class Check:
        def __call__(self): ...
    def run(given: Check, kind: type[Check]):
        sweep.delay()                       # calls a.py:sweep
        print(sweep.name)                   # calls nothing
        given()                             # calls a.py:Check.__call__
        kind()                              # calls nothing
        made = Check()
        made()                              # calls a.py:Check.__call__
        alias = Check
        alias()                             # calls nothing
    --- a.kt
    class Load(val limit: Int) {
        operator fun invoke(id: Int) {}
    }
    class Screen(private val load: Load) {
        fun show() {
            load(1)                         // calls a.kt:Screen.load a.kt:Load.invoke
        }
    }
    --- Use.java
    class Use { void run(Load load) {
        load.getLimit();                    // calls a.kt:Load.limit
    } }
    """,
    )


def test_pytest_fixtures(root):
    check(
        root,
        """
    --- app.py
    class Db:
        def wipe(self): ...
    --- plugin.py
    @pytest.fixture
    def clock(): ...
    --- conftest.py
    from app import Db
    pytest_plugins = ["plugin"]
    @pytest.fixture(scope="session")
    def db():
        yield Db()
    @pytest.fixture(name="user")
    def make_user(): ...
    def plain(): ...
    --- inner/conftest.py
    @pytest.fixture
    def db(db):                             # uses conftest.py:db
        return db
    --- inner/test_a.py
    def test_a(db, user, plain):            # uses inner/conftest.py:db conftest.py:make_user
        db.wipe()                           # calls app.py:Db.wipe
    def helper(db): ...                     # uses nothing
    @pytest.mark.parametrize("db, n", [(1, 2)])
    def test_b(db, n, clock): ...           # uses plugin.py:clock
    --- test_b.py
    @pytest.mark.usefixtures("db")          # uses conftest.py:db
    class TestB:
        @pytest.fixture
        def clock(self): ...
        def test_c(self, clock): ...        # uses test_b.py:TestB.clock
    """,
    )
