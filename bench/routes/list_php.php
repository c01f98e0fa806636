<?php
/* Print the routes that Laravel's or Symfony's router loads from some files, for compare.py.

       php list_php.php laravel ROOT ROOT/routes/web.php...
       php list_php.php symfony ROOT ROOT/config/routes.yaml

   It runs those files and loads the controllers, but does not start the application. The frameworks are Debian's.
   Any class that is in neither is a stand-in that answers yes to everything. */

use Symfony\Component\Config\{FileLocator, Loader\LoaderResolver};
use Symfony\Component\Routing\{Loader, Route};

[, $framework, $root] = $argv;
$files = array_slice($argv, 3);
require 'Illuminate/autoload.php';
require 'Symfony/Component/Config/autoload.php';
require 'Symfony/Component/Yaml/autoload.php';

class StandIn
{
    public static function __callStatic($name, $arguments) { return true; }
}

spl_autoload_register(function ($class) use ($root) {
    $own = glob("$root/{src,app}" . strtr(strstr($class, '\\'), '\\', '/') . '.php', GLOB_BRACE);
    if ($own && !str_contains($class, 'Facades')) {
        return require_once $own[0];
    }
    $name = basename(strtr($class, '\\', '/'));
    $declared = match (true) {
        str_ends_with($name, 'Interface') => "interface $name",
        str_ends_with($name, 'Trait') => "trait $name",
        default => "class $name extends \\StandIn",
    };
    eval('namespace ' . substr($class, 0, -strlen($name) - 1) . " { $declared {} }");
});

function laravel($files)
{
    $app = Illuminate\Container\Container::getInstance();
    $app['config'] = new class { function get() { return true; } };
    $app['router'] = $router = new Illuminate\Routing\Router(new Illuminate\Events\Dispatcher(), $app);
    Illuminate\Support\Facades\Facade::setFacadeApplication($app);
    foreach ($files as $file) {
        $router->group([], $file);
    }
    foreach ($router->getRoutes() as $route) {
        yield [count($route->methods()) == 7 ? [] : $route->methods(), '/' . ltrim($route->uri(), '/')];
    }
}

function symfony($root, $file)
{
    // Newer releases have these under other names.
    class_alias(Symfony\Component\Routing\Annotation\Route::class, 'Symfony\Component\Routing\Attribute\Route');
    $attributes = new class extends Loader\AnnotationClassLoader {
        protected function configureRoute(Route $route, ReflectionClass $class, ReflectionMethod $method, $attribute) {}
    };
    $locator = new FileLocator($root);
    $folders = new class ($locator, $attributes) extends Loader\AnnotationDirectoryLoader {
        public function supports($resource, $type = null) { return in_array($type, ['attribute', 'annotation']); }
    };
    new LoaderResolver([$yaml = new Loader\YamlFileLoader($locator), $folders]);
    foreach ($yaml->load($file) as $route) {
        yield [$route->getMethods(), $route->getPath()];
    }
}

foreach ($framework == 'laravel' ? laravel($files) : symfony($root, $files[0]) as [$methods, $path]) {
    foreach (array_diff($methods ?: ['ANY'], ['HEAD', 'OPTIONS']) as $method) {
        echo $method, ' ', preg_replace('/\{[^}]*\}/', '{}', $path), "\n";
    }
}
