from tests.index.resolve.marked import check, repository


def test_namespaces_and_usings(root):
    check(
        root,
        """
    --- Main.cs
    using Shop.Tax;                         // imports Rate.cs
    using static Shop.Tax.Rate;             // imports Rate.cs
    using Vat = Shop.Tax.Rate;              // imports Rate.cs
    using System.Linq;                      // imports nothing
    namespace Shop.App;                     // imports Config.cs
    class Main {
        void Run() {
            Config.Load();                  // calls Config.cs:Shop.App.Config.Load
            Outer.Go();                     // calls Outer.cs:Shop.Outer.Go
            Rate.Round();                   // calls Rate.cs:Rate.Round
            Round();                        // calls Rate.cs:Rate.Round
            Vat.Round();                    // calls Rate.cs:Rate.Round
            Tax.Rate.Round();               // calls Rate.cs:Rate.Round
            Post.Send();                    // calls Post.cs:Post.Send
            Hidden.Go();                    // calls nothing
        }
    }
    --- Usings.cs
    global using Mail;
    --- Config.cs
    namespace Shop { namespace App { class Config { public static void Load() {} } } }
    --- Outer.cs
    namespace Shop { class Outer { public static void Go() {} } }
    namespace Other { class Hidden { public static void Go() {} } }
    --- Rate.cs
    namespace Shop.Tax;
    class Rate { public static void Round() {} }
    --- Post.cs
    namespace Mail;
    class Post { public static void Send() {} }
    """,
    )


def test_partial_classes_bases_and_extension_methods(root):
    check(
        root,
        """
    --- Cart.cs
    partial class Cart : Base {
        public Base Base { get; set; }
        async Task<Base> Find<T>(int limit = 1) => null;
        public override async void Save() {
            base.Save();                    // calls Base.cs:Base.Save
            Empty();                        // calls Cart.More.cs:Cart.Empty
            this.Base.Save();               // calls Base.cs:Base.Save
            var found = await Find<int>();  // calls Cart.cs:Cart.Find
            found?.Save();                  // calls Base.cs:Base.Save
            found?.Next.Save();             // calls Base.cs:Base.Save
            this.Tidy(1);                   // calls Base.cs:Tidying.Tidy
            Tidying.Tidy(found, 1);         // calls Base.cs:Tidying.Tidy
            if (found is Cart cart)
                cart.Save();                // calls Cart.cs:Cart.Save
        }
    }
    --- Cart.More.cs
    partial class Cart { void Empty() {} }
    --- Base.cs
    class Base { public Base Next; public virtual void Save() {} }
    static class Tidying {
        public static void Tidy(this Base it, int times) {
            it.Save();                      // calls Base.cs:Base.Save
        }
    }
    """,
    )


def test_overloads_and_subtypes(root):
    text = """
    --- Log.cs
    interface ILog { }
    class Log : ILog {
        public void Put(string text, int level = 0) {}
        public void Put(params int[] numbers) {}
    }
    class Use : Log {
        void One() => Put("a");
        void Two() => Put(1, 2, 3);
    }
    """
    with repository(root, text) as repo:
        assert [[each.line for each in repo.callers(f"Log.cs:{line}")] for line in (3, 4)] == [[7], [8]]
        assert [each.kind for each in repo.references("ILog")] == ["implements"]
        assert [each.kind for each in repo.references("Log.cs:Log")] == ["extends"]
