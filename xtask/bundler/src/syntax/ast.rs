//! What Rust's grammar says about a node: its name, its attributes, and the role that it has.

use ra_ap_parser::SyntaxKind::*;

use super::tree::Node;

impl<'a> Node<'a> {
    /// The children that are neither tokens nor attributes, such as the operands of an expression.
    pub fn parts(self) -> impl Iterator<Item = Self> + use<'a> {
        self.children().filter(|child| child.token().is_none() && child.kind() != ATTR)
    }

    /// The leaf of the name that the node defines or, as a method call does, refers to.
    pub fn name_leaf(self) -> Option<Self> {
        let name = self.children().find(|child| matches!(child.kind(), NAME | NAME_REF))?;
        name.children().find(|leaf| leaf.has_text())
    }

    /// Whether this is a leaf other than the invisible delimiter of a macro's fragment.
    fn has_text(self) -> bool {
        self.token().is_some_and(|token| !token.text.is_empty())
    }

    /// The text of the `name_leaf`, without any `r#`.
    pub fn name(self) -> Option<&'static str> {
        Some(self.name_leaf()?.token()?.name())
    }

    /// Whether a macro wrote the node, or was given it.
    pub fn is_in_expansion(self) -> bool {
        self.ancestors().any(|node| node.kind() == MACRO_ITEMS)
    }

    /// Whether an item is a member of a trait or an impl, even if a macro call there wrote it.
    pub fn is_member(self) -> bool {
        let mut enclosing_kinds = self.ancestors().skip(1).map(Self::kind);
        let container = enclosing_kinds.find(|kind| !matches!(kind, MACRO_ITEMS | MACRO_CALL));
        container == Some(ASSOC_ITEM_LIST)
    }

    /// The attributes before the node, and for a module also those at the top of its body.
    pub fn attributes(self) -> impl Iterator<Item = Self> + use<'a> {
        let inner = self.child(ITEM_LIST).into_iter().flat_map(|body| body.children_of(ATTR));
        self.children_of(ATTR).chain(inner)
    }

    /// The first of the `attributes` that has this name.
    pub fn attribute(self, name: &str) -> Option<Self> {
        self.attributes().find(|attribute| attribute.attribute_name() == name)
    }

    /// The first word of an attribute. It is empty for any other node.
    pub fn attribute_name(self) -> &'static str {
        self.meta().first().map_or("", |leaf| leaf.first_token().text)
    }

    /// The leaves between the brackets of an attribute, without the delimiters of macro fragments.
    pub fn meta(self) -> Vec<Self> {
        let mut leaves = self.child(META).map(Self::leaves).unwrap_or_default();
        leaves.retain(|leaf| leaf.first_token().fragment.is_none());
        leaves
    }

    /// The last expression of a block's statements, which gives the block its value.
    pub fn tail(self) -> Option<Self> {
        self.parts().last().filter(|last| last.is_expression())
    }

    pub fn is_expression(self) -> bool {
        matches!(
            self.kind(),
            ARRAY_EXPR
                | AWAIT_EXPR
                | BIN_EXPR
                | BLOCK_EXPR
                | BREAK_EXPR
                | CALL_EXPR
                | CAST_EXPR
                | CLOSURE_EXPR
                | CONTINUE_EXPR
                | FIELD_EXPR
                | FOR_EXPR
                | IF_EXPR
                | INDEX_EXPR
                | LET_EXPR
                | LITERAL
                | LOOP_EXPR
                | MACRO_EXPR
                | MATCH_EXPR
                | METHOD_CALL_EXPR
                | PAREN_EXPR
                | PATH_EXPR
                | PREFIX_EXPR
                | RANGE_EXPR
                | RECORD_EXPR
                | REF_EXPR
                | RETURN_EXPR
                | TRY_EXPR
                | TUPLE_EXPR
                | UNDERSCORE_EXPR
                | WHILE_EXPR
        )
    }
}
