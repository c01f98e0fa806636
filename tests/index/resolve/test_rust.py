from tests.index.resolve.marked import check, repository

PACKAGE = """
    --- Cargo.toml
    [package]
    name = "shop-core"
    edition = "2021"
"""


def test_the_module_tree_follows_mod_items(root):
    check(
        root,
        PACKAGE
        + """
    --- src/lib.rs
    mod cart;                       // imports src/cart.rs
    pub mod tax;                    // imports src/tax/mod.rs
    #[cfg(unix)]
    #[path = "os/unix.rs"]
    mod sys;                        // imports src/os/unix.rs
    mod inline {
        pub mod deep;               // imports src/inline/deep.rs
    }
    // mod stray;
    pub fn open() {
        sys::page();                // calls src/os/unix.rs:page
        inline::deep::dig();        // calls src/inline/deep.rs:dig
        stray::dig();               // calls nothing
    }
    --- src/cart.rs
    mod line;                       // imports src/cart/line.rs
    fn total() {}
    --- src/cart/line.rs
    use super::total;               // imports src/cart.rs
    use crate::tax::rate;           // imports src/tax/mod.rs
    use std::fmt;                   // imports nothing
    fn price() {
        total();                    // calls src/cart.rs:total
        rate();                     // calls src/tax/mod.rs:rate
        super::super::open();       // calls src/lib.rs:open
    }
    --- src/tax/mod.rs
    pub fn rate() {}
    --- src/os/unix.rs
    mod raw;                        // imports src/os/raw.rs
    pub fn page() {
        super::open();              // calls src/lib.rs:open
    }
    --- src/os/raw.rs
    fn unused() {}
    --- src/inline/deep.rs
    pub fn dig() {}
    --- src/stray.rs
    pub fn dig() {}
    """,
    )


def test_use_trees_globs_and_reexports(root):
    check(
        root,
        PACKAGE
        + """
    --- src/lib.rs
    mod sleep;
    mod wake;
    pub mod colour;
    pub use self::sleep::sleep;
    pub use wake::*;
    --- src/sleep.rs
    pub fn sleep() {}
    --- src/wake.rs
    pub fn wake() {}
    --- src/colour.rs
    pub enum Colour { Rgb(u8) }
    pub fn mix() {}
    #[cfg(test)]
    mod tests {
        use super::*;
        fn mixes() {
            mix();                  // calls src/colour.rs:mix
        }
    }
    --- tests/all.rs
    use shop_core::{
        colour::{self, /* old: paint, */ mix as blend, Colour::*},
        sleep, wake,
    };
    fn run(colour: u8) {
        sleep();                    // calls src/sleep.rs:sleep
        wake();                     // calls src/wake.rs:wake
        blend();                    // calls src/colour.rs:mix
        colour::mix();              // calls src/colour.rs:mix
        Rgb(1);                     // calls src/colour.rs:Colour.Rgb
        let wake = || 1;
        wake();                     // calls nothing
    }
    """,
    )


def test_crates_of_a_workspace(root):
    check(
        root,
        """
    --- Cargo.toml
    [workspace]
    members = ["app", "libs/*"]
    [workspace.dependencies]
    store = { path = "libs/store" }
    [patch.crates-io]
    clock = { path = "libs/clock" }
    --- app/Cargo.toml
    [package]
    name = "app"
    edition = "2021"
    [dependencies]
    store.workspace = true
    post = { package = "mail-out", path = "../libs/mail" }
    clock = "1"
    log = "0.4"
    --- app/src/main.rs
    use post::send;                 // imports libs/mail/mail.rs
    fn main() {
        store::open();              // calls libs/store/src/lib.rs:open
        send();                     // calls libs/mail/mail.rs:send
        clock::now();               // calls libs/clock/src/lib.rs:now
        log::flush();               // calls nothing
    }
    --- libs/store/Cargo.toml
    [package
    --- libs/store/src/lib.rs
    pub fn open() {}
    --- libs/mail/Cargo.toml
    package.name = "mail-out"
    lib.path = "mail.rs"
    --- libs/mail/mail.rs
    pub fn send() {}
    --- libs/clock/Cargo.toml
    package.name = "clock"
    --- libs/clock/src/lib.rs
    mod ticks;
    mod zone;
    pub fn now() {}
    --- libs/clock/src/ticks.rs
    use zone::offset;               // imports libs/clock/src/zone.rs
    --- libs/clock/src/zone.rs
    pub fn offset() {}
    --- libs/log/Cargo.toml
    package.name = "log"
    --- libs/log/src/lib.rs
    pub fn flush() {}
    """,
    )


def test_methods_through_impls_traits_and_wrappers(root):
    check(
        root,
        PACKAGE
        + """
    --- src/lib.rs
    mod more;
    pub struct Door { len: Lock }
    pub struct Lock;
    pub struct Front(pub Door);
    pub enum Way { In(Door), Out { lock: Lock } }
    pub trait Open { fn open(&self); fn ajar(&self) {} }
    pub trait OpenExt: Open { fn slam(&self) {} }
    impl<T: Open> OpenExt for T {}
    impl Lock { fn turn(&self) {} fn take(&self) {} }
    impl Open for Door { fn open(&self) {} }
    impl std::ops::Deref for Front { type Target = Door; }
    fn find() -> Result<Door, Lock> { todo!() }
    fn visit<T>(front: Front, any: T, way: Way, mut spare: Option<Lock>) where T: Open {
        let door = Door::new();     // calls src/more.rs:Door.new
        door.open();                // calls src/lib.rs:Door.open
        door.ajar();                // calls src/lib.rs:Open.ajar
        door.slam();                // calls src/lib.rs:OpenExt.slam
        door.len.turn();            // calls src/lib.rs:Lock.turn
        door.len().open();          // calls src/more.rs:Door.len src/lib.rs:Door.open
        any.open();                 // calls src/lib.rs:Open.open
        front.open();               // calls src/lib.rs:Door.open
        front.0.open();             // calls src/lib.rs:Door.open
        find()?.open();             // calls src/lib.rs:find src/lib.rs:Door.open
        Arc::new(door).open();      // calls src/lib.rs:Door.open
        spare.take();               // calls nothing
        if let Some(lock) = spare.as_ref() {
            lock.take();            // calls src/lib.rs:Lock.take
        }
        match way {
            Way::In(it) => it.open(),           // calls src/lib.rs:Door.open
            Way::Out { lock } => lock.turn(),   // calls src/lib.rs:Lock.turn
        }
    }
    --- src/more.rs
    impl crate::Door {
        pub fn new() -> Self { todo!() }
        pub fn len(&self) -> Box<Self> {
            Self::new()             // calls src/more.rs:Door.new
        }
    }
    """,
    )


def test_code_inside_macros(root):
    check(
        root,
        PACKAGE
        + """
    --- src/lib.rs
    macro_rules! cfg_rt { ($($item:item)*) => { $($item)* } }
    cfg_rt! {                       // calls src/lib.rs:cfg_rt
        mod task;                   // imports src/task.rs
        const BRACES: (&str, char) = (r#"}"}"#, '}');
        cfg_if::cfg_if! {
            if #[cfg(unix)] { fn unix() {} } else { fn other() {} }
        }
    }
    fn write() {}
    fn run(job: task::Job) {
        assert_eq!(unix(), other());            // calls src/lib.rs:unix src/lib.rs:other
        write!(out, "{}", job.id());            // calls src/task.rs:Job.id
        select! { _ = job.id() => out.write() } // calls src/task.rs:Job.id
    }
    --- src/task.rs
    pub struct Job;
    impl Job { pub fn id(&self) {} }
    """,
    )


def test_implementations_are_references(root):
    text = """
    --- lib.rs
    trait Shape { fn area(&self); }
    struct Disc<T>(T);
    impl<T> Shape for Disc<T> {
        fn area(&self) {}
    }
    """
    with repository(root, text) as repo:
        assert [(each.kind, each.qualified_name) for each in repo.references("Shape")] == [
            ("implements", "Disc")
        ]
        assert [(each.kind, each.line) for each in repo.references("Shape.area")] == [("overrides", 4)]


def test_modules_that_declare_each_other_end(root):
    check(
        root,
        """
    --- a.rs
    #[path = "b.rs"] mod b;
    pub fn one() {
        crate::nowhere();           // calls nothing
        b::a::b::two();             // calls b.rs:two
    }
    --- b.rs
    #[path = "a.rs"] mod a;
    pub fn two() {}
    """,
    )


def test_self_is_a_module_only_at_the_start_of_a_path(root):
    check(
        root,
        """
    --- lib.rs
    fn run() {}
    struct Job;
    impl Job {
        fn run(&self) {
            self::run();            // calls lib.rs:run
            self.run();             // calls lib.rs:Job.run
        }
    }
    impl<T> Outside for &T {
        fn go(&self) {
            self.run();             // calls nothing
        }
    }
    fn one() { macro_rules! step { () => {} } }
    fn two() {
        macro_rules! step { () => {} }
        step!();                    // calls lib.rs:two.step
    }
    """,
    )
