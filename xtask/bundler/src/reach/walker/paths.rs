//! Splits a path into a prefix that name resolution can follow, and the members after it, which
//! take type information to resolve.

use super::state::Walker;
use crate::index::{Found, Header, ItemId, ItemKind, Namespace, Resolution, is_generic_parameter};
use crate::reach::references::Qualifier;
use crate::syntax::*;

impl Walker<'_> {
    pub(super) fn walk_path(&mut self, node: Node) {
        let Some(parent) = node.parent() else { return };
        if self.program.index[self.item].kind == ItemKind::Derive {
            self.walk_attribute_path(node);
            return;
        }

        let path = Path::of(node);
        let is_variable = parent.kind() == PATH_EXPR && self.path_refers_to_variable(&path);
        if !is_variable {
            let is_value = matches!(parent.kind(), PATH_EXPR | PATH_PAT | TUPLE_STRUCT_PAT);
            // A generic argument may be a constant, and an unknown macro may take anything.
            let may_be_either = parent.has_parent(TYPE_ARG) || parent.has_parent(TOKEN_TREE);
            if is_value || may_be_either {
                self.record_path(node, &path, Namespace::Values);
            }
            if !is_value || may_be_either {
                self.record_path(node, &path, Namespace::Types);
            }
        }

        // Each segment may have generic arguments, with paths of their own.
        for prefix in std::iter::successors(Some(node), |prefix| prefix.child(PATH)) {
            if let Some(segment) = prefix.child(PATH_SEGMENT) {
                self.walk_children(segment);
            }
        }
    }

    fn path_refers_to_variable(&mut self, path: &Path) -> bool {
        let Some(name) = path.bare_name() else { return false };
        let leaf = self.program.tree.node(path.names[0].id);
        self.refer_to_variable(name.name(), leaf)
    }

    /// Records what the prefix of a path resolves to, and a mention for each name after it.
    fn record_path(&mut self, node: Node, path: &Path, namespace: Namespace) {
        let name_count = path.names.len();
        let starts_at_parameter =
            is_generic_parameter(node, path) && (namespace == Namespace::Types || name_count > 1);
        let resolution = if starts_at_parameter {
            Resolution { len: 1, ..Resolution::default() }
        } else {
            self.program.index.resolve(self.scope, path, namespace)
        };
        self.record_uses(&resolution.found, node);
        self.record_anchor(path, resolution.head);

        // In an outside path, the last two names may be members that a trait of ours adds. The
        // first name never is.
        let is_outside = resolution.found.items().next().is_none() && path.start != Start::Type;
        let first_member =
            if is_outside { name_count.saturating_sub(2).max(1) } else { resolution.len };

        for (position, name) in path.names.iter().enumerate().skip(first_member) {
            let is_type = position + 1 < name_count || namespace == Namespace::Types;
            let follows_associated_type =
                position > first_member && (starts_at_parameter || !is_outside);
            if is_type {
                self.record_mention(name.id, Qualifier::OfType);
            } else if follows_associated_type || path.start == Start::Type {
                self.record_mention(name.id, Qualifier::Unknown);
            } else {
                for qualifier in self.qualifiers(node, path, &resolution.found) {
                    self.record_mention(name.id, qualifier);
                }
            }
        }
    }

    /// What may stand before the last name of a path such as `Graph::new` or `Self::new`.
    fn qualifiers(&self, node: Node, path: &Path, found: &Found) -> Vec<Qualifier> {
        if path.names[0].token.kind == SELF_TYPE_KW {
            return match self.self_types(node) {
                Some(self_types) => self_types.into_iter().map(Qualifier::Own).collect(),
                None => vec![Qualifier::Unknown],
            };
        }

        let mut qualifiers = Vec::new();
        for id in found.items() {
            qualifiers.push(match self.program.index[id].kind {
                ItemKind::Alias => Qualifier::Unknown,
                _ => Qualifier::Own(id),
            });
        }
        qualifiers.push(Qualifier::Other);
        qualifiers
    }

    /// What `Self` may mean at a node, if that is in an impl for a type of ours.
    fn self_types(&self, node: Node) -> Option<Vec<ItemId>> {
        let header = node.ancestors().find_map(Header::of)?;
        let types = self.program.index.types_in(&self.program.tree, header.self_type, self.scope);
        types.into_iter().next()
    }
}
