from tests.index.resolve.marked import check


def test_requires(root):
    check(
        root,
        """
        --- shop/spec/cart_spec.rb
        require "spec_helper"                                   # imports shop/spec/spec_helper.rb
        require "shop/cart"                                     # imports shop/lib/shop/cart.rb
        require "tax"                                           # imports tax/source/tax.rb
        require "json"                                          # imports nothing
        require "shop/#{name}"                                  # imports nothing
        --- shop/spec/spec_helper.rb
        require_relative "support/json"                         # imports shop/spec/support/json.rb
        require_relative "../lib/shop/cart.rb"                  # imports shop/lib/shop/cart.rb
        require File.expand_path("../support/json", __FILE__)   # imports shop/spec/support/json.rb
        require File.join(__dir__, "support", "json")           # imports shop/spec/support/json.rb
        autoload :Cart, "shop/cart"                             # imports shop/lib/shop/cart.rb
        --- shop/spec/support/json.rb
        --- shop/lib/shop/cart.rb
        --- tax/tax.gemspec
        Gem::Specification.new { |spec| spec.require_paths = ["source"] }
        --- tax/source/tax.rb
        """,
    )


def test_calls_follow_constants_mixins_and_reopened_classes(root):
    check(
        root,
        """
        --- lib/base.rb
        module Shop
          module Logs
            def log(text); end
          end
          class Base
            def save!; end
          end
          def self.setup; end
        end
        --- lib/more.rb
        class Shop::Cart
          def extra
            total               # calls lib/cart.rb:Shop.Cart.total
          end
        end
        --- lib/cart.rb
        module Shop
          class Cart < Base
            include Logs
            def initialize
              @base = Base.new
            end
            def total(save = 1)
              log "adding"      # calls lib/base.rb:Shop.Logs.log
              @base.save!       # calls lib/base.rb:Shop.Base.save!
              self.extra        # calls lib/more.rb:Shop.Cart.extra
              extra = 1
              extra             # calls nothing
            end
          end
        end
        --- main.rb
        Shop.setup              # calls lib/base.rb:Shop.setup
        cart = Shop::Cart.new
        cart.total              # calls lib/cart.rb:Shop.Cart.total
        unknown.total           # calls nothing
        """,
    )
