from tests.index.resolve.marked import check


def test_imports(root):
    check(
        root,
        r"""
        --- composer.json
        {"autoload": {"psr-4": {"Shop\\": ["gone/", "src/"], "Shop\\Tax\\": "tax"}}}
        --- web/index.php
        <?php
        use Shop\Cart;                              // imports src/Cart.php
        use Shop\{Cart as Basket, Tax\Rate};        // imports src/Cart.php tax/Rate.php
        use Old\Mailer;                             // imports classes/Mailer.php
        use Vendor\Cart as Theirs;                  // imports nothing
        use function Shop\round;                    // imports functions.php
        require_once __DIR__ . '/../functions.php'; // imports functions.php
        require dirname(__DIR__) . "/tax/Rate.php"; // imports tax/Rate.php
        include('menu.php');                        // imports web/menu.php
        include $folder . 'menu.php';               // imports nothing
        --- web/menu.php
        --- a/Cart.php
        <?php namespace Shop; class Cart {}
        --- src/Cart.php
        <?php namespace Shop; class Cart {}
        --- tax/Rate.php
        <?php namespace Shop\Tax; class Rate {}
        --- classes/Mailer.php
        <?php namespace Old; class Mailer {}
        --- functions.php
        <?php namespace Shop; function round() {}
        """,
    )


def test_calls_follow_namespaces_types_and_traits(root):
    check(
        root,
        r"""
        --- src/Base.php
        <?php
        namespace Shop;
        trait Logs { function log() {} }
        class Exception {}
        class Base { function save() {} static function make(): static {} }
        --- src/Tax/Rate.php
        <?php
        namespace Shop\Tax;
        class Rate { function of() {} }
        --- src/Cart.php
        <?php
        namespace Shop;
        use Shop\Tax\Rate as Tax;
        class Cart extends Base {
            use Logs;
            private ?Tax $total;
            function __construct(private Tax $rate) {}
            function total(Tax $given, $unknown) {
                $this->log();           // calls src/Base.php:Logs.log
                parent::save();         // calls src/Base.php:Base.save
                self::make()->total();  // calls src/Base.php:Base.make src/Cart.php:Cart.total
                $this->rate->of();      // calls src/Tax/Rate.php:Rate.of
                $this->total?->of();    // calls src/Tax/Rate.php:Rate.of
                $given->of();           // calls src/Tax/Rate.php:Rate.of
                $made = new \Shop\Base();
                $made->save();          // calls src/Base.php:Base.save
                $unknown->of();         // calls nothing
                throw new \Exception(); // calls nothing
            }
        }
        """,
    )
