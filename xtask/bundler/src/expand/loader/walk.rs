//! Reads a crate from top to bottom, and gives each node to the step that deals with its kind.

use std::mem;

use anyhow::Result;

use super::state::{BareImport, Loader};
use crate::expand::arguments::{parse_attribute, parse_types};
use crate::expand::attributes::settle_attributes;
use crate::expand::calls::define_macro;
use crate::expand::context::Context;
use crate::expand::items::{
    declare_derives, declare_extern_crate, declare_imports, declare_item, declare_variants,
    derive_lists,
};
use crate::expand::modules::{copy_for_each_path, open_crate, open_module};
use crate::expand::procedural::{
    WaitingNode, attribute_paths, copy_for_each_choice, declare_procedure, may_generate_procedures,
};
use crate::index::ItemKind;
use crate::project::CrateId;
use crate::syntax::*;

impl Loader<'_> {
    pub fn load_crate(&mut self, krate: CrateId) -> Result<()> {
        // The crate that has named this one is only half read, and goes on afterwards.
        let outer_waiting_calls = mem::take(&mut self.waiting_calls);
        let outer_bare_imports = mem::take(&mut self.bare_imports);

        let mut root = open_crate(&mut self.program, krate)?;
        self.visit_children(root.body, &mut root.context)?;
        self.expand_waiting_calls(krate)?;

        self.waiting_calls = outer_waiting_calls;
        self.bare_imports = outer_bare_imports;
        Ok(())
    }

    /// Loads the dependency that `name` may mean at `node`.
    pub fn load_dependency(&mut self, name: &str, node: NodeId, context: &Context) -> Result<()> {
        let project = self.project();
        let Some(&dependency) = project[context.krate].dependencies.get(name) else {
            return Ok(());
        };
        self.program.crate_paths.push((node, context.scope));
        let is_loaded = self.program.index.root(dependency).is_some();
        if project[dependency].is_read() && !is_loaded {
            self.load_crate(dependency)?;
        }
        Ok(())
    }

    pub fn visit_children(&mut self, id: NodeId, context: &mut Context) -> Result<()> {
        let children = self.node(id).children().filter(|child| child.token().is_none());
        let children: Vec<NodeId> = children.map(|child| child.id).collect();
        self.visit_all(&children, context)
    }

    fn visit_all(&mut self, nodes: &[NodeId], context: &mut Context) -> Result<()> {
        for &node in nodes {
            self.visit(node, context)?;
        }
        Ok(())
    }

    /// Deals with a node's attributes, and then visits it unless they remove it or make it wait.
    fn visit(&mut self, id: NodeId, context: &mut Context) -> Result<()> {
        let node = self.node(id);
        if node.token().is_some() || node.is_removed() {
            return Ok(());
        }
        if !node.has(ATTR) {
            return self.visit_settled(id, context);
        }

        let project = self.project();
        let may_have_macro = takes_attribute_macros(node)
            && project.has_procedural_macros()
            && !project[context.krate].is_procedural();
        if may_have_macro && let Some(copies) = copy_for_each_choice(&mut self.program, id, context)
        {
            return self.visit_all(&copies, context);
        }

        let is_compiled = settle_attributes(&mut self.program, id, context);
        if !is_compiled {
            return Ok(());
        }
        if may_have_macro {
            let paths = attribute_paths(self.node(id));
            if !paths.is_empty() {
                return self.wait_for_attributes(id, &paths, context);
            }
        }
        self.visit_settled(id, context)
    }

    /// Sets an item aside until the crate's imports are known, since the attributes with these
    /// `paths` may be procedural macros.
    fn wait_for_attributes(
        &mut self,
        item: NodeId,
        paths: &[NodeId],
        context: &mut Context,
    ) -> Result<()> {
        self.visit_all(paths, context)?;
        let waiting = WaitingNode::reserve(item, context, &mut self.text_scopes);
        self.procedures.waiting_items.push(waiting);
        Ok(())
    }

    /// Visits a node whose attributes have been dealt with.
    pub fn visit_settled(&mut self, id: NodeId, context: &mut Context) -> Result<()> {
        // Of a crate of procedural macros, only the names of the macros matter.
        if self.project()[context.krate].is_procedural() {
            let is_macro = declare_procedure(&mut self.program, &mut self.procedures, id, context);
            if is_macro || !may_generate_procedures(self.node(id)) {
                return Ok(());
            }
        }

        let node = self.node(id);
        match node.kind() {
            MODULE => self.visit_module(id, context),
            MACRO_CALL => self.visit_call(id, context),
            MACRO_RULES => {
                define_macro(&mut self.program, &mut self.text_scopes, id, context);
                Ok(())
            }
            USE => self.visit_use(id, context),
            EXTERN_CRATE => self.visit_extern_crate(id, context),
            FN | CONST | STATIC | STRUCT | ENUM | UNION | TYPE_ALIAS | TRAIT | IMPL
            | EXTERN_BLOCK => self.visit_item(id, context),
            META => {
                parse_attribute(&mut self.program, id);
                self.visit_children(id, context)
            }
            STMT_LIST => self.visit_block(id, context),
            PATH if may_name_crate(node) => self.visit_first_segment(id, context),
            _ => self.visit_children(id, context),
        }
    }

    fn visit_module(&mut self, id: NodeId, context: &mut Context) -> Result<()> {
        if let Some(copies) = copy_for_each_path(&mut self.program, id, context) {
            return self.visit_all(&copies, context);
        }
        let Some(mut module) = open_module(&mut self.program, id, context)? else {
            return Ok(());
        };
        self.visit_children(module.body, &mut module.context)?;
        if self.node(id).attribute("macro_use").is_some() {
            context.macros = module.context.macros;
        }
        Ok(())
    }

    fn visit_use(&mut self, id: NodeId, context: &mut Context) -> Result<()> {
        self.visit_children(id, context)?;
        for import in declare_imports(&mut self.program, id, context) {
            self.bare_imports.push(BareImport { import, macros: context.macros });
        }
        Ok(())
    }

    fn visit_extern_crate(&mut self, id: NodeId, context: &Context) -> Result<()> {
        let name = self.node(id).name().unwrap_or_default();
        self.load_dependency(name, id, context)?;
        declare_extern_crate(&mut self.program, id, context);
        Ok(())
    }

    fn visit_item(&mut self, id: NodeId, context: &mut Context) -> Result<()> {
        let item = declare_item(&mut self.program, id, context);
        let mut inside = Context { owner: Some(item), ..context.clone() };
        if self.program.index[item].kind == ItemKind::Type {
            self.visit_derives(id, &inside, context);
        }
        self.visit_children(id, &mut inside)?;
        declare_variants(&mut self.program, item, &inside);
        Ok(())
    }

    /// Enters the derives of a type. Each may be a procedural macro, whose output would stand
    /// beside the type, in the context `outside`.
    fn visit_derives(&mut self, id: NodeId, inside: &Context, outside: &mut Context) {
        for list in derive_lists(self.node(id)) {
            parse_types(&mut self.program, list);
            let derives = declare_derives(&mut self.program, list, inside);
            if self.project().has_procedural_macros() {
                for derive in derives {
                    let waiting = WaitingNode::reserve(derive, outside, &mut self.text_scopes);
                    self.procedures.waiting_derives.push(waiting);
                }
            }
        }
    }

    /// A block gets a scope of its own only if it may declare items.
    fn visit_block(&mut self, id: NodeId, context: &Context) -> Result<()> {
        let mut inside = context.clone();
        if let Some(owner) = context.owner
            && self.node(id).parts().any(may_declare_items)
        {
            inside.scope = self.program.index.add_block_scope(id, owner, context.scope);
        }
        self.visit_children(id, &mut inside)
    }

    /// Visits the start of a path, and loads the crate that it may name.
    fn visit_first_segment(&mut self, id: NodeId, context: &mut Context) -> Result<()> {
        if let Some(&Leaf { token, .. }) = Path::of(self.node(id)).names.first() {
            if token.text == "$crate" {
                let krate = self.program.sources.owner(token.origin);
                self.program.index.dollar_crates.insert(token.origin, krate);
            }
            self.load_dependency(token.name(), id, context)?;
        }
        self.visit_children(id, context)
    }
}

/// Whether a `PATH` node is the first segment of a longer path, or of an import.
fn may_name_crate(path: Node) -> bool {
    !path.has(PATH) && (path.has_parent(PATH) || path.has_parent(USE_TREE))
}

/// Whether a statement is an item, or a macro call that may become one.
fn may_declare_items(statement: Node) -> bool {
    match statement.kind() {
        EXPR_STMT => statement.has(MACRO_EXPR),
        LET_STMT => false,
        MACRO_EXPR => true,
        _ => !statement.is_expression(),
    }
}

/// Whether a procedural macro can be an attribute of the node.
fn takes_attribute_macros(node: Node) -> bool {
    match node.kind() {
        CONST | ENUM | EXTERN_BLOCK | FN | IMPL | MACRO_CALL | MACRO_RULES | STATIC | STRUCT
        | TRAIT | TYPE_ALIAS | UNION | USE => true,
        MODULE => node.has(ITEM_LIST),
        _ => false,
    }
}
