//! Enters items and imports into the index.

use anyhow::Result;

use super::loader::{Context, Loader};
use crate::bundle::index::{Import, ImportForm, Item, ItemId, ItemKind, Namespace, ScopeId};
use crate::bundle::syntax::*;

impl Loader<'_> {
    /// An item for `id` with the name and the visibility that the node has.
    pub fn describe(&self, id: NodeId, kind: ItemKind, context: &Context) -> Item {
        let node = self.node(id);
        let mut in_scope =
            node.ancestors().take_while(|it| !matches!(it.kind(), ITEM_LIST | STMT_LIST));
        let declaration = node
            .ancestors()
            .find(|it| !matches!(it.kind(), USE_TREE | USE_TREE_LIST))
            .unwrap_or(node);
        Item {
            node: id,
            kind,
            name: node.name().unwrap_or_default(),
            krate: context.krate,
            parent: context.owner,
            scope: context.scope,
            inside: None,
            visible_in: context.owner.and_then(|_| self.visibility(declaration, context)),
            is_constructor: matches!(node.kind(), STRUCT | VARIANT) && !node.has(RECORD_FIELD_LIST),
            is_conditional: in_scope.any(|it| self.program.conditions.contains_key(&it.id)),
        }
    }

    /// The module outside of which a declaration cannot be seen, unless it is public.
    fn visibility(&self, declaration: Node, context: &Context) -> Option<ScopeId> {
        let index = &self.program.index;
        let Some(visibility) = declaration.child(VISIBILITY) else {
            return (declaration.kind() != VARIANT).then(|| index[context.scope].module);
        };
        let found = index
            .resolve(context.scope, &Path::of(visibility.child(PATH)?), Namespace::Types)
            .found;
        found.items().find_map(|module| index[module].inside).or(index.root(context.krate))
    }

    pub fn visit_item(&mut self, id: NodeId, context: &mut Context) -> Result<()> {
        let kind = match self.node(id).kind() {
            FN => ItemKind::Function,
            CONST | STATIC => ItemKind::Constant,
            TYPE_ALIAS => ItemKind::Alias,
            TRAIT => ItemKind::Trait,
            IMPL => ItemKind::Impl,
            EXTERN_BLOCK => ItemKind::Holder,
            _ => ItemKind::Type,
        };
        let item = self.describe(id, kind, context);
        let index = &mut self.program.index;
        let item = index.add(item);
        let around = self
            .program
            .tree
            .node(id)
            .ancestors()
            .skip(1)
            .find(|it| !matches!(it.kind(), MACRO_ITEMS | MACRO_CALL));
        if !index[item].name.is_empty() && around.is_none_or(|it| it.kind() != ASSOC_ITEM_LIST) {
            index.declare(context.scope, item);
        }
        let mut inside = Context { owner: Some(item), ..context.clone() };
        if kind == ItemKind::Type {
            self.add_derives(id, &inside, context);
        }
        self.visit_children(id, &mut inside)?;

        let variants = self
            .node(id)
            .child(VARIANT_LIST)
            .into_iter()
            .flat_map(|list| list.children_of(VARIANT));
        let variants: Vec<Item> =
            variants.map(|it| self.describe(it.id, ItemKind::Variant, &inside)).collect();
        if self.node(id).kind() == ENUM {
            let scope = self.program.index.add_scope(item, None);
            for variant in variants {
                let variant = self.program.index.add(variant);
                self.program.index.declare(scope, variant);
            }
        }
        Ok(())
    }

    /// Makes each name in a `#[derive]` an item, since it is an impl like any other.
    fn add_derives(&mut self, id: NodeId, inside: &Context, around: &mut Context) {
        let derives = self
            .node(id)
            .children_of(ATTR)
            .filter_map(|it| it.child(META))
            .filter(|it| it.first().text == "derive");
        let lists: Vec<NodeId> = derives.filter_map(|it| Some(it.child(TOKEN_TREE)?.id)).collect();
        for list in lists {
            self.parse_types(list);
            let paths = self
                .node(list)
                .parts()
                .filter_map(|it| Some((it.id, Path::of(it.child(PATH)?).last_name())));
            for (node, name) in paths.collect::<Vec<_>>() {
                let item = Item { name, ..self.describe(node, ItemKind::Derive, inside) };
                self.program.index.add(item);
                if self.program.index.project.has_procedural_macros() {
                    self.queue_derive(node, around);
                }
            }
        }
    }

    pub fn visit_imports(&mut self, id: NodeId, context: &mut Context) -> Result<()> {
        let node = self.node(id);
        if let Some(leaf) = node.name_leaf().filter(|_| node.kind() == EXTERN_CRATE) {
            let path = Path {
                start: Start::Crates,
                colons: Vec::new(),
                names: vec![(leaf.id, *leaf.first())],
            };
            let listed = node.attribute("macro_use").map(|it| {
                it.meta()[1..]
                    .iter()
                    .filter(|it| it.first().is_word())
                    .map(|it| it.first().name())
                    .collect()
            });
            self.load_named(path.last_name(), id, context)?;
            let import = self.add_import(id, path, ImportForm::ExternCrate, context);
            self.program
                .index
                .crates
                .entry(context.krate)
                .or_default()
                .macro_uses
                .extend(listed.map(|listed| (import, listed)));
            return Ok(());
        }
        self.visit_children(id, context)?;
        let leaves =
            self.node(id).find_all(USE_TREE).into_iter().filter(|tree| !tree.has(USE_TREE_LIST));
        for (leaf, is_glob, path) in
            leaves.map(|it| (it.id, it.has(STAR), Path::of_import(it))).collect::<Vec<_>>()
        {
            let form = match path.last_name() {
                _ if is_glob => ImportForm::Glob,
                "self" => ImportForm::TypeOnly,
                _ => ImportForm::Name,
            };
            let is_bare =
                form == ImportForm::Name && path.names.len() == 1 && path.colons.is_empty();
            let import = self.add_import(leaf, path, form, context);
            self.bare_imports.extend(is_bare.then_some((import, context.macros)));
        }
        Ok(())
    }

    fn add_import(
        &mut self,
        id: NodeId,
        path: Path,
        form: ImportForm,
        context: &Context,
    ) -> ItemId {
        let own_name = path.names.iter().rev().map(|it| it.1.name()).find(|&it| it != "self");
        let name = match self.node(id).child(RENAME) {
            Some(rename) => rename.name().unwrap_or("_"),
            None if form == ImportForm::Glob => "",
            None => own_name.unwrap_or_default(),
        };
        let item = Item { name, ..self.describe(id, ItemKind::Import, context) };
        let index = &mut self.program.index;
        let item = index.add(item);
        index.imports.insert(item, Import { path, form, macros_in_text: Vec::new() });
        index.declare(context.scope, item);
        item
    }
}
