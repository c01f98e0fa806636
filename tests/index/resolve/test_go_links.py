import pytest

from tests.index.resolve.marked import check, files_of
from tests.trees import commit_all, write

CASES = {
    "a workspace with no root module": """
        --- go.work
        use (
            ./api // the server
            ./store
        )
        --- api/go.mod
        module example.org/api
        --- api/main.go
        package main
        import "example.org/store"    // imports store/open.go
        func main() { store.Open() }  // calls store/open.go:Open
        --- store/go.mod
        module example.org/store
        --- store/open.go
        package store
        func Open() {}
        --- store/open_test.go
        package store
        --- api/cache/cache.go
        package cache
        func Open() {}
        """,
    "replace and nested modules": """
        --- go.mod
        module example.org/app/v2
        replace other.org/lib v1.0.0 => ./forks/mine
        --- main.go
        package main
        import (
            "other.org/lib"               // imports forks/mine/lib.go
            "example.org/tools/lint"      // imports tools/lint/lint.go
            "example.org/app/v2/go-yaml"  // imports go-yaml/yaml.go
            "errors"                      // imports nothing
            "unrelated.org/errors"        // imports nothing
        )
        func main() { yamlish.Load() }    // calls go-yaml/yaml.go:Load
        --- errors/errors.go
        package errors
        --- go-yaml/yaml.go
        package yamlish
        func Load() {}
        --- go-yaml/generate.go
        //go:build ignore

        package main
        func Load() {}
        --- forks/mine/go.mod
        module mine
        --- forks/mine/lib.go
        package lib
        --- tools/go.mod
        module example.org/tools
        --- tools/lint/lint.go
        package lint
        """,
    "variants for other builds are not certain": """
        --- go.mod
        module m
        --- main.go
        package m
        func main() { open(); encode() }  // calls open_linux.go:open plain.go:encode
        --- main_windows.go
        package m
        func start() { open() }           // calls open_windows.go:open
        --- open_linux.go
        package m
        func open() {}
        --- open_windows.go
        package m
        func open() {}
        --- plain.go
        //go:build !fast && !(turbo && (linux || darwin))

        package m
        func encode() {}
        --- fast.go
        // +build fast turbo,linux

        package m
        func encode() {}
        """,
    "methods, embedding and locals": """
        --- go.mod
        module example.org/app
        --- user/user.go
        package user
        type User struct{}
        type List []*User
        func New() (*User, error) { return nil, nil }
        --- user/methods.go
        package user
        func (u *User) Save() {}
        func (l List) First() *User { return l[0] }
        --- admin.go
        package app
        import "example.org/app/user"
        type Admin struct {
            *user.User
            peers map[string]*user.User
            rows  [size + 1]user.List
        }
        func run(a Admin, value any) {
            a.Save()                         // calls user/methods.go:User.Save
            a.User.Save()                    // calls user/methods.go:User.Save
            a.rows[0].First()                // calls user/methods.go:List.First
            for _, peer := range a.peers {
                peer.Save()                  // calls user/methods.go:User.Save
            }
            if peer, ok := a.peers["x"]; ok {
                peer.Save()                  // calls user/methods.go:User.Save
            }
            value.(*user.User).Save()        // calls user/methods.go:User.Save
            (&Admin{}).
                Save()                       // calls user/methods.go:User.Save
            switch typed := value.(type) {
            case *user.User:
                typed.Save()                 // calls user/methods.go:User.Save
            case error:
                typed.Save()                 // calls nothing
            }
            helper()                         // calls helper.go:helper
            user, err := user.New()          // calls user/user.go:New
            user.Save()                      // calls user/methods.go:User.Save
            err.Save()                       // calls nothing
            helper := func() {}
            helper()                         // calls nothing
        }
        --- helper.go
        package app
        func helper() {}
        --- admin_test.go
        package app
        func (a Admin) reset() {}
        func test(a Admin) { a.reset() }     // calls admin_test.go:Admin.reset
        --- outside_test.go
        package app_test
        func test() { helper() }             // calls nothing
        """,
}


@pytest.mark.parametrize("case", CASES)
def test_links(tmp_path, case):
    check(tmp_path, CASES[case])


def test_a_tracked_vendor_folder(tmp_path):
    files = """
        --- go.mod
        module example.org/app
        --- main.go
        package main
        import "third.org/dep"  // imports vendor/third.org/dep/dep.go
        --- vendor/third.org/dep/dep.go
        package dep
        """
    check(commit_all(write(tmp_path, files_of(files))), files)
