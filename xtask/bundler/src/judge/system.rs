//! Refuses code that the judge's operating system does not have, though this machine may.

use anyhow::{Result, bail};
use xtask_support::judges::{Edition, System};

use crate::emit::Printed;
use crate::expand::Predicate;
use crate::index::{ItemId, Namespace, Target};
use crate::oracle::{Emit, Rustc};
use crate::reach::{Graph, Live, Machine};
use crate::request::Settings;
use crate::syntax::standard::is_in;
use crate::syntax::*;

/// Functions that contest code declares for fast input or a larger stack, and that Windows lacks.
const NOT_ON_WINDOWS: &str = "fread_unlocked fwrite_unlocked getchar_unlocked getrlimit getrusage \
    madvise mmap mprotect munmap posix_memalign putchar_unlocked sbrk setrlimit";

pub fn ensure_it_has(settings: &Settings, graph: &Graph, live: &Live) -> Result<()> {
    let Some(system) = settings.system else { return Ok(()) };
    let program = graph.program;
    let machine = graph.machine.under(system).with(settings.cfgs()).without_switches();
    let is_compiled = |node: Node| machine.compiles(program.conditions_of(node));
    for id in graph.items(live) {
        if let Some((node, name)) =
            lacking(id, graph, system).into_iter().find(|&(node, _)| is_compiled(node))
        {
            let guard = if system == System::Windows { "unix" } else { "windows" };
            let message = format!(
                "the judge runs {system:?}, which has no `{name}`; do without it, or put it \
                 behind `#[cfg({guard})]`"
            );
            bail!(program.point_at(node, &message));
        }
    }
    Ok(())
}

/// Has rustc check a text with the `cfg`s of the judge's system, and refuses what then fails in code
/// that both systems compile, such as the call of a function that only this one has.
pub fn ensure_it_compiles(
    settings: &Settings,
    graph: &Graph,
    printed: &Printed,
    rustc: &Rustc,
) -> Result<()> {
    let (program, Some(system)) = (graph.program, settings.system) else { return Ok(()) };
    let (text, options) = (disguised(&printed.text), Machine::options_of(system));
    if text == printed.text || graph.machine.compiles([&Predicate::Option(options[0].clone())]) {
        return Ok(());
    }
    let in_capitals = |option: &String| {
        let (name, value) = option.split_at(option.find('=').unwrap_or(option.len()));
        name.to_uppercase() + value
    };
    let cfgs = options.iter().map(in_capitals).chain(settings.cfgs().iter().cloned());
    let outcome = rustc.with_cfgs(cfgs).compile(&text, Emit::Nothing)?;
    for error in outcome.diagnostics.iter().filter(|it| it.is_error) {
        let node = printed.node_of(error, program);
        if let Some(node) = node.filter(|&it| graph.machine.compiles(program.conditions_of(it))) {
            bail!(program.point_at(
                node,
                &format!("the judge runs {system:?}, where this fails: {}", error.message)
            ));
        }
    }
    Ok(())
}

/// Writes the `cfg` options that name the system in capitals, as in `cfg(UNIX)`. rustc does not let
/// us set the real options, but we can set these, and every byte keeps its offset.
fn disguised(text: &str) -> String {
    let (tokens, mut disguised) =
        (lex(intern(text), Origin::default(), Edition::E2021), text.to_owned());
    for at in (0..tokens.len()).filter(|&at| is_in("cfg cfg_attr", tokens[at].text)) {
        let arguments = &tokens[at + 1 + usize::from(tokens[at + 1].kind == BANG)..];
        for option in
            arguments[..tree_len(arguments)].iter().filter(|it| is_in(Machine::OF_SYSTEM, it.text))
        {
            disguised[option.origin.offset as usize..][..option.text.len()].make_ascii_uppercase();
        }
    }
    disguised
}

/// The places in an item that name what `system` lacks, each with that name.
fn lacking<'a>(id: ItemId, graph: &Graph<'a>, system: System) -> Vec<(Node<'a>, String)> {
    let (program, index) = (graph.program, &graph.program.index);
    let node = program.node(id);
    if node.kind() == FN && node.is_in(EXTERN_ITEM_LIST) {
        let is_lacking = system == System::Windows && is_in(NOT_ON_WINDOWS, index[id].name);
        return Vec::from_iter(is_lacking.then(|| (node, index[id].name.to_owned())));
    }
    let modules = if system == System::Windows { "fd linux macos unix" } else { "macos windows" };
    let mut paths = Vec::from_iter(index.imports.get(&id).map(|it| it.path.clone()));
    program.walk_own(id, &mut |part| {
        let is_whole = part.kind() == PATH && !part.is_in(PATH) && !part.is_in(USE_TREE);
        paths.extend(is_whole.then(|| Path::of(part)));
    });
    let in_path = |path: Path| {
        // In the standard library only `std::os` has modules of these names. The last name of a
        // path counts only in an import, since elsewhere it may be a variable called `fd`.
        let of_modules = path.names.len().saturating_sub(usize::from(node.kind() != USE_TREE));
        let &Leaf { id: leaf, token: name } =
            path.names[..of_modules].iter().find(|it| is_in(modules, it.token.text))?;
        let leaf = program.tree.node(leaf);
        let block = leaf.ancestors().find_map(|it| index.blocks.get(&it.id));
        let found =
            index.resolve(*block.unwrap_or(&index[id].scope), &path, Namespace::Types).found;
        (found.targets == [Target::Standard]).then(|| (leaf, format!("std::os::{}", name.text)))
    };
    paths.into_iter().filter_map(in_path).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Example, assert_has};

    fn on_codeforces(app: &str) -> Result<()> {
        let example = Example::new(app, "pub mod os { pub mod unix { pub fn f() {} } }");
        let judge = xtask_support::judges::named("codeforces")?;
        let settings = Settings { system: judge.system, judge: Some(judge), ..Settings::default() };
        ensure_it_has(&settings, example.graph, &example.live)
    }

    #[test]
    fn what_windows_lacks_is_refused_in_any_spelling() {
        for (app, name) in [
            ("use std::{io, os::{unix::io::RawFd}}; fn main() { let _: RawFd; }", "std::os::unix"),
            ("use std::os::*; fn main() { let _: unix::io::RawFd; }", "std::os::unix"),
            ("fn main() { use std::os as os; let _: os::fd::RawFd; }", "std::os::fd"),
            ("#[cfg(ONLINE_JUDGE)] fn main() { let _: ::std::os::fd::RawFd; }", "std::os::fd"),
            ("extern \"C\" { fn mmap(); } fn main() { mmap() }", "`mmap`"),
        ] {
            assert_has(
                &on_codeforces(app).unwrap_err().to_string(),
                &["root.rs:1:", "Windows", name],
            );
        }
    }

    #[test]
    fn guarded_or_dead_code_and_the_users_own_modules_pass() {
        on_codeforces(
            "fn dead(_: std::os::fd::RawFd) {}
            fn main() {
                #[cfg(unix)] let _: std::os::fd::RawFd;
                #[cfg(not(ONLINE_JUDGE))] let _: std::os::fd::RawFd;
                lib::os::unix::f();
            }",
        )
        .unwrap();
    }
}
