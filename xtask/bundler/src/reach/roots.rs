//! Where liveness starts: `main`, and what a linked crate does without being called.

use rustc_hash::FxHashSet;

use crate::expand::Program;
use crate::index::{ItemId, ItemKind, Namespace, ScopeId, Target};
use crate::project::CrateId;
use crate::syntax::*;

/// The attributes by which the linker or the runtime finds an item.
const LINKER_ATTRIBUTES: &[&str] = &[
    "ctor",
    "dtor",
    "export_name",
    "global_allocator",
    "link_section",
    "no_mangle",
    "panic_handler",
    "used",
];

/// The items that are live without being named. The first is `main`, if there is one.
pub fn find_roots(program: &Program) -> Vec<ItemId> {
    let index = &program.index;
    let linked = linked_crates(program);
    let Some(binary_root) = index.root(CrateId::BINARY) else { return Vec::new() };

    let main = index.resolve_name(binary_root, "main", Namespace::Values);
    let mut roots: Vec<ItemId> = main.items().collect();
    roots.extend(&main.via);
    roots.push(index[binary_root].item);

    for id in index.ids() {
        if linked.contains(&index[id].krate) && acts_without_caller(id, program) {
            roots.push(id);
        }
    }
    roots
}

fn acts_without_caller(id: ItemId, program: &Program) -> bool {
    let item = &program.index[id];
    let is_in_binary = item.krate == CrateId::BINARY;
    match item.kind {
        ItemKind::Function | ItemKind::Constant => is_found_by_linker(id, program),
        ItemKind::UnknownCall => {
            is_in_binary || program.standard_macro(program.node(id)) == Some("global_asm")
        }
        ItemKind::Import => is_in_binary && imports_judges_macros(id, program),
        _ => false,
    }
}

fn is_found_by_linker(id: ItemId, program: &Program) -> bool {
    // Bindings to other systems, such as WASI, carry large tables for their linkers. So in a crate
    // that is not built here, only an allocator is a root.
    let krate = &program.index.project[program.index[id].krate];
    let is_for_other_system = krate.is_fetched() && !krate.is_built();
    let wanted = if is_for_other_system { &["global_allocator"] } else { LINKER_ATTRIBUTES };

    for attribute in program.node(id).attributes() {
        let Some(&name) = attribute.meta().first() else { continue };
        if name.first_token().text == "allow" {
            continue;
        }
        // The word need not come first, as in `#[unsafe(no_mangle)]`.
        if attribute.tokens().iter().any(|token| wanted.contains(&token.text)) {
            return true;
        }
    }
    false
}

/// Whether an import is a `#[macro_use]` of a crate that the judge provides. It has to stay, since
/// that crate's macros may call each other by their bare names.
fn imports_judges_macros(import: ItemId, program: &Program) -> bool {
    if program.node(import).attribute("macro_use").is_none() {
        return false;
    }
    let index = &program.index;
    let imported = index.imported(import, Namespace::Types);
    imported.targets.iter().any(|target| match *target {
        Target::Foreign(krate) => index.project[krate].is_on_judge(),
        Target::Item(_) | Target::Standard => false,
    })
}

/// The crates that rustc links. It links a dependency only if some path names it, and even a path
/// in dead code counts.
fn linked_crates(program: &Program) -> FxHashSet<CrateId> {
    let index = &program.index;
    let mut edges = FxHashSet::default();
    for &(node, scope) in &program.crate_paths {
        if let Some(Target::Item(root)) = target_of(program.tree.node(node), scope, program) {
            edges.insert((index.crate_of(scope), index[root].krate));
        }
    }

    let mut linked = FxHashSet::default();
    linked.insert(CrateId::BINARY);
    let mut stack = vec![CrateId::BINARY];
    while let Some(krate) = stack.pop() {
        for &(dependent, dependency) in &edges {
            if dependent == krate && linked.insert(dependency) {
                stack.push(dependency);
            }
        }
    }
    linked
}

/// What a path or an `extern crate` names.
fn target_of(node: Node, scope: ScopeId, program: &Program) -> Option<Target> {
    let index = &program.index;
    if node.kind() == EXTERN_CRATE {
        return index.dependency(index.crate_of(scope), node.name().unwrap_or_default());
    }
    let found = index.resolve(scope, &Path::of(node), Namespace::Types).found;
    found.targets.first().copied()
}
