//! Finds the macros that a call may mean: by their place in the text, or else by its path.

use super::context::{Context, LookupMode};
use super::predicate::Predicate;
use super::program::{Lookup, Program};
use super::text_scopes::{TextScope, TextScopes};
use crate::index::{Found, ItemId, Namespace, Target};
use crate::syntax::{NodeId, Path, Token};

/// The `macro_rules!` definitions of `name` in `scope`, latest first. The list ends at the
/// first that is behind no `cfg`, since that one shadows all before it.
pub fn macros_in_text(
    program: &Program,
    text_scopes: &TextScopes,
    scope: TextScope,
    name: &str,
) -> Vec<ItemId> {
    let mut definitions = Vec::new();
    if !text_scopes.has_name(name) {
        return definitions;
    }
    for definition in text_scopes.definitions(scope) {
        let item = &program.index[definition];
        if item.name == name {
            definitions.push(definition);
            if !item.is_conditional {
                break;
            }
        }
    }
    definitions
}

/// The macros that a call of `path` may mean, and how they were found.
pub fn look_up_macro(
    program: &Program,
    text_scopes: &TextScopes,
    path: &Path,
    context: &Context,
) -> (Found, Lookup) {
    let index = &program.index;
    let bare_name = path.bare_name();

    if let Some(name) = bare_name {
        if let Some(found) = look_up_local_inner_macro(program, name) {
            return (found, Lookup::Prelude);
        }
        let definitions = macros_in_text(program, text_scopes, context.macros, name.name());
        if !definitions.is_empty() {
            let targets = definitions.into_iter().map(Target::Item).collect();
            return (Found { targets, ..Found::default() }, Lookup::Text);
        }
    }
    if context.lookup_mode == LookupMode::TextOnly {
        return (Found::default(), Lookup::Text);
    }

    let by_path = index.resolve(context.scope, path, Namespace::Macros).found;
    if let Some(name) = bare_name
        && !by_path.has_items()
    {
        let by_macro_use = index.macro_use(context.krate, name.name());
        let is_only_candidate = by_path.targets.is_empty() && !by_macro_use.targets.is_empty();
        if by_macro_use.has_items() || is_only_candidate {
            return (by_macro_use, Lookup::Prelude);
        }
    }
    (by_path, Lookup::Path)
}

/// A macro with `#[macro_export(local_inner_macros)]` calls `$crate::name!` where it says `name!`.
/// Returns `None` unless such a macro wrote `name`.
fn look_up_local_inner_macro(program: &Program, name: &Token) -> Option<Found> {
    let writer = program.marks.get(&name.mark)?.definition;
    let export = program.node(writer).attribute("macro_export")?;
    if !export.text().contains("local_inner_macros") {
        return None;
    }
    let root = program.index.root(program.index[writer].krate)?;
    let mut found = program.index.resolve_name(root, name.name(), Namespace::Macros);
    found.via.clear();
    Some(found)
}

/// A macro that a call may mean.
#[derive(Debug)]
pub struct Candidate {
    pub definition: ItemId,
    /// Where the call means this macro and no other.
    pub condition: Predicate,
}

/// Those of the macros in `found` that the call means on some machine.
pub fn candidates(program: &Program, call: NodeId, found: &Found) -> Vec<Candidate> {
    if !found.has_items() {
        return Vec::new();
    }
    let assumed = program.conditions_of(program.tree.node(call));
    let conditions =
        found.items().map(|definition| availability(program, definition, found, &assumed));
    let conditions = Predicate::first_of(conditions.collect());

    let mut candidates = Vec::new();
    for (definition, condition) in found.items().zip(conditions) {
        if condition != Predicate::FALSE {
            candidates.push(Candidate { definition, condition });
        }
    }
    candidates
}

/// The condition under which a macro is defined and, if conditional imports lead to it, imported.
fn availability(
    program: &Program,
    definition: ItemId,
    found: &Found,
    assumed: &[&Predicate],
) -> Predicate {
    let index = &program.index;
    let mut import_conditions = Vec::new();
    for &step in &found.via {
        let imports_definition = index.imports.contains_key(&step)
            && index.imported(step, Namespace::Macros).items().eq([definition]);
        if !imports_definition {
            continue;
        }
        let condition = remaining_condition(program, step, assumed);
        if condition != Predicate::TRUE {
            import_conditions.push(condition);
        }
    }

    let is_defined = remaining_condition(program, definition, assumed);
    if import_conditions.is_empty() {
        return is_defined;
    }
    Predicate::all([is_defined, Predicate::any(import_conditions)])
}

/// The condition under which an item is compiled, given that its crate is and that `assumed` hold.
fn remaining_condition(program: &Program, item: ItemId, assumed: &[&Predicate]) -> Predicate {
    let mut conditions = program.conditions_of(program.node(item));
    conditions.retain(|condition| {
        !assumed.contains(condition) && !matches!(condition, Predicate::Platform(..))
    });
    Predicate::all(conditions.into_iter().cloned())
}
