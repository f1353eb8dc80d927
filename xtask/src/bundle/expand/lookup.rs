//! Finds the macros that a call may mean: by their place in the text, or else by its path.

use rustc_hash::{FxHashMap, FxHashSet};

use super::calls::Patience;
use super::loader::{Context, Loader};
use super::{Lookup, Predicate};
use crate::bundle::index::{Found, ItemId, Namespace, Target};
use crate::bundle::syntax::*;

/// The `macro_rules!` macros in scope at some place in the text, as the last link of a chain.
#[derive(Clone, Copy, Default)]
pub struct TextScope(Option<usize>);

#[derive(Default)]
pub struct TextScopes {
    /// A link without a macro stands for a waiting call, which may yet define some.
    pub links: Vec<(Option<ItemId>, TextScope)>,
    pub of_waiting_calls: FxHashMap<NodeId, usize>,
    pub names: FxHashSet<&'static str>,
}

impl TextScopes {
    pub fn link(&mut self, defined: Option<ItemId>, scope: &mut TextScope) {
        self.links.push((defined, *scope));
        *scope = TextScope(Some(self.links.len() - 1));
    }
}

impl Loader<'_> {
    /// The `macro_rules!` definitions of `name` in `scope`, latest first. The list ends at the
    /// first that is behind no `cfg`, since that one shadows all before it.
    pub fn in_text(&self, mut scope: TextScope, name: &str) -> Vec<ItemId> {
        let (index, mut found) = (&self.program.index, Vec::new());
        while let Some(link) = scope.0.filter(|_| self.text_scopes.names.contains(name)) {
            let (defined, earlier) = self.text_scopes.links[link];
            if let Some(item) = defined.filter(|&item| index[item].name == name) {
                found.push(item);
                if !index[item].is_conditional {
                    break;
                }
            }
            scope = earlier;
        }
        found
    }

    pub fn look_up(&self, path: &Path, context: &Context) -> (Found, Lookup) {
        let (program, index) = (&self.program, &self.program.index);
        let name = path.bare_name();
        let writer = name.and_then(|name| Some(program.marks.get(&name.mark)?.0));
        let export = writer.and_then(|it| Some((it, program.node(it).attribute("macro_export")?)));
        if let Some((writer, _)) = export.filter(|it| it.1.text().contains("local_inner_macros"))
            && let Some(root) = index.root(index[writer].krate)
        {
            return (
                Found {
                    via: Vec::new(),
                    ..index.resolve_name(root, path.last_name(), Namespace::Macros)
                },
                Lookup::Prelude,
            );
        }
        let in_text =
            name.map(|name| self.in_text(context.macros, name.name())).unwrap_or_default();
        if !in_text.is_empty() || context.patience == Patience::UntilCrateIsRead {
            return (
                Found {
                    targets: in_text.into_iter().map(Target::Item).collect(),
                    ..Found::default()
                },
                Lookup::Text,
            );
        }
        let found = index.resolve(context.scope, path, Namespace::Macros).found;
        let used = name
            .filter(|_| found.items().next().is_none())
            .map(|name| index.macro_use(context.krate, name.name()));
        match used.filter(|used| {
            used.items().next().is_some() || (found.targets.is_empty() && !used.targets.is_empty())
        }) {
            Some(used) => (used, Lookup::Prelude),
            None => (found, Lookup::Path),
        }
    }

    /// Each macro that a call may mean, with the condition under which it does.
    pub fn choices(&self, call: NodeId, found: &Found) -> Vec<(ItemId, Predicate)> {
        let (program, index) = (&self.program, &self.program.index);
        if found.items().next().is_none() {
            return Vec::new();
        }
        let given = program.conditions_of(self.node(call));
        let condition = |item: ItemId| {
            let conditions = program.conditions_of(program.node(item)).into_iter();
            Predicate::all(
                conditions
                    .filter(|it| !given.contains(it) && !matches!(it, Predicate::Platform(..)))
                    .cloned(),
            )
        };
        let selector = |definition: ItemId| {
            let leads_there = |&import: &ItemId| {
                index.imports.contains_key(&import)
                    && index.imported(import, Namespace::Macros).items().eq([definition])
            };
            let imports: Vec<Predicate> = found
                .via
                .iter()
                .copied()
                .filter(leads_there)
                .map(condition)
                .filter(|it| *it != Predicate::Known(true))
                .collect();
            Predicate::all(
                [condition(definition)]
                    .into_iter()
                    .chain((!imports.is_empty()).then(|| Predicate::any(imports))),
            )
        };
        let choices = found.items().zip(Predicate::first_of(found.items().map(selector).collect()));
        choices.filter(|choice| choice.1 != Predicate::Known(false)).collect()
    }
}
