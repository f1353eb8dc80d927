//! Finds the files of a crate and of its modules, and puts them in the tree.

use std::path::PathBuf;
use std::rc::Rc;

use anyhow::{Result, ensure};
use cargo_metadata::cargo_platform::CfgExpr;

use super::attributes::{attribute_arguments, settle_attributes};
use super::cfg::settle_predicate;
use super::context::{Context, ModuleFolder};
use super::items::new_item;
use super::predicate::Predicate;
use super::program::Program;
use crate::index::ItemKind;
use crate::project::CrateId;
use crate::syntax::*;

/// More files inside one another than this can only be a loop.
const MAX_FILE_DEPTH: u32 = 4096;

/// A module that is in the tree and the index, and whose items are still to be visited.
#[derive(Debug)]
pub struct OpenModule {
    /// Its `ITEM_LIST`.
    pub body: NodeId,
    /// The context at the top of the body.
    pub context: Context,
}

#[derive(Debug)]
pub struct FileTokens {
    pub tokens: Vec<Token>,
    /// The empty token at the end, whose gap holds any closing comment.
    eof: Token,
}

/// Whether the body of a module is printed in braces. Only the binary's root is not.
#[derive(Clone, Copy, Debug)]
enum Braces {
    Shown,
    Hidden,
}

/// Reads a crate's root. A library becomes `pub mod name { … }`, and the binary a module with no
/// text of its own.
pub fn open_crate(program: &mut Program, id: CrateId) -> Result<OpenModule> {
    let krate = &program.index.project[id];
    let mut context = Context::at_root(id, program.index.next_scope(), krate.root.clone());

    let (header, braces) = match id {
        CrateId::BINARY => (String::new(), Braces::Hidden),
        _ => (format!("\npub mod {}", krate.module), Braces::Shown),
    };
    let body = read_body(program, &context, braces)?;
    let mut children = Vec::new();
    for token in synthetic_tokens(&header, program.tree.node(body).first_token()) {
        children.push(program.tree.add_leaf(token));
    }
    children.push(body);
    let module = program.tree.add(MODULE, &children);

    if let Some(platform) = &krate.platform {
        program.edits.wrap(module, &format!("#[cfg({platform})]"), "");
        let targets = Predicate::from(&platform.parse::<CfgExpr>()?);
        program.conditions.insert(module, Predicate::Platform(Box::new(targets), krate.is_built()));
    }
    if !settle_attributes(program, body, &context) {
        program.tree.set_children(body, &[]);
    }

    let mut item = new_item(program, module, ItemKind::Module, &context);
    item.name = intern(&krate.module);
    let item = program.index.add(item);
    context.scope = program.index.add_scope_inside(item);
    context.owner = Some(item);
    program.index.crates.entry(id).or_default().root = Some(context.scope);
    Ok(OpenModule { body, context })
}

/// Parses the items of the current file as the body of a module.
fn read_body(program: &mut Program, context: &Context, braces: Braces) -> Result<NodeId> {
    let FileTokens { tokens, eof } = read_file(program, context)?;
    let mut open = tokens.first().unwrap_or(&eof).beside(L_CURLY, "");
    let mut close = Token { kind: R_CURLY, text: "", ..eof };
    if let Braces::Shown = braces {
        open.gap = " ";
        open.text = "{";
        close.text = "}";
    }

    let tree = &mut program.tree;
    let mut children = vec![tree.add_leaf(open)];
    children.extend(tree.parse(&tokens, Position::Items).nodes);
    children.push(tree.add_leaf(close));
    Ok(tree.add(ITEM_LIST, &children))
}

/// Lexes the current file.
pub fn read_file(program: &mut Program, context: &Context) -> Result<FileTokens> {
    ensure!(context.depth < MAX_FILE_DEPTH, "{} includes itself", context.file.display());
    let edition = program.index.project[context.krate].edition;
    let mut tokens = program.sources.read(&context.file, context.krate, edition)?;
    let eof = tokens.remove(tokens.len() - 1);
    Ok(FileTokens { tokens, eof })
}

/// Reads a `mod name;` or a `mod name { … }`. Returns `None` if no machine compiles it.
pub fn open_module(
    program: &mut Program,
    id: NodeId,
    context: &Context,
) -> Result<Option<OpenModule>> {
    let node = program.tree.node(id);
    let name = node.name().unwrap_or_default();
    let semicolon = node.child(SEMICOLON).map(|semicolon| semicolon.id);
    let explicit_path = take_path_attribute(program, id).map(|path| context.folder.base.join(path));

    let mut inside = context.clone();
    if let Some(semicolon) = semicolon {
        enter_module_file(&mut inside, name, explicit_path);
        program.edits.force_expansion(id);
        program.tree.remove(semicolon);
        // A module for another target may have no file at all.
        if !inside.file.exists() && !program.conditions_of(program.tree.node(id)).is_empty() {
            program.tree.remove(id);
            return Ok(None);
        }
        let body = read_body(program, &inside, Braces::Shown)?;
        program.tree.append(id, body);
    } else {
        let base = explicit_path.unwrap_or_else(|| context.folder.default_path().join(name));
        inside.folder = Rc::new(ModuleFolder { base, subfolder: None });
    }

    let Some(body) = program.tree.node(id).child(ITEM_LIST) else { return Ok(None) };
    let body = body.id;
    if !settle_attributes(program, body, context) {
        return Ok(None);
    }

    let item = program.index.add(new_item(program, id, ItemKind::Module, context));
    program.index.declare(context.scope, item);
    inside.scope = program.index.add_scope_inside(item);
    inside.owner = Some(item);
    Ok(Some(OpenModule { body, context: inside }))
}

/// Removes every `#[path]` of a module, and returns the value of the first.
fn take_path_attribute(program: &mut Program, module: NodeId) -> Option<String> {
    let mut paths = Vec::new();
    let mut attributes = Vec::new();
    for attribute in program.tree.node(module).attributes() {
        if let Some(path) = path_value(&attribute.meta()) {
            paths.push(path);
            attributes.push(attribute.id);
        }
    }
    for attribute in attributes {
        program.tree.remove(attribute);
    }
    paths.into_iter().next()
}

/// Moves `context` into the file of `mod name;`: its `#[path]`, `name.rs` or `name/mod.rs`.
fn enter_module_file(context: &mut Context, name: &'static str, explicit_path: Option<PathBuf>) {
    if let Some(path) = explicit_path {
        context.enter_file(path, None);
        return;
    }
    let folder = context.folder.default_path();
    let flat_file = folder.join(format!("{name}.rs"));
    if flat_file.is_file() {
        context.enter_file(flat_file, Some(name));
    } else {
        context.enter_file(folder.join(name).join("mod.rs"), None);
    }
}

/// A `#[cfg_attr(predicate, path = "…")]`.
#[derive(Debug)]
struct ConditionalPath {
    attribute: NodeId,
    predicate: Vec<NodeId>,
    path: String,
}

impl ConditionalPath {
    fn of(attribute: Node) -> Option<Self> {
        if attribute.attribute_name() != "cfg_attr" {
            return None;
        }
        let meta = attribute.meta();
        let [predicate, inner] = attribute_arguments(&meta)[..] else { return None };
        let path = path_value(inner)?;
        Some(Self { attribute: attribute.id, predicate: Node::ids(predicate), path })
    }
}

/// Where the judge's `cfg`s pick a module's `#[path]`, replaces the module by a copy for each path
/// and one for none, and returns the copies.
pub fn copy_for_each_path(
    program: &mut Program,
    id: NodeId,
    context: &Context,
) -> Option<Vec<NodeId>> {
    let attributes = program.tree.node(id).children_of(ATTR);
    let choices: Vec<ConditionalPath> = attributes.filter_map(ConditionalPath::of).collect();
    if choices.is_empty() {
        return None;
    }

    let mut conditions = Vec::new();
    let mut path_attributes = Vec::new();
    for ConditionalPath { attribute, predicate, path } in choices {
        program.tree.remove(attribute);
        conditions.push(settle_predicate(program, &predicate, context));
        path_attributes.push(format!("#[path={path:?}]"));
    }
    conditions.push(Predicate::TRUE);
    path_attributes.push(String::new());

    let module = program.tree.node(id).tokens();
    let mut copies = Vec::new();
    for (condition, attribute) in Predicate::first_of(conditions).iter().zip(path_attributes) {
        let mut tokens = synthetic_tokens(&format!("\n#[cfg({condition})]{attribute}"), &module[0]);
        tokens.extend(&module);
        copies.extend(program.tree.parse(&tokens, Position::Items).nodes);
    }
    program.replace_by_copies(id, &copies);
    Some(copies)
}

/// The value of `path = "…"`.
fn path_value(leaves: &[Node]) -> Option<String> {
    match leaves {
        [key, _equals, value] if key.first_token().text == "path" => {
            string_value(value.first_token().text)
        }
        _ => None,
    }
}
