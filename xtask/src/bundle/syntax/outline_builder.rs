//! Walks a syntax tree and lists its items.

use proc_macro2::{Span, TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Ident, Item, UseTree};

use super::macros::Macros;
use super::outline::{Kind, Node, NodeId, Path, Visibility};

/// A call that takes more expansions than this is left opaque.
const MOST_EXPANSIONS: usize = 200;

pub fn nodes(file: &syn::File, len: usize, expands: bool) -> Vec<Node> {
    let root = Node {
        kind: Kind::Module,
        name: "crate".to_owned(),
        range: 0..len,
        anchor: len,
        visibility: Visibility::Public,
        is_generated: false,
        parent: 0,
        children: Vec::new(),
    };
    let macros = expands.then(|| Macros::of(file));
    let mut builder = Builder {
        nodes: vec![root],
        current: 0,
        visibility: Visibility::Private,
        macros,
        call: None,
    };
    builder.visit_file(file);
    builder.nodes
}

struct Builder {
    nodes: Vec<Node>,
    current: NodeId,
    /// Of the item being visited.
    visibility: Visibility,
    macros: Option<Macros>,
    /// The call whose expansion is being visited.
    call: Option<NodeId>,
}

impl Builder {
    fn add(
        &mut self,
        kind: Kind,
        name: Option<&Ident>,
        span: Span,
        inside: impl FnOnce(&mut Self),
    ) {
        let (id, parent) = (self.nodes.len(), self.current);
        let (range, anchor) = match self.call.map(|call| &self.nodes[call]) {
            Some(call) => (call.range.start..call.range.start, call.anchor),
            None => (
                span.byte_range(),
                name.map_or(span.byte_range().end - 1, |name| name.span().byte_range().start),
            ),
        };
        self.nodes.push(Node {
            anchor,
            is_generated: self.call.is_some(),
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

    fn add_expansion(&mut self, call: &syn::Macro) {
        let items =
            self.macros.as_ref().and_then(|macros| macros.items(call, &mut { MOST_EXPANSIONS }));
        let Some(items) = items else { return };
        self.nodes[self.current].kind = Kind::Call;
        self.call = Some(self.current);
        items.iter().for_each(|item| self.visit_item(item));
        self.call = None;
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
            Item::Type(it) => (Kind::Alias(head_of(&it.ty).map(path_of)), Some(&it.ident), &it.vis),
            Item::Trait(it) => (Kind::Trait, Some(&it.ident), &it.vis),
            Item::Macro(it) if it.ident.is_some() => (Kind::Macro, it.ident.as_ref(), private),
            Item::Impl(it) => (impl_kind(it), None, private),
            Item::Use(it) => (Kind::Group, None, &it.vis),
            Item::ForeignMod(_) => (Kind::Group, None, private),
            _ => (Kind::Opaque, None, private),
        };
        self.visibility = visibility_of(visibility);
        if self.call.is_some() {
            // It stands or falls whole, so only a trait's members matter, as names that keep it.
            let kind = if matches!(kind, Kind::Module | Kind::Group) { Kind::Opaque } else { kind };
            let members = if let Item::Trait(it) = item { &it.items[..] } else { &[] };
            return self.add(kind, name, Span::call_site(), |this| {
                members.iter().for_each(|it| this.visit_trait_item(it))
            });
        }
        self.add(kind, name, item.span(), |this| match item {
            Item::Use(it) => {
                let root = it.leading_colon.map(|_| "::".to_owned());
                this.add_imports(&it.tree, root.into_iter().collect(), it.tree.span());
            }
            Item::Macro(it) if it.ident.is_some() => this.add_rules(it.mac.tokens.clone()),
            Item::Macro(it) => this.add_expansion(&it.mac),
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
