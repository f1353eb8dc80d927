//! What the header of an impl is about: its trait, its type, and our own types in them.

use super::found::{Found, Namespace};
use super::item::{ItemId, ItemKind, ScopeId};
use super::table::Index;
use crate::syntax::*;

/// The `Trait for Type` of an impl.
#[derive(Debug)]
pub struct Header<'a> {
    /// The trait as it is written, unless the impl is inherent.
    pub of_trait: Option<Node<'a>>,
    pub self_type: Node<'a>,
}

impl<'a> Header<'a> {
    /// Returns `None` unless the node is an impl.
    pub fn of(node: Node<'a>) -> Option<Self> {
        if node.kind() != IMPL {
            return None;
        }
        let is_type = |part: &Node| {
            !matches!(part.kind(), GENERIC_PARAM_LIST | WHERE_CLAUSE | ASSOC_ITEM_LIST | VISIBILITY)
        };
        let mut types = node.parts().filter(is_type).map(Self::unwrapped);
        let first = types.next()?;
        match types.next() {
            Some(self_type) => Some(Self { of_trait: Some(first), self_type }),
            None => Some(Self { of_trait: None, self_type: first }),
        }
    }

    /// A type without the parentheses and macro calls around it.
    pub fn unwrapped(mut node: Node<'a>) -> Node<'a> {
        while matches!(node.kind(), PAREN_TYPE | MACRO_TYPE | MACRO_CALL | MACRO_ITEMS | TYPE_ARG)
            && let Some(inner) = node.parts().last()
        {
            node = inner;
        }
        node
    }
}

impl Index<'_> {
    /// For each path in a type that means types or traits of ours, the items that it may mean.
    /// The outermost comes first, and an alias counts as what it stands for.
    pub fn types_in(&self, tree: &Tree, node: Node, scope: ScopeId) -> Vec<Vec<ItemId>> {
        let mut collector =
            TypeCollector { index: self, tree, open_aliases: Vec::new(), groups: Vec::new() };
        collector.visit(node, scope);
        collector.groups
    }
}

#[derive(Debug)]
struct TypeCollector<'a> {
    index: &'a Index<'a>,
    tree: &'a Tree,
    /// The aliases that are being followed, so that a cycle of them ends.
    open_aliases: Vec<ItemId>,
    /// For each path so far, the items that it may mean.
    groups: Vec<Vec<ItemId>>,
}

impl TypeCollector<'_> {
    fn visit(&mut self, node: Node, scope: ScopeId) {
        let is_whole_path =
            node.kind() == PATH && !node.has_parent(PATH) && !node.has_parent(MACRO_CALL);
        if is_whole_path {
            let path = Path::of(node);
            if !is_generic_parameter(node, &path) {
                let resolution = self.index.resolve(scope, &path, Namespace::Types);
                // `<T as Trait>::Output` may be any type, whatever it names.
                if resolution.len < path.names.len() {
                    return;
                }
                self.record(&resolution.found);
            }
        }
        for child in node.children() {
            self.visit(child, scope);
        }
    }

    fn record(&mut self, found: &Found) {
        let index = self.index;
        let items: Vec<ItemId> = found.items().collect();
        if let [alias] = items[..]
            && index[alias].kind == ItemKind::Alias
        {
            self.follow_alias(alias);
            return;
        }

        let are_all_ours = !items.is_empty() && items.len() == found.targets.len();
        let are_all_types =
            items.iter().all(|&id| matches!(index[id].kind, ItemKind::Type | ItemKind::Trait));
        if are_all_ours && are_all_types {
            self.groups.push(items);
        }
    }

    fn follow_alias(&mut self, alias: ItemId) {
        if self.open_aliases.contains(&alias) {
            return;
        }
        let item = &self.index[alias];
        let Some(aliased) = self.tree.node(item.node).child(EQ).and_then(Node::next) else {
            return;
        };
        self.open_aliases.push(alias);
        self.visit(aliased, item.scope);
        self.open_aliases.pop();
    }
}

/// Whether `path`, which stands at `node`, starts with `Self` or a generic parameter.
pub fn is_generic_parameter(node: Node, path: &Path) -> bool {
    if path.start != Start::Scope {
        return false;
    }
    let Some(first) = path.names.first() else { return false };

    for item in node.ancestors().filter(|ancestor| may_have_generics(ancestor.kind())) {
        if let Some(parameters) = item.child(GENERIC_PARAM_LIST)
            && parameters.parts().any(|parameter| parameter.name() == Some(first.token.name()))
        {
            return true;
        }
        // Only a member sees the parameters of the item around it.
        if !item.is_member() {
            break;
        }
    }
    first.token.kind == SELF_TYPE_KW
}

/// Whether this kind of item has generic parameters of its own, or hides those around it.
fn may_have_generics(kind: SyntaxKind) -> bool {
    matches!(kind, FN | IMPL | TRAIT | STRUCT | ENUM | UNION | TYPE_ALIAS | CONST | STATIC)
}
