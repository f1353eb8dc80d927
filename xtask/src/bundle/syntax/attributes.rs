//! Attributes among tokens, and the code that each applies to.

use std::collections::HashSet;
use std::ops::Range;

use syn::spanned::Spanned;
use syn::visit::{self, Visit};

use super::text::SyntaxError;
use super::tokens::Tokens;

#[derive(Clone)]
pub struct Attribute<'a> {
    pub name: &'a str,
    /// The index of the name, which the arguments follow.
    pub index: usize,
    pub range: Range<usize>,
    pub is_inner: bool,
}

impl<'a> Tokens<'a> {
    fn attribute(&self, hash: usize) -> Option<Attribute<'a>> {
        if self.at(hash) != "#" {
            return None;
        }
        let is_inner = self.at(hash + 1) == "!";
        let open = hash + 1 + usize::from(is_inner);
        let range = self.span(hash, self.last_of(open));
        (self.at(open) == "[").then(|| Attribute {
            name: self.at(open + 1),
            index: open + 1,
            range,
            is_inner,
        })
    }

    pub fn attributes(&self) -> impl Iterator<Item = Attribute<'a>> {
        self.indices().filter_map(|index| self.attribute(index))
    }

    /// The first token of an item's visibility, or its `keyword` if it has none.
    pub fn visibility_start(&self, keyword: usize) -> usize {
        let previous = self.previous_tree(keyword);
        match (self.before(previous), self.at(previous)) {
            (_, "pub") => previous,
            ("pub", "(") => previous - 1,
            _ => keyword,
        }
    }

    /// The outer attributes of the item that has its `keyword` there, last first.
    pub fn attributes_of(&self, keyword: usize) -> Vec<Attribute<'a>> {
        let ending_before = |index: usize| {
            self.attribute(self.previous_tree(index).wrapping_sub(1)).filter(|it| !it.is_inner)
        };
        let last = ending_before(self.visibility_start(keyword));
        std::iter::successors(last, |attribute| ending_before(attribute.index - 2)).collect()
    }

    pub fn has_attribute(&self, keyword: usize, name: &str) -> bool {
        self.attributes_of(keyword).iter().any(|attribute| attribute.name == name)
    }
}

/// The items, statements, fields and so on that bear one of `attributes`. The arguments of a macro
/// are searched if they read as statements.
pub fn annotated_ranges(
    tokens: &Tokens,
    attributes: &[Attribute],
) -> Result<Vec<Range<usize>>, SyntaxError> {
    let starts = attributes.iter().map(|attribute| attribute.range.start).collect();
    let mut finder = Finder { starts, is_annotated: false, ranges: Vec::new() };
    if !attributes.is_empty() {
        finder.visit_file(&tokens.text.tree()?);
    }
    finder.ranges.extend(finder.is_annotated.then_some(0..tokens.text.len()));
    Ok(finder.ranges)
}

struct Finder {
    starts: HashSet<usize>,
    /// Whether the innermost element being visited has one of the attributes.
    is_annotated: bool,
    ranges: Vec<Range<usize>>,
}

macro_rules! visit_elements {
    ($($method:ident: $element:ident),*) => {$(
        fn $method(&mut self, element: &syn::$element) {
            let outer = std::mem::take(&mut self.is_annotated);
            visit::$method(self, element);
            if std::mem::replace(&mut self.is_annotated, outer) {
                self.ranges.push(element.span().byte_range());
            }
        }
    )*};
}

impl Visit<'_> for Finder {
    fn visit_attribute(&mut self, attribute: &syn::Attribute) {
        self.is_annotated |= self.starts.contains(&attribute.pound_token.span.byte_range().start);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        let statements = call.parse_body_with(syn::Block::parse_within).unwrap_or_default();
        statements.iter().for_each(|statement| self.visit_stmt(statement));
    }

    visit_elements!(
        visit_item: Item,
        visit_impl_item: ImplItem,
        visit_trait_item: TraitItem,
        visit_foreign_item: ForeignItem,
        visit_stmt: Stmt,
        visit_expr: Expr,
        visit_pat: Pat,
        visit_arm: Arm,
        visit_field: Field,
        visit_field_value: FieldValue,
        visit_field_pat: FieldPat,
        visit_variant: Variant,
        visit_fn_arg: FnArg,
        visit_generic_param: GenericParam
    );
}
