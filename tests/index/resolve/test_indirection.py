"""Functions and types that reach their users through objects, wrappers, containers and branches."""

import random

from lodemap.index.resolve.file.notation import alternatives
from tests.index.resolve.marked import check, repository


def test_functions_returned_in_objects(root):
    check(
        root,
        """
    --- form.js
    export function useForm() {
      const save = useCallback(() => {}, []);
      function wipe() {}
      function hidden() {}
      return { save, reset: wipe, close() { this.save(); } };   // calls form.js:useForm.save
    }
    export const useCart = defineStore("cart", () => {
      function empty() {}
      return { empty };
    });
    function ping() {}
    export const make = () => ({ ping });
    export default { ping };
    --- page.js
    import api, { useForm, useCart, make } from "./form";
    function page() {
      const { save, reset: clear, hidden } = useForm();
      save();                               // calls form.js:useForm.save
      clear();                              // calls form.js:useForm.wipe
      hidden();                             // calls nothing
      const form = useForm(), cart = useCart(), made = make();
      form.close();                         // calls form.js:useForm.close
      cart.empty();                         // calls form.js:useCart.empty
      made.ping();                          // calls form.js:ping
      api.ping();                           // calls form.js:ping
      const local = { go() {} };
      local.go();                           // calls page.js:page.go
    }
    """,
    )


def test_wrapped_and_lazy_components(root):
    check(
        root,
        """
    --- card.tsx
    function Card() {}
    export default connect(select)(memo(Card));
    --- chip.tsx
    export default forwardRef(function Chip() {});
    export function Named() {}
    --- store.ts
    function reducer() {}
    export default createStore(reducer);
    --- app.tsx
    import Tile from "./card";
    import Pill from "./chip";
    import store from "./store";
    const Late = lazy(() => import("./card"));      // uses card.tsx:Card
    const Later = lazy(() => import("./chip").then((m) => ({ default: m.Named })));
    <Tile />;                                       // calls card.tsx:Card
    <Pill />;                                       // calls chip.tsx:Chip
    <Late />;                                       // calls app.tsx:Late card.tsx:Card
    <Later />;                                      // calls app.tsx:Later chip.tsx:Named
    store();                                        // calls nothing
    """,
    )


def test_only_a_wrapper_makes_a_function(root):
    text = """
    --- a.ts
    const routes = router({ list: open.query(async () => {}), ids: rows.map((row) => { return row }) });
    function View() {
      const send = debounce(() => {}, 9);
      const total = useMemo(() => 1, []);
    }
    """
    with repository(root, text) as repo:
        assert [each.qualified_name for each in repo.outline("a.ts")] == [
            "routes",
            "routes.list",
            "View",
            "View.send",
        ]


def test_this_in_vue_options(root):
    check(
        root,
        """
    --- a.js
    export default defineComponent({
      watch: { load() {
        this.store();                       // calls a.js:store
      } },
      methods: {
        store() {
          later(() => this.store());        // calls a.js:store
          this.load();                      // calls nothing
          this.apart();                     // calls nothing
        },
      },
    });
    register({ apart() {} });
    """,
    )


def test_instances_from_containers(root):
    check(
        root,
        """
    --- a.ts
    class Mailer { send() {} }
    class Page {
      mailer = inject(Mailer);
      run(own: Mailer) {
        this.mailer.send();                 // calls a.ts:Mailer.send
        cache.get(own).send();              // calls nothing
        http.get<Mailer>(url).send();       // calls nothing
      }
    }
    --- A.cs
    class Mailer { public void Send() {} }
    class Page { void Run() {
        services.GetRequiredService<Mailer>().Send();   // calls A.cs:Mailer.Send
    } }
    --- a.php
    <?php
    class Mailer { function send() {} }
    app(Mailer::class)->send();             // calls a.php:Mailer.send
    """,
    )


def test_a_value_of_several_types(root):
    check(
        root,
        """
    --- a.py
    class A:
        def go(self): ...
    class B:
        def go(self): ...
    def pick(flag):
        if flag:
            return A()
        return B()
    def run(flag, given, test: B):
        one = A() if flag or test else None
        one.go()                            # calls a.py:A.go
        two = pick(flag)
        two.go()                            # calls a.py:A.go a.py:B.go
        three = given or B()
        three.go()                          # calls a.py:B.go
        if flag:
            three = A()
            three.go()                      # calls a.py:A.go
        three.go()                          # calls a.py:A.go a.py:B.go
        three = A()
        three.go()                          # calls a.py:A.go
    --- b.js
    class A { go() {} }
    class B { go() {} }
    const one = flag ? new A() : new B();
    one.go();                               // calls b.js:A.go b.js:B.go
    """,
    )


def test_alternatives_are_the_values_and_never_the_conditions():
    chance = random.Random(0)
    for _ in range(300):
        values = [
            chance.choice(["a", "f(x ? y : z)", "'p or q'", "b[c or d]"]) for _ in range(chance.randint(1, 4))
        ]
        is_python = chance.random() < 0.5
        text = values[-1]
        for value in reversed(values[:-1]):
            condition = chance.choice(["c", "c or d" if is_python else "c || d"])
            text = f"{value} if {condition} else {text}" if is_python else f"{condition} ? {value} : {text}"
        assert alternatives(text) == values, text
