# Print the routes that Rails' router draws from a file, for compare.py.
#
#     ruby list_rails.rb ROOT/config/routes.rb
#
# It runs that file, but not the application. Any other constant is a stand-in, and the file is drawn once with
# every question answered yes and once with no. Routes that gems add, as `devise_for` does, are not drawn.
require "action_controller"

class StandIn < Module
  def const_missing(_) = StandIn.new
  def method_missing(name, *, **) = name.end_with?("?") ? $answer : self
  def call(*) = nil
  def matches?(*) = true
end

def require(name)
  super
rescue LoadError
  false
end

def Object.const_missing(_) = StandIn.new

class ActionDispatch::Routing::Mapper
  def mount(*) = nil
  def method_missing(*) = (yield if block_given?)
end

Rails = StandIn.new
def Rails.routes = $routes

lines = [true, false].flat_map do |answer|
  $answer, $routes = answer, ActionDispatch::Routing::RouteSet.new
  load ARGV[0]
  $routes.routes.flat_map do |route|
    path = route.path.spec.to_s.delete_suffix("(.:format)").gsub(/[:*]\w+/, "{}").delete("()")
    (route.verb.empty? ? ["ANY"] : route.verb.split("|") - %w[HEAD OPTIONS]).map { |verb| "#{verb} #{path}" }
  end
end
puts lines.uniq.sort
