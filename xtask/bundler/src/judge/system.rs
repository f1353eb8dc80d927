//! Refuses code that the judge's operating system does not have, though this machine may.

use anyhow::{Result, bail};
use xtask_support::judges::{Edition, System};

use crate::emit::Printed;
use crate::expand::{Predicate, Program};
use crate::index::{ItemId, Namespace, Target};
use crate::oracle::{Emit, Rustc};
use crate::reach::{Graph, Live, Machine};
use crate::request::Settings;
use crate::syntax::*;

/// Functions that contest code declares for fast input or a larger stack, and that Windows lacks.
const NOT_ON_WINDOWS: &[&str] = &[
    "fread_unlocked",
    "fwrite_unlocked",
    "getchar_unlocked",
    "getrlimit",
    "getrusage",
    "madvise",
    "mmap",
    "mprotect",
    "munmap",
    "posix_memalign",
    "putchar_unlocked",
    "sbrk",
    "setrlimit",
];

/// A place that names something which the judge's system lacks.
#[derive(Debug)]
struct MissingName<'a> {
    node: Node<'a>,
    name: String,
}

/// Refuses live code that names a module of `std::os` or a C function which the judge's system
/// lacks.
pub fn ensure_names_exist(settings: &Settings, graph: &Graph, live: &Live) -> Result<()> {
    let Some(system) = settings.system else { return Ok(()) };
    let program = graph.program;
    let judges_machine = graph.machine.under(system).with(settings.cfgs()).without_switches();
    let guard = match system {
        System::Linux => "windows",
        System::Windows => "unix",
    };

    for id in graph.items(live) {
        for MissingName { node, name } in missing_names(program, id, system) {
            if judges_machine.compiles(program.conditions_of(node)) {
                let message = format!(
                    "the judge runs {system:?}, which has no `{name}`; do without it, or put it \
                     behind `#[cfg({guard})]`"
                );
                bail!(program.point_at(node, &message));
            }
        }
    }
    Ok(())
}

/// A quick test of whether `ensure_compiles` can find anything in a file.
pub fn may_ask_about_system(text: &str) -> bool {
    Machine::SYSTEM_OPTIONS.iter().any(|option| text.contains(option))
}

/// Has rustc check a text with the `cfg`s of the judge's system, and refuses what then fails in
/// code that both systems compile, such as the call of a function that only this one has.
pub fn ensure_compiles(
    settings: &Settings,
    graph: &Graph,
    printed: &Printed,
    rustc: &Rustc,
) -> Result<()> {
    let Some(system) = settings.system else { return Ok(()) };
    let Graph { program, machine, .. } = graph;

    let text = with_system_options_in_capitals(&printed.text);
    let asks_about_system = text != printed.text;
    let options = Machine::options_of(system);
    let family = Predicate::Option(options[0].clone());
    if !asks_about_system || machine.compiles([&family]) {
        return Ok(());
    }

    let system_cfgs = options.iter().map(|option| with_name_in_capitals(option));
    let rustc = rustc.with_cfgs(system_cfgs).with_cfgs(settings.cfgs());
    let outcome = rustc.compile(&text, Emit::Nothing)?;
    for error in outcome.errors() {
        if let Some(node) = printed.node_of(error, program)
            && machine.compiles(program.conditions_of(node))
        {
            let message = format!("the judge runs {system:?}, where this fails: {}", error.message);
            bail!(program.point_at(node, &message));
        }
    }
    Ok(())
}

/// Writes the `cfg` options that name the system in capitals, as in `cfg(UNIX)`. rustc does not let
/// us set the real options, but we can set these, and every byte keeps its offset.
fn with_system_options_in_capitals(text: &str) -> String {
    let tokens = lex(intern(text), Origin::default(), Edition::E2021);
    let mut changed = text.to_owned();
    for (position, token) in tokens.iter().enumerate() {
        if !matches!(token.text, "cfg" | "cfg_attr") {
            continue;
        }
        let mut following = &tokens[position + 1..];
        if following[0].kind == BANG {
            following = &following[1..];
        }

        let arguments = &following[..tree_len(following)];
        for argument in arguments {
            if Machine::SYSTEM_OPTIONS.contains(&argument.text) {
                let start = argument.origin.offset as usize;
                changed[start..start + argument.text.len()].make_ascii_uppercase();
            }
        }
    }
    changed
}

/// `target_os="linux"` gives `TARGET_OS="linux"`.
fn with_name_in_capitals(option: &str) -> String {
    match option.split_once('=') {
        Some((name, value)) => format!("{}={value}", name.to_uppercase()),
        None => option.to_uppercase(),
    }
}

/// The places in an item that name what `system` lacks.
fn missing_names<'a>(program: &'a Program, id: ItemId, system: System) -> Vec<MissingName<'a>> {
    let node = program.node(id);
    let is_c_function = node.kind() == FN && node.has_parent(EXTERN_ITEM_LIST);
    if is_c_function {
        let name = program.index[id].name;
        if system == System::Windows && NOT_ON_WINDOWS.contains(&name) {
            return vec![MissingName { node, name: name.to_owned() }];
        }
        return Vec::new();
    }

    let paths = paths_in(program, id);
    paths.iter().filter_map(|path| missing_module_in(program, path, id, system)).collect()
}

/// The whole paths in an item's own code.
fn paths_in(program: &Program, id: ItemId) -> Vec<Path> {
    let mut paths = Vec::new();
    if let Some(import) = program.index.imports.get(&id) {
        paths.push(import.path.clone());
    }
    program.walk_own(id, &mut |node| {
        let is_part_of_longer_path = node.has_parent(PATH) || node.has_parent(USE_TREE);
        if node.kind() == PATH && !is_part_of_longer_path {
            paths.push(Path::of(node));
        }
    });
    paths
}

/// The module of `std::os` that a path in the item `id` goes through, if `system` lacks it.
fn missing_module_in<'a>(
    program: &'a Program,
    path: &Path,
    id: ItemId,
    system: System,
) -> Option<MissingName<'a>> {
    // The last name of a path counts only in an import, since elsewhere it may be a variable called
    // `fd`.
    let is_import = program.node(id).kind() == USE_TREE;
    let (_, all_but_last) = path.names.split_last()?;
    let modules = if is_import { &path.names } else { all_but_last };
    let module = modules.iter().find(|module| lacks_os_module(system, module.token.text))?;
    let node = program.tree.node(module.id);

    // In the standard library only `std::os` has modules of these names.
    let index = &program.index;
    let block = node.ancestors().find_map(|ancestor| index.blocks.get(&ancestor.id).copied());
    let scope = block.unwrap_or(index[id].scope);
    let found = index.resolve(scope, path, Namespace::Types).found;
    if found.targets != [Target::Standard] {
        return None;
    }
    Some(MissingName { node, name: format!("std::os::{}", module.token.text) })
}

fn lacks_os_module(system: System, module: &str) -> bool {
    match system {
        System::Linux => matches!(module, "macos" | "windows"),
        System::Windows => matches!(module, "fd" | "linux" | "macos" | "unix"),
    }
}

#[cfg(test)]
mod tests {
    use xtask_support::judges;

    use super::*;
    use crate::testing::{Example, assert_has};

    fn check_for_codeforces(app: &str) -> Result<()> {
        let example = Example::new(app, "pub mod os { pub mod unix { pub fn f() {} } }");
        let judge = judges::named("codeforces")?;
        let settings = Settings { system: judge.system, judge: Some(judge), ..Settings::default() };
        ensure_names_exist(&settings, example.graph, &example.live)
    }

    #[test]
    fn what_windows_lacks_is_refused_in_any_spelling() {
        let cases = [
            ("use std::{io, os::{unix::io::RawFd}}; fn main() { let _: RawFd; }", "std::os::unix"),
            ("use std::os::*; fn main() { let _: unix::io::RawFd; }", "std::os::unix"),
            ("fn main() { use std::os as os; let _: os::fd::RawFd; }", "std::os::fd"),
            ("#[cfg(ONLINE_JUDGE)] fn main() { let _: ::std::os::fd::RawFd; }", "std::os::fd"),
            ("extern \"C\" { fn mmap(); } fn main() { mmap() }", "`mmap`"),
        ];
        for (app, name) in cases {
            let refusal = check_for_codeforces(app).unwrap_err().to_string();
            assert_has(&refusal, &["root.rs:1:", "Windows", name]);
        }
    }

    #[test]
    fn guarded_or_dead_code_and_the_users_own_modules_pass() {
        let app = "
            fn dead(_: std::os::fd::RawFd) {}
            fn main() {
                #[cfg(unix)] let _: std::os::fd::RawFd;
                #[cfg(not(ONLINE_JUDGE))] let _: std::os::fd::RawFd;
                lib::os::unix::f();
            }
        ";
        check_for_codeforces(app).unwrap();
    }

    #[test]
    fn only_options_within_a_cfg_are_put_in_capitals() {
        assert_eq!(
            with_system_options_in_capitals("#[cfg(not(unix))] fn unix() { cfg!(windows); }"),
            "#[cfg(not(UNIX))] fn unix() { cfg!(WINDOWS); }"
        );
    }
}
