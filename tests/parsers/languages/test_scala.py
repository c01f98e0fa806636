from tests.index.resolve.marked import check, repository


def test_imports_and_packages(root):
    check(
        root,
        """
        --- tax/Rate.scala
        package shop.tax
        object Rate { def of(n: Int) = n }
        object Levy { def due() = 0 }
        --- tax/package.scala
        package shop
        package object tax { def round() = 0 }
        --- Log.java
        package shop;
        public class Log { public static void put() {} }
        --- Flat.scala
        package shop.flat
        object Flat { Log.put() }           // calls nothing
        --- Till.scala
        package shop                        // imports Log.java
        package till
        import shop.tax.{Rate => R, _}      // imports tax/Rate.scala tax/package.scala
        import tax.Levy.*                   // imports tax/Rate.scala
        import scala.util.Try               // imports nothing
        object Till {
          R.of(1)                           // calls tax/Rate.scala:Rate.of
          round()                           // calls tax/package.scala:tax.round
          due()                             // calls tax/Rate.scala:Levy.due
          Log.put()                         // calls Log.java:Log.put
        }
        """,
    )


def test_calls_follow_types_companions_and_extensions(root):
    check(
        root,
        """
        --- Cart.scala
        package shop
        trait Logs { def log(text: String): Unit = () }
        case class Line(price: Int) { def cost() = price }
        class Cart(val lines: List[Line]) extends Actor with Logs {
          def add(line: Line)(implicit clock: Clock): Cart = this
          def tag(names: String*) = 0
        }
        object Cart { def empty() = new Cart(Nil) }
        object Syntax { implicit class Rich(cart: Cart) { def reset() = 0 } }
        extension (line: Line) def twice() = line.cost()    // calls Cart.scala:Line.cost
        --- Pay.scala
        package shop
        def pay(line: Line) = {
          import Syntax._
          val cart = Cart.empty()           // calls Cart.scala:Cart.empty
          cart.add(line).log("a")           // calls Cart.scala:Cart.add Cart.scala:Logs.log
          cart add line                     // calls Cart.scala:Cart.add
          cart.tag("a", "b")                // calls Cart.scala:Cart.tag
          cart.reset()                      // calls Cart.scala:Syntax.Rich.reset
          line.twice()                      // calls Cart.scala:Line.twice
          cart.lines.map(l => l.cost())     // calls Cart.scala:Line.cost
          for (l <- cart.lines) l.cost()    // calls Cart.scala:Line.cost
          load() match { case line => line.cost() }     // calls nothing
        }
        """,
    )


def test_calling_a_companion_runs_apply_but_new_does_not(root):
    text = """
        --- a.scala
        class Tag(n: Int)
        object Tag { def apply(n: Int) = new Tag(n) }
        val tag = Tag(1)
        """
    with repository(root, text) as repo:
        assert [each.line for each in repo.callers("Tag.apply")] == [3]
