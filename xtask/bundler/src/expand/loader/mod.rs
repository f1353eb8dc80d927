//! The walk over a crate. It decides in which order the other steps of `expand` are applied, and is
//! the only one that recurses into code.

mod calls;

use anyhow::Result;

use super::Program;
use super::arguments::parse_attribute;
use super::attributes::settle_attributes;
use super::calls::define_macro;
use super::context::{Context, Reservation, TextScope, TextScopes};
use super::items::{
    declare_derives, declare_extern_crate, declare_imports, declare_item, declare_variants,
};
use super::modules::{copy_for_each_path, open_crate, open_module};
use super::procedural::{
    Procedures, WaitingNode, attribute_paths, copy_for_each_choice, declare_procedure,
};
use crate::index::{Index, ItemId, ItemKind};
use crate::procedural::Expander;
use crate::project::{CrateId, Project};
use crate::syntax::*;

struct Loader<'a> {
    program: Program<'a>,
    text_scopes: TextScopes,
    expander: &'a dyn Expander,
    procedures: Procedures,
    /// The calls of the current crate whose macro is not known yet.
    waiting: Vec<WaitingCall>,
    /// The current crate's imports of the form `use name;`, which may mean a `macro_rules!` macro
    /// defined earlier in the text. Each comes with the macros in scope at that point.
    bare_imports: Vec<(ItemId, TextScope)>,
}

#[derive(Debug)]
struct WaitingCall {
    id: NodeId,
    context: Context,
    /// Set if it stands where it could define macros.
    link: Option<Reservation>,
}

/// Loads the binary, and each crate as the first path to it is met.
pub fn load<'a>(project: &'a Project, expander: &'a dyn Expander) -> Result<Program<'a>> {
    let program = Program {
        sources: Sources::default(),
        tree: Tree::default(),
        index: Index::new(project),
        edits: Edits::default(),
        calls: Default::default(),
        macros: Default::default(),
        marks: Default::default(),
        conditions: Default::default(),
        predicates: Default::default(),
        asked: Default::default(),
        queries: Default::default(),
        required_variables: Default::default(),
        refusals: Vec::new(),
        hang: None,
        included: Vec::new(),
        spelled: Default::default(),
        root_attributes: Vec::new(),
        crate_paths: Vec::new(),
    };
    let mut loader = Loader {
        program,
        expander,
        procedures: Procedures::default(),
        text_scopes: TextScopes::default(),
        waiting: Vec::new(),
        bare_imports: Vec::new(),
    };
    loader.load_crate(CrateId::BINARY)?;
    Ok(loader.program)
}

impl Loader<'_> {
    fn node(&self, id: NodeId) -> Node<'_> {
        self.program.tree.node(id)
    }

    fn load_crate(&mut self, krate: CrateId) -> Result<()> {
        let interrupted =
            (std::mem::take(&mut self.waiting), std::mem::take(&mut self.bare_imports));
        let (body, mut context) = open_crate(&mut self.program, krate)?;
        self.visit_children(body, &mut context)?;
        self.expand_waiting_calls(krate)?;
        (self.waiting, self.bare_imports) = interrupted;
        Ok(())
    }

    /// Loads the dependency that `name` may mean at `node`.
    fn load_named(&mut self, name: &str, node: NodeId, context: &Context) -> Result<()> {
        let project = self.program.index.project;
        if let Some(&id) = project[context.krate].dependencies.get(name) {
            self.program.crate_paths.push((node, context.scope));
            if project[id].is_read() && self.program.index.root(id).is_none() {
                self.load_crate(id)?;
            }
        }
        Ok(())
    }

    fn visit(&mut self, id: NodeId, context: &mut Context) -> Result<()> {
        let (node, project) = (self.node(id), self.program.index.project);
        if node.token().is_some() || node.is_removed() {
            return Ok(());
        } else if !node.has(ATTR) {
            return self.visit_settled(id, context);
        }
        let may_have_macro = is_item(node)
            && project.has_procedural_macros()
            && !project[context.krate].is_procedural();
        if may_have_macro && let Some(copies) = copy_for_each_choice(&mut self.program, id, context)
        {
            return copies.into_iter().try_for_each(|copy| self.visit(copy, context));
        }
        if !settle_attributes(&mut self.program, id, context)
            || (may_have_macro && self.wait_for_attributes(id, context)?)
        {
            return Ok(());
        }
        self.visit_settled(id, context)
    }

    /// Visits a node whose attributes have been dealt with.
    fn visit_settled(&mut self, id: NodeId, context: &mut Context) -> Result<()> {
        if self.program.index.project[context.krate].is_procedural()
            && !declare_procedure(&mut self.program, &mut self.procedures, id, context)
        {
            return Ok(());
        }
        let node = self.node(id);
        match node.kind() {
            MODULE => self.visit_module(id, context),
            MACRO_CALL => self.visit_call(id, context),
            MACRO_RULES => {
                define_macro(&mut self.program, &mut self.text_scopes, id, context);
                Ok(())
            }
            USE => {
                self.visit_children(id, context)?;
                let bare = declare_imports(&mut self.program, id, context);
                self.bare_imports.extend(bare.into_iter().map(|import| (import, context.macros)));
                Ok(())
            }
            EXTERN_CRATE => {
                let name = node.name_leaf().map_or("", |it| it.first().name());
                self.load_named(name, id, context)?;
                declare_extern_crate(&mut self.program, id, context);
                Ok(())
            }
            FN | CONST | STATIC | STRUCT | ENUM | UNION | TYPE_ALIAS | TRAIT | IMPL
            | EXTERN_BLOCK => self.visit_item(id, context),
            META => {
                parse_attribute(&mut self.program, id);
                self.visit_children(id, context)
            }
            STMT_LIST => {
                let mut inside = context.clone();
                if let Some(owner) = context.owner.filter(|_| node.parts().any(may_declare)) {
                    inside.scope = self.program.index.add_scope(owner, Some(context.scope));
                    self.program.index.blocks.insert(id, inside.scope);
                }
                self.visit_children(id, &mut inside)
            }
            PATH if !node.has(PATH) && (node.is_in(PATH) || node.is_in(USE_TREE)) => {
                if let Some(&Leaf { token: first, .. }) = Path::of(node).names.first() {
                    self.note_dollar_crate(&first);
                    self.load_named(first.name(), id, context)?;
                }
                self.visit_children(id, context)
            }
            _ => self.visit_children(id, context),
        }
    }

    /// Sets an item aside until the crate's imports are known, if it has an unknown attribute that
    /// may be a procedural macro. Returns whether it was set aside.
    fn wait_for_attributes(&mut self, id: NodeId, context: &mut Context) -> Result<bool> {
        let paths = attribute_paths(self.node(id));
        paths.iter().try_for_each(|&path| self.visit(path, context))?;
        if !paths.is_empty() {
            self.procedures.items.push(WaitingNode::reserve(id, context, &mut self.text_scopes));
        }
        Ok(!paths.is_empty())
    }

    fn visit_module(&mut self, id: NodeId, context: &mut Context) -> Result<()> {
        if let Some(copies) = copy_for_each_path(&mut self.program, id, context) {
            return copies.into_iter().try_for_each(|copy| self.visit(copy, context));
        }
        let Some((body, mut inside)) = open_module(&mut self.program, id, context)? else {
            return Ok(());
        };
        self.visit_children(body, &mut inside)?;
        if self.node(id).attribute("macro_use").is_some() {
            context.macros = inside.macros;
        }
        Ok(())
    }

    fn visit_item(&mut self, id: NodeId, context: &mut Context) -> Result<()> {
        let item = declare_item(&mut self.program, id, context);
        let mut inside = Context { owner: Some(item), ..context.clone() };
        if self.program.index[item].kind == ItemKind::Type {
            for name in declare_derives(&mut self.program, id, &inside) {
                if self.program.index.project.has_procedural_macros() {
                    self.procedures.derives.push(WaitingNode::reserve(
                        name,
                        context,
                        &mut self.text_scopes,
                    ));
                }
            }
        }
        self.visit_children(id, &mut inside)?;
        declare_variants(&mut self.program, item, &inside);
        Ok(())
    }

    fn visit_children(&mut self, id: NodeId, context: &mut Context) -> Result<()> {
        let children = self.node(id).children().filter(|child| child.token().is_none());
        let children: Vec<NodeId> = children.map(|child| child.id).collect();
        children.into_iter().try_for_each(|child| self.visit(child, context))
    }

    fn note_dollar_crate(&mut self, token: &Token) {
        if token.text == "$crate" {
            self.program
                .index
                .dollar_crates
                .insert(token.origin, self.program.sources.owner(token.origin));
        }
    }
}

/// Whether a statement is an item, or a macro call that may become one.
fn may_declare(statement: Node) -> bool {
    match statement.kind() {
        EXPR_STMT => statement.has(MACRO_EXPR),
        LET_STMT => false,
        kind => kind == MACRO_EXPR || !statement.is_expression(),
    }
}

/// Whether a procedural macro can be an attribute of the node.
fn is_item(node: Node) -> bool {
    let kinds = [
        CONST,
        ENUM,
        EXTERN_BLOCK,
        FN,
        IMPL,
        MACRO_CALL,
        MACRO_RULES,
        STATIC,
        STRUCT,
        TRAIT,
        TYPE_ALIAS,
        UNION,
        USE,
    ];
    kinds.contains(&node.kind()) || (node.kind() == MODULE && node.has(ITEM_LIST))
}
