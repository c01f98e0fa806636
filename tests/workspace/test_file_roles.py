import pytest

from lodemap.workspace.file_roles import Role, role_of
from tests.trees import write

PATHS = {
    Role.SOURCE: """plan/_job_spec.py api/pod_spec.go ui/ThemeSpec.swift src/main/java/shop/SpeedTest.java
        lib/src/commonMain/kotlin/TypeSpec.kt emails/test_email.tsx src/pages/vendor/list.tsx
        src/main/java/shop/vendor/Vendor.java django/test/client.py src/latest/a.py""",
    Role.TEST: """a/test_cart.py a/cart_test.go a/cart.spec.ts api/spec/support/login.rb a/cart_spec.rb
        Kit/Tests/KitTests/Images.swift app/src/androidTest/kotlin/Robot.kt src/testFixtures/java/A.java
        web/cypress/support/commands.js shop/tests_e2e/helpers.py Shop.UnitTests/Builder.cs a/CartTest.php""",
    Role.GENERATED: """lib/user.g.dart lib/user.freezed.dart src/routes.gen.ts a/shop_pb.js a/Form.Designer.cs
        public/build/app.1a2b3c4d.js""",
    Role.VENDORED: "vendor/a/a.go static/vendor/chart.js third_party/z/z.c",
}


@pytest.mark.parametrize("role", PATHS)
def test_what_a_path_says(role):
    assert {
        path: role_of(path, is_code=True, says_generated=False) for path in PATHS[role].split()
    } == dict.fromkeys(PATHS[role].split(), role)


@pytest.mark.parametrize(
    ("attributes", "order"),
    [
        ({".gitattributes": "a/x.js linguist-generated"}, "b a vendor"),
        (
            {".gitattributes": 'a/** text linguist-vendored=true\r\n"b/x.js" gitlab-generated\r\n'},
            "b a vendor",
        ),
        ({".gitattributes": "x.js linguist-generated\nb/* -linguist-generated"}, "b a vendor"),
        (
            {".gitattributes": "x.js linguist-generated", "b/.gitattributes": "* !linguist-generated"},
            "b a vendor",
        ),
        ({".gitattributes": "vendor/** linguist-vendored=false\na/* linguist-documentation"}, "b vendor a"),
        ({".gitattributes": "a/ linguist-generated\n# a/* linguist-generated"}, "a b vendor"),
        ({"a/.gitattributes": "*.js linguist-vendored"}, "a b vendor"),
    ],
)
def test_attributes_decide_as_soon_as_they_are_saved(root, repo, attributes, order):
    def folders():
        return " ".join(hit.path.partition("/")[0] for hit in repo.grep("dial"))

    write(root, {"vendor/__init__.py": ""} | {f"{name}/x.js": "dial()" for name in ("a", "b", "vendor")})
    assert folders() == "a b vendor"
    write(root, attributes)
    assert folders() == order
    write(root, {"a/x.js": "dial(1)"})
    assert folders() == order
    for name in attributes:
        (root / name).unlink()
    assert folders() == "a b vendor"
