"""Print the routes of a Django, Flask or FastAPI application as the framework has them, for compare.py.

    python list_python.py django SETTINGS_MODULE
    python list_python.py flask MODULE:APP          # or MODULE:FACTORY()
    python list_python.py fastapi MODULE:APP

Run it in the application's folder and environment. It runs the application, so read its settings first.
Left out are HEAD and OPTIONS, which frameworks add, and the copies of a route that only choose a format.
"""

import importlib
import inspect
import os
import re
import sys

PARAMETER = r"\(\?P<\w+>(?:[^()]|\([^()]*\))*\)|<[^>]*>|\{[^}]*\}"


def load(name):
    module, _, attribute = name.partition(":")
    found = getattr(importlib.import_module(module), attribute.removesuffix("()"))
    return found() if attribute.endswith("()") else found


def is_own(handler):
    view = getattr(handler, "view_class", None) or getattr(handler, "cls", None) or inspect.unwrap(handler)
    file = getattr(sys.modules.get(view.__module__), "__file__", None) or ""
    return os.path.abspath(file).startswith(os.getcwd() + os.sep) and "site-packages" not in file


def django_routes(settings):
    import django
    from django.urls import get_resolver

    def walk(patterns, prefix):
        for each in patterns:
            path = prefix + re.sub(PARAMETER, "{}", str(each.pattern)).strip("^$").replace("\\", "")
            if hasattr(each, "url_patterns"):
                yield from walk(each.url_patterns, path)
            elif "format" not in each.pattern.regex.groupindex:
                for method in getattr(each.callback, "actions", ["*"]):
                    yield method.upper(), path, is_own(each.callback)

    os.environ["DJANGO_SETTINGS_MODULE"] = settings
    django.setup()
    return walk(get_resolver().url_patterns, "/")


def flask_routes(name):
    app = load(name)
    for rule in app.url_map.iter_rules():
        for method in rule.methods:
            yield method, re.sub(PARAMETER, "{}", rule.rule), is_own(app.view_functions[rule.endpoint])


def fastapi_routes(name):
    from fastapi import routing

    app = load(name)
    # Newer releases keep included routers nested.
    for route in getattr(routing, "iter_route_contexts", iter)(app.routes):
        for method in getattr(route, "methods", None) or ():
            yield method, re.sub(PARAMETER, "{}", route.path), is_own(route.endpoint)


if __name__ == "__main__":
    sys.path.insert(0, os.getcwd())
    output, sys.stdout = sys.stdout, sys.stderr
    lister = {"django": django_routes, "flask": flask_routes, "fastapi": fastapi_routes}[sys.argv[1]]
    for method, path, own in sorted(set(lister(sys.argv[2]))):
        if method not in ("HEAD", "OPTIONS"):
            print(method, path, *([] if own else ["library"]), file=output)
