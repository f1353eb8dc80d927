//! The items of a file as one flat list, parents before children.

use std::ops::Range;

use proc_macro2::{Span, TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Ident, Item, UseTree};

use super::resolve::Names;
use super::text::{SyntaxError, Text};

pub type NodeId = usize;
pub type Path = Vec<String>;

#[derive(Clone, PartialEq)]
pub enum Kind {
    Module,
    ExternCrate,
    /// A function, constant or static, alone or in an impl or a trait.
    Value,
    /// A struct, enum or union, with the names of its variants.
    Type(Vec<String>),
    Alias,
    Trait,
    Macro,
    /// One rule of a macro.
    Rule,
    /// `needs` are types without which nothing can select it.
    Impl {
        of_trait: Option<Path>,
        needs: Vec<Path>,
    },
    /// One leaf of a `use`. A glob is named `*`.
    Import(Path),
    /// A `use`, a branch of one or an `extern` block: nothing without its children.
    Group,
    /// A macro call, or anything else that cannot be seen through.
    Opaque,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Visibility {
    Private,
    /// To a part of the bundle, which is taken to be the crate it came from.
    Restricted,
    Public,
}

pub struct Node {
    pub kind: Kind,
    pub name: String,
    pub range: Range<usize>,
    /// The offset of its name, where rustc points.
    pub anchor: usize,
    pub visibility: Visibility,
    /// The root is its own parent.
    pub parent: NodeId,
    pub children: Vec<NodeId>,
}

pub struct Outline {
    /// The first is the file's root module.
    pub nodes: Vec<Node>,
    /// The module that holds the inlined crates.
    pub libraries: Option<NodeId>,
    pub(super) names: Names,
}

impl Outline {
    pub fn of(text: &Text, libraries: &str) -> Result<Self, SyntaxError> {
        let root = Node {
            kind: Kind::Module,
            name: "crate".to_owned(),
            range: 0..text.len(),
            anchor: text.len(),
            visibility: Visibility::Public,
            parent: 0,
            children: Vec::new(),
        };
        let mut builder =
            Builder { nodes: vec![root], current: 0, visibility: Visibility::Private };
        builder.visit_file(&text.tree()?);
        let nodes = builder.nodes;
        let libraries = nodes[0].children.iter().copied().find(|&id| nodes[id].name == libraries);
        let mut outline = Self { nodes, libraries, names: Names::default() };
        outline.resolve_imports();
        Ok(outline)
    }

    /// The node, then those around it.
    pub fn lineage(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(id), |&id| (id != 0).then(|| self.nodes[id].parent))
    }

    /// The module that the node is, or is in.
    pub fn module_of(&self, id: NodeId) -> NodeId {
        self.lineage(id).find(|&id| self.nodes[id].kind == Kind::Module).unwrap_or(0)
    }

    /// The inlined crates, and those that are still `extern`.
    pub fn crates(&self) -> impl Iterator<Item = &Node> {
        self.libraries.iter().flat_map(|&id| &self.nodes[id].children).map(|&id| &self.nodes[id])
    }

    pub fn is_crate(&self, id: NodeId) -> bool {
        Some(self.nodes[id].parent) == self.libraries
    }

    /// The root module of the crate that the node came from.
    pub fn crate_of(&self, id: NodeId) -> NodeId {
        self.lineage(id).find(|&id| self.is_crate(id)).unwrap_or(0)
    }

    /// The innermost node around an offset.
    pub fn node_at(&self, offset: usize) -> NodeId {
        let last_started = self.nodes.partition_point(|node| node.range.start <= offset) - 1;
        self.lineage(last_started).find(|&id| offset < self.nodes[id].range.end).unwrap_or(0)
    }
}

struct Builder {
    nodes: Vec<Node>,
    current: NodeId,
    /// Of the item being visited.
    visibility: Visibility,
}

impl Builder {
    fn add(
        &mut self,
        kind: Kind,
        name: Option<&Ident>,
        span: Span,
        inside: impl FnOnce(&mut Self),
    ) {
        let (id, parent, range) = (self.nodes.len(), self.current, span.byte_range());
        self.nodes.push(Node {
            anchor: name.map_or(range.end - 1, |name| name.span().byte_range().start),
            name: name.map_or(String::new(), |name| name.unraw().to_string()),
            visibility: self.visibility,
            children: Vec::new(),
            kind,
            range,
            parent,
        });
        self.nodes[parent].children.push(id);
        self.current = id;
        inside(self);
        self.current = parent;
    }

    fn add_rules(&mut self, body: TokenStream) {
        let groups = body.into_iter().filter(|tree| matches!(tree, TokenTree::Group(_)));
        for rule in groups.map(|group| group.span()).collect::<Vec<_>>().chunks_exact(2) {
            self.add(Kind::Rule, None, rule[0].join(rule[1]).unwrap_or(rule[0]), |this| {
                this.nodes[this.current].anchor = rule[0].byte_range().start;
            });
        }
    }

    fn add_imports(&mut self, tree: &UseTree, mut path: Path, span: Span) {
        let (last, alias) = match tree {
            UseTree::Path(branch) => {
                path.push(branch.ident.unraw().to_string());
                return self.add_imports(&branch.tree, path, span);
            }
            UseTree::Group(group) => {
                return self.add(Kind::Group, None, span, |this| {
                    group
                        .items
                        .iter()
                        .for_each(|tree| this.add_imports(tree, path.clone(), tree.span()));
                });
            }
            UseTree::Name(leaf) => (Some(&leaf.ident), None),
            UseTree::Rename(leaf) => (Some(&leaf.ident), Some(leaf.rename.unraw().to_string())),
            UseTree::Glob(_) => (None, Some("*".to_owned())),
        };
        path.extend(last.filter(|name| *name != "self").map(|name| name.unraw().to_string()));
        let name = alias.or(path.last().cloned()).unwrap_or_default();
        self.add(Kind::Import(path), last, span, |this| this.nodes[this.current].name = name);
    }
}

impl Visit<'_> for Builder {
    fn visit_item(&mut self, item: &Item) {
        let private = &syn::Visibility::Inherited;
        let (kind, name, visibility) = match item {
            Item::Mod(it) => (Kind::Module, Some(&it.ident), &it.vis),
            Item::ExternCrate(it) => {
                (Kind::ExternCrate, Some(it.rename.as_ref().map_or(&it.ident, |it| &it.1)), &it.vis)
            }
            Item::Fn(it) => (Kind::Value, Some(&it.sig.ident), &it.vis),
            Item::Const(it) if it.ident != "_" => (Kind::Value, Some(&it.ident), &it.vis),
            Item::Static(it) => (Kind::Value, Some(&it.ident), &it.vis),
            Item::Struct(it) => (Kind::Type(Vec::new()), Some(&it.ident), &it.vis),
            Item::Union(it) => (Kind::Type(Vec::new()), Some(&it.ident), &it.vis),
            Item::Enum(it) => {
                let variants = it.variants.iter().map(|variant| variant.ident.unraw().to_string());
                (Kind::Type(variants.collect()), Some(&it.ident), &it.vis)
            }
            Item::Type(it) => (Kind::Alias, Some(&it.ident), &it.vis),
            Item::Trait(it) => (Kind::Trait, Some(&it.ident), &it.vis),
            Item::Macro(it) if it.ident.is_some() => (Kind::Macro, it.ident.as_ref(), private),
            Item::Impl(it) => (impl_kind(it), None, private),
            Item::Use(it) => (Kind::Group, None, &it.vis),
            Item::ForeignMod(_) => (Kind::Group, None, private),
            _ => (Kind::Opaque, None, private),
        };
        self.visibility = visibility_of(visibility);
        self.add(kind, name, item.span(), |this| match item {
            Item::Use(it) => {
                let root = it.leading_colon.map(|_| "::".to_owned());
                this.add_imports(&it.tree, root.into_iter().collect(), it.tree.span());
            }
            Item::Macro(it) if it.ident.is_some() => this.add_rules(it.mac.tokens.clone()),
            _ => visit::visit_item(this, item),
        });
    }

    fn visit_impl_item(&mut self, item: &syn::ImplItem) {
        let (kind, name) = member(match item {
            syn::ImplItem::Fn(it) => Some(&it.sig.ident),
            syn::ImplItem::Const(it) => Some(&it.ident),
            _ => None,
        });
        self.add(kind, name, item.span(), |this| visit::visit_impl_item(this, item));
    }

    fn visit_trait_item(&mut self, item: &syn::TraitItem) {
        let (kind, name) = member(match item {
            syn::TraitItem::Fn(it) => Some(&it.sig.ident),
            syn::TraitItem::Const(it) => Some(&it.ident),
            _ => None,
        });
        self.add(kind, name, item.span(), |this| visit::visit_trait_item(this, item));
    }

    fn visit_foreign_item(&mut self, item: &syn::ForeignItem) {
        let (kind, name) = member(match item {
            syn::ForeignItem::Fn(it) => Some(&it.sig.ident),
            syn::ForeignItem::Static(it) => Some(&it.ident),
            _ => None,
        });
        self.visibility = Visibility::Public;
        self.add(kind, name, item.span(), |_| {});
    }
}

fn member(name: Option<&Ident>) -> (Kind, Option<&Ident>) {
    (if name.is_some() { Kind::Value } else { Kind::Opaque }, name)
}

fn visibility_of(visibility: &syn::Visibility) -> Visibility {
    match visibility {
        syn::Visibility::Inherited => Visibility::Private,
        syn::Visibility::Restricted(to) if !to.path.is_ident("crate") => Visibility::Restricted,
        _ => Visibility::Public,
    }
}

fn impl_kind(item: &syn::ItemImpl) -> Kind {
    let of_trait = item.trait_.as_ref().map(|it| &it.1);
    // Inference can pick other type arguments that the program never names, but not these.
    let last = of_trait.and_then(|path| path.segments.last());
    let is_conversion =
        |name: &Ident| ["From", "TryFrom", "PartialEq", "PartialOrd"].iter().any(|it| name == it);
    let argument = last.filter(|it| is_conversion(&it.ident)).and_then(|it| match &it.arguments {
        syn::PathArguments::AngleBracketed(list) => match list.args.first()? {
            syn::GenericArgument::Type(argument) => Some(argument),
            _ => None,
        },
        _ => None,
    });
    let is_parameter = |path: &&syn::Path| {
        item.generics.type_params().any(|it| path.segments[0].ident == it.ident)
    };
    let needs = [&*item.self_ty]
        .into_iter()
        .chain(argument)
        .filter_map(head_of)
        .filter(|it| !is_parameter(it));
    Kind::Impl { of_trait: of_trait.map(path_of), needs: needs.map(path_of).collect() }
}

fn head_of(of: &syn::Type) -> Option<&syn::Path> {
    match of {
        syn::Type::Path(it) if it.qself.is_none() => Some(&it.path),
        syn::Type::Reference(it) => head_of(&it.elem),
        syn::Type::TraitObject(it) => it.bounds.iter().find_map(|bound| match bound {
            syn::TypeParamBound::Trait(bound) => Some(&bound.path),
            _ => None,
        }),
        _ => None,
    }
}

fn path_of(path: &syn::Path) -> Path {
    let root = path.leading_colon.map(|_| "::".to_owned());
    root.into_iter().chain(path.segments.iter().map(|it| it.ident.unraw().to_string())).collect()
}
