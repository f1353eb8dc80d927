//! Enters items and imports into the index.

use super::context::Context;
use super::program::Program;
use crate::index::{Import, ImportForm, Item, ItemId, ItemKind, MacroUse, Namespace, ScopeId};
use crate::syntax::*;

/// An item with the name and the visibility that the node has. It is not in the index yet.
pub fn new_item(program: &Program, id: NodeId, kind: ItemKind, context: &Context) -> Item {
    let node = program.tree.node(id);
    let is_crate_root = context.owner.is_none();
    Item {
        node: id,
        kind,
        name: node.name().unwrap_or_default(),
        krate: context.krate,
        parent: context.owner,
        scope: context.scope,
        inside: None,
        visible_in: if is_crate_root { None } else { visible_in(program, node, context) },
        is_constructor: matches!(node.kind(), STRUCT | VARIANT) && !node.has(RECORD_FIELD_LIST),
        is_conditional: is_conditional_in_its_scope(program, node),
    }
}

/// Whether some machine compiles the module or block around the node, but not the node.
fn is_conditional_in_its_scope(program: &Program, node: Node) -> bool {
    node.ancestors()
        .take_while(|ancestor| !matches!(ancestor.kind(), ITEM_LIST | STMT_LIST))
        .any(|ancestor| program.conditions.contains_key(&ancestor.id))
}

/// The module outside of which an item cannot be seen, unless it is public.
fn visible_in(program: &Program, item: Node, context: &Context) -> Option<ScopeId> {
    let index = &program.index;
    // An import has the visibility of its whole `use`.
    let is_declaration = |node: &Node| !matches!(node.kind(), USE_TREE | USE_TREE_LIST);
    let declaration = item.ancestors().find(is_declaration).unwrap_or(item);

    let Some(visibility) = declaration.child(VISIBILITY) else {
        if declaration.kind() == VARIANT {
            return None;
        }
        return Some(index[context.scope].module);
    };
    // A plain `pub` has no path, unlike `pub(crate)` or `pub(in path)`.
    let restriction = Path::of(visibility.child(PATH)?);
    let found = index.resolve(context.scope, &restriction, Namespace::Types).found;
    let module = found.items().find_map(|module| index[module].inside);
    module.or(index.root(context.krate))
}

/// Enters any item but a module, an import or a macro.
pub fn declare_item(program: &mut Program, id: NodeId, context: &Context) -> ItemId {
    let node = program.tree.node(id);
    let kind = match node.kind() {
        FN => ItemKind::Function,
        CONST | STATIC => ItemKind::Constant,
        TYPE_ALIAS => ItemKind::Alias,
        TRAIT => ItemKind::Trait,
        IMPL => ItemKind::Impl,
        EXTERN_BLOCK => ItemKind::Holder,
        _ => ItemKind::Type,
    };
    let item = program.index.add(new_item(program, id, kind, context));
    if !program.index[item].name.is_empty() && !node.is_member() {
        program.index.declare(context.scope, item);
    }
    item
}

/// If the item is an enum, gives it a scope that holds its variants.
pub fn declare_variants(program: &mut Program, item: ItemId, inside: &Context) {
    let node = program.node(item);
    if node.kind() != ENUM {
        return;
    }
    let mut variants = Vec::new();
    if let Some(list) = node.child(VARIANT_LIST) {
        for variant in list.children_of(VARIANT) {
            variants.push(new_item(program, variant.id, ItemKind::Variant, inside));
        }
    }

    let scope = program.index.add_scope_inside(item);
    for variant in variants {
        let variant = program.index.add(variant);
        program.index.declare(scope, variant);
    }
}

/// The `(…)` of each `#[derive(…)]` of a type.
pub fn derive_lists(item: Node) -> Vec<NodeId> {
    let mut lists = Vec::new();
    for attribute in item.children_of(ATTR) {
        if let Some(meta) = attribute.child(META)
            && meta.first_token().text == "derive"
            && let Some(list) = meta.child(TOKEN_TREE)
        {
            lists.push(list.id);
        }
    }
    lists
}

/// Makes each name in the parsed `list` of a `#[derive]` an item, since it is an impl like any
/// other. Returns their nodes.
pub fn declare_derives(program: &mut Program, list: NodeId, inside: &Context) -> Vec<NodeId> {
    let mut derives = Vec::new();
    for derive in program.tree.node(list).parts() {
        let Some(path) = derive.child(PATH) else { continue };
        let mut item = new_item(program, derive.id, ItemKind::Derive, inside);
        item.name = Path::of(path).last_name();
        program.index.add(item);
        derives.push(derive.id);
    }
    derives
}

pub fn declare_extern_crate(program: &mut Program, id: NodeId, context: &Context) {
    let node = program.tree.node(id);
    let Some(name) = node.name_leaf() else { return };
    let path = Path { start: Start::Crates, colons: Vec::new(), names: vec![Leaf::of(name)] };
    let macro_names = node.attribute("macro_use").map(words_in_arguments);

    let import = add_import(program, id, path, ImportForm::ExternCrate, context);
    let crate_names = program.index.crates.entry(context.krate).or_default();
    if let Some(names) = macro_names {
        crate_names.macro_uses.push(MacroUse { import, names });
    }
}

/// The words of an attribute after its name: `a`, `b` and `c` for `#[name(a, b(c))]`.
pub fn words_in_arguments(attribute: Node) -> Vec<&'static str> {
    let tokens = attribute.meta().into_iter().skip(1).map(Node::first_token);
    tokens.filter(|token| token.is_word()).map(Token::name).collect()
}

/// Enters each import of a `use`, and returns those of the form `use name;`.
pub fn declare_imports(program: &mut Program, id: NodeId, context: &Context) -> Vec<ItemId> {
    let mut bare_imports = Vec::new();
    for use_tree in Node::ids(&program.tree.node(id).find_all(USE_TREE)) {
        let node = program.tree.node(use_tree);
        if node.has(USE_TREE_LIST) {
            continue;
        }
        let path = Path::of_import(node);
        let form = if node.has(STAR) {
            ImportForm::Glob
        } else if path.last_name() == "self" {
            ImportForm::TypeOnly
        } else {
            ImportForm::Name
        };
        let is_bare = form == ImportForm::Name && path.names.len() == 1 && path.colons.is_empty();

        let import = add_import(program, use_tree, path, form, context);
        if is_bare {
            bare_imports.push(import);
        }
    }
    bare_imports
}

fn add_import(
    program: &mut Program,
    id: NodeId,
    path: Path,
    form: ImportForm,
    context: &Context,
) -> ItemId {
    let mut item = new_item(program, id, ItemKind::Import, context);
    item.name = imported_name(program.tree.node(id), &path, form);

    let index = &mut program.index;
    let import = index.add(item);
    index.imports.insert(import, Import { path, form, macros_in_text: Vec::new() });
    index.declare(context.scope, import);
    import
}

/// The name that an import declares, which is empty for a glob.
fn imported_name(import: Node, path: &Path, form: ImportForm) -> &'static str {
    if let Some(rename) = import.child(RENAME) {
        return rename.name().unwrap_or("_");
    }
    if form == ImportForm::Glob {
        return "";
    }
    let mut names = path.names.iter().map(|leaf| leaf.token.name());
    names.rfind(|&name| name != "self").unwrap_or_default()
}
