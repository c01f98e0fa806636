from tests.index.resolve.marked import check, repository


def test_imports_exports_and_parts(root):
    check(
        root,
        """
        --- pkgs/tax/pubspec.yaml
        name: "tax_kit"
        --- pkgs/tax/lib/tax.dart
        export 'src/rate.dart' show rate;       // imports pkgs/tax/lib/src/rate.dart
        --- pkgs/tax/lib/src/rate.dart
        int rate() => 1;
        int unshown() => 1;
        --- app/lib/log.dart
        void log() {}
        void _secret() {}
        --- app/lib/io.dart
        --- app/lib/main.dart
        import 'dart:async';                    // imports nothing
        import 'package:tax_kit/tax.dart';      // imports pkgs/tax/lib/tax.dart
        import 'log.dart' if (dart.library.io) 'io.dart' as out; // imports app/lib/log.dart app/lib/io.dart
        import '../lib/log.dart';
        part 'piece.dart';                      // imports app/lib/piece.dart
        void main() {
          rate();                               // calls pkgs/tax/lib/src/rate.dart:rate
          unshown();                            // calls nothing
          _secret();                            // calls nothing
          out.log();                            // calls app/lib/log.dart:log
          _piece();                             // calls app/lib/piece.dart:_piece
        }
        --- app/lib/piece.dart
        part of 'main.dart';                    // imports app/lib/main.dart
        void _piece() {
          rate();                               // calls pkgs/tax/lib/src/rate.dart:rate
          out.log();                            // calls app/lib/log.dart:log
          _secret();                            // calls nothing
        }
        """,
    )


def test_calls_follow_types_cascades_and_extensions(root):
    check(
        root,
        """
        --- cart.dart
        mixin Logs { void log() {} }
        class Line { int cost() => 0; }
        class Cart with Logs {
          final List<Line> lines = [];
          Cart();
          const Cart.empty();
          List<Line> get sorted => lines;
          Future<Line?> last() async => null;
          void clear() {}
          T pick<T>(int n) => throw 1;
        }
        extension Totals on Cart {
          void reset() => clear();                  // calls cart.dart:Cart.clear
        }
        extension Loud on String { void shout() {} }
        final Cart shared = make();
        --- pay.dart
        import 'cart.dart';
        import 'cart.dart' as c;
        Future<void> pay(Cart cart, String name, c.Cart other, {dynamic any}) async {
          final made = Cart.empty();                // calls cart.dart:Cart.empty
          made.log();                               // calls cart.dart:Logs.log
          other.clear();                            // calls cart.dart:Cart.clear
          shared.reset();                           // calls cart.dart:Totals.reset
          name.shout();                             // calls cart.dart:Loud.shout
          any.clear();                              // calls nothing
          final line = await cart.last();           // calls cart.dart:Cart.last
          line!.cost();                             // calls cart.dart:Line.cost
          cart.lines[0].cost();                     // calls cart.dart:Line.cost
          cart.lines.map((e) => e.cost());          // calls cart.dart:Line.cost
          cart.pick<int>(1);                        // calls cart.dart:Cart.pick
          for (final e in cart.sorted) { e.cost(); }    // calls cart.dart:Line.cost
          Cart()
            ..clear()                               // calls cart.dart:Cart.clear
            ..log()                                 // calls cart.dart:Logs.log
            ..reset();                              // calls cart.dart:Totals.reset
          final filled = Cart()..lines.add(line);
          filled.log();                             // calls cart.dart:Logs.log
          void inner() {}
          inner();                                  // calls pay.dart:pay.inner
        }
        """,
    )


def test_a_named_argument_of_a_constructor_uses_the_field(root):
    text = """
        --- a.dart
        class Tag {
          final String label;
          const Tag({required this.label});
        }
        final a = Tag(label: 'a');
        final b = const Tag(label: 'b');
        final c = show(label: 'c');
        """
    with repository(root, text) as repo:
        assert [each.line for each in repo.references("Tag.label") if each.kind == "use"] == [3, 5, 6]
