from tests.index.resolve.marked import check, repository


def test_modules_follow_the_package_manifest(root):
    check(
        root,
        """
        --- Package.swift
        let package = Package(name: "Shop", targets: [
            .target(name: "tax-kit", path: "Lib/Tax"),
            .target(name: "Store", dependencies: [.target(name: "tax-kit")]),
        ])
        --- Lib/Tax/Rate.swift
        public func rate() -> Int { 1 }
        public struct Price { public static func zero() {} }
        --- Sources/Store/Exports.swift
        @_exported import tax_kit   // imports Lib/Tax/Rate.swift
        import Foundation           // imports nothing
        --- Sources/Store/Till.swift
        struct Price { static func zero() {} }
        private func hidden() {}
        --- Sources/Store/Sale.swift
        func sell() {
            Price.zero()            // calls Sources/Store/Till.swift:Price.zero
            tax_kit.Price.zero()    // calls Lib/Tax/Rate.swift:Price.zero
            hidden()                // calls nothing
        }
        --- Sources/Tool/main.swift
        sell()                      // calls nothing
        --- Tests/StoreTests/SaleTests.swift
        @testable import Store
        func testSale() {
            sell()                  // calls Sources/Store/Sale.swift:sell
            rate()                  // calls Lib/Tax/Rate.swift:rate
        }
        """,
    )


def test_calls_follow_types_labels_and_extensions(root):
    check(
        root,
        """
        --- App/Cart.swift
        class Base { func add(note: String) {} }
        final class Cart: Base {
            static let current = Cart()
            var lines: [Line] = []
            func add(_ line: Line, times: Int = 1) {}
            func last() async throws -> Line? { nil }
            func each(_ body: () -> Void) {}
            func tag(_ names: String...) {}
        }
        struct Line { func cost() -> Int { 0 } }
        --- App/Extras.swift
        protocol Logging {}
        extension Logging { func log() {} }
        extension Cart: Logging { func clear() {} }
        extension String { func shout() {} }
        extension Color { static func brand() {} }
        --- App/Screen.swift
        struct Screen: View {
            @Environment(Cart.self) private var cart
            var spare: Cart?
            func show(name: String, other: inout Cart) async throws {
                Cart.current.clear()                // calls App/Extras.swift:Cart.clear
                cart.add(note: "a")                 // calls App/Cart.swift:Base.add
                other.add(cart.lines[0])            // calls App/Cart.swift:Cart.add
                spare?.log()                        // calls App/Extras.swift:Logging.log
                cart.each { }                       // calls App/Cart.swift:Cart.each
                cart.tag("a", "b")                  // calls App/Cart.swift:Cart.tag
                name.shout()                        // calls App/Extras.swift:String.shout
                Color.brand()                       // calls App/Extras.swift:Color.brand
                guard let line = try await cart.last() else { return }
                let sum = 1 + line.cost()           // calls App/Cart.swift:Line.cost
                if let spare { spare.clear() }      // calls App/Extras.swift:Cart.clear
                for item in cart.lines { item.cost() }      // calls App/Cart.swift:Line.cost
                if case .some(let cart) = load() { cart.clear() }   // calls nothing
            }
        }
        """,
    )


def test_a_name_after_a_bare_dot_belongs_to_the_expected_type(root):
    text = """
        --- a.swift
        enum State { case open, paid }
        struct Order {
            var open = false
            func show(state: State) {
                switch state {
                case .open: break
                }
                if case .open = load() {}
                next = .open
                show(state: .open)
            }
            var next: State = .open
        }
        """
    with repository(root, text) as repo:
        resolved = {
            name: [each.line for each in repo.references(name) if each.confidence == "resolved"]
            for name in ("State.open", "Order.open")
        }
    assert resolved == {"State.open": [6, 9, 10, 12], "Order.open": []}
