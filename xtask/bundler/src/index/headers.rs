//! What the header of an impl is about: its trait, its type, and our own types in them.

use super::{Index, ItemId, ItemKind, Namespace, ScopeId};
use crate::syntax::*;

#[derive(Debug)]
pub struct Header<'a> {
    /// The trait as it is written, unless the impl is inherent.
    pub of_trait: Option<Node<'a>>,
    pub self_type: Node<'a>,
}

impl<'a> Header<'a> {
    pub fn of(node: Node<'a>) -> Option<Self> {
        let is_type = |it: &Node| {
            !matches!(it.kind(), GENERIC_PARAM_LIST | WHERE_CLAUSE | ASSOC_ITEM_LIST | VISIBILITY)
        };
        let mut types = node.parts().filter(is_type).map(Self::unwrapped);
        let first = types.next().filter(|_| node.kind() == IMPL)?;
        Some(match types.next() {
            Some(self_type) => Self { of_trait: Some(first), self_type },
            None => Self { of_trait: None, self_type: first },
        })
    }

    /// A type without the parentheses and macro calls around it.
    pub fn unwrapped(mut node: Node<'a>) -> Node<'a> {
        while let (PAREN_TYPE | MACRO_TYPE | MACRO_CALL | MACRO_ITEMS | TYPE_ARG, Some(inner)) =
            (node.kind(), node.parts().last())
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
        self.types_within(tree, node, scope, &mut Vec::new())
    }

    fn types_within(
        &self,
        tree: &Tree,
        node: Node,
        scope: ScopeId,
        aliases: &mut Vec<ItemId>,
    ) -> Vec<Vec<ItemId>> {
        let mut groups = Vec::new();
        node.walk(&mut |part| {
            if part.kind() == PATH && !part.is_in(PATH) && !part.is_in(MACRO_CALL) {
                let path = Path::of(part);
                if is_generic_parameter(part, &path) {
                    return true;
                }
                let resolution = self.resolve(scope, &path, Namespace::Types);
                // `<T as Trait>::Output` may be any type, whatever it names.
                if resolution.len < path.names.len() {
                    return false;
                }
                let items: Vec<ItemId> = resolution.found.items().collect();
                match items[..] {
                    [alias] if self[alias].kind == ItemKind::Alias && !aliases.contains(&alias) => {
                        aliases.push(alias);
                        let meaning = tree.node(self[alias].node).child(EQ).and_then(Node::next);
                        groups.extend(meaning.into_iter().flat_map(|it| {
                            self.types_within(tree, it, self[alias].scope, aliases)
                        }));
                        aliases.pop();
                    }
                    [_, ..]
                        if items.len() == resolution.found.targets.len()
                            && items.iter().all(|&id| {
                                matches!(self[id].kind, ItemKind::Type | ItemKind::Trait)
                            }) =>
                    {
                        groups.push(items)
                    }
                    _ => {}
                }
            }
            true
        });
        groups
    }
}

/// Whether `path`, which stands at `node`, starts with `Self` or a generic parameter.
pub fn is_generic_parameter(node: Node, path: &Path) -> bool {
    let Some(Leaf { token: first, .. }) = path.names.first().filter(|_| path.start == Start::Scope)
    else {
        return false;
    };
    for around in node.ancestors() {
        let is_item = matches!(
            around.kind(),
            FN | IMPL | TRAIT | STRUCT | ENUM | UNION | TYPE_ALIAS | CONST | STATIC
        );
        if !is_item {
            continue;
        }
        let mut parameters = around.child(GENERIC_PARAM_LIST).into_iter().flat_map(Node::parts);
        if parameters.any(|parameter| parameter.name() == Some(first.name())) {
            return true;
        }
        // Only a member sees the parameters of the item around it.
        if !around.is_member() {
            break;
        }
    }
    first.kind == SELF_TYPE_KW
}
