//! Finds the files of a crate and of its modules, and puts them in the tree.

use std::path::PathBuf;
use std::rc::Rc;

use anyhow::{Result, ensure};
use cargo_metadata::cargo_platform::CfgExpr;

use super::attributes::{settle_attributes, settle_predicate};
use super::context::{Context, Folder, Patience, TextScope};
use super::items::describe;
use super::{Predicate, Program};
use crate::index::{Item, ItemKind};
use crate::project::CrateId;
use crate::syntax::*;

/// More files inside one another than this can only be a loop.
const DEEPEST: u32 = 4096;

/// Reads a crate's root, and returns its body with the context there. A library becomes
/// `pub mod name { … }`, and the binary a module with no text of its own.
pub fn open_crate(program: &mut Program, krate: CrateId) -> Result<(NodeId, Context)> {
    let of = &program.index.project[krate];
    let mut context = Context {
        krate,
        scope: program.index.next_scope(),
        owner: None,
        macros: TextScope::default(),
        file: Rc::default(),
        folder: Rc::new(Folder { base: PathBuf::new(), subfolder: None }),
        depth: 0,
        procedures_deep: 0,
        patience: Patience::UntilCrateIsRead,
    };
    context.enter_file(of.root.clone(), None);
    let is_library = krate != CrateId::BINARY;
    let body = read_body(program, &context, if is_library { ["{", "}"] } else { ["", ""] })?;
    let head = if is_library { format!("\npub mod {}", of.module) } else { String::new() };
    let head = own_tokens(&head, program.tree.node(body).first());
    let tree = &mut program.tree;
    let children: Vec<NodeId> =
        head.into_iter().map(|token| tree.add_leaf(token)).chain([body]).collect();
    let module = tree.add(MODULE, &children);
    if let Some(platform) = &of.platform {
        program.edits.wrap(module, &format!("#[cfg({platform})]"), "");
        let targets = Predicate::from(&platform.parse::<CfgExpr>()?);
        program.conditions.insert(module, Predicate::Platform(targets.into(), of.is_built()));
    }
    if !settle_attributes(program, body, &context) {
        program.tree.set_children(body, &[]);
    }

    let item = describe(program, module, ItemKind::Module, &context);
    let index = &mut program.index;
    let item = index.add(Item { name: intern(&of.module), ..item });
    index.crates.entry(krate).or_default().root = Some(context.scope);
    (context.scope, context.owner) = (index.add_scope(item, None), Some(item));
    Ok((body, context))
}

/// The items of the current file between `braces`, as the body of a module.
fn read_body(
    program: &mut Program,
    context: &Context,
    [open, close]: [&'static str; 2],
) -> Result<NodeId> {
    let (tokens, end) = read_file(program, context)?;
    let tree = &mut program.tree;
    let start = Token {
        gap: if open.is_empty() { "" } else { " " },
        ..tokens.first().unwrap_or(&end).beside(L_CURLY, open)
    };
    let mut children = vec![tree.add_leaf(start)];
    children.extend(tree.parse(&tokens, Position::Items).nodes);
    children.push(tree.add_leaf(Token { kind: R_CURLY, text: close, ..end }));
    Ok(tree.add(ITEM_LIST, &children))
}

/// The tokens of the current file, and the empty one at its end.
pub fn read_file(program: &mut Program, context: &Context) -> Result<(Vec<Token>, Token)> {
    ensure!(context.depth < DEEPEST, "{} includes itself", context.file.display());
    let edition = program.index.project[context.krate].edition;
    let mut tokens = program.sources.read(&context.file, context.krate, edition)?;
    let end = tokens.remove(tokens.len() - 1);
    Ok((tokens, end))
}

/// Reads a module, and returns its body with the context there, unless no machine compiles it.
pub fn open_module(
    program: &mut Program,
    id: NodeId,
    context: &Context,
) -> Result<Option<(NodeId, Context)>> {
    let node = program.tree.node(id);
    let attributes: Vec<Node> =
        node.attributes().filter(|it| path_in(&it.meta()).is_some()).collect();
    let path = attributes
        .first()
        .and_then(|it| path_in(&it.meta()))
        .map(|it| context.folder.base.join(it));
    let (name, semicolon) =
        (node.name().unwrap_or_default(), node.child(SEMICOLON).map(|it| it.id));
    for attribute in Vec::from_iter(attributes.iter().map(|it| it.id)) {
        program.tree.remove(attribute);
    }

    let mut inside = context.clone();
    let default = context.folder.plain().join(name);
    if let Some(semicolon) = semicolon {
        let flat = context.folder.plain().join(format!("{name}.rs"));
        match path {
            Some(path) => inside.enter_file(path, None),
            None if flat.is_file() => inside.enter_file(flat, Some(name)),
            None => inside.enter_file(default.join("mod.rs"), None),
        }
        program.edits.force_expansion(id);
        program.tree.remove(semicolon);
        // A module for another target may have no file at all.
        if !inside.file.exists() && !program.conditions_of(program.tree.node(id)).is_empty() {
            program.tree.remove(id);
            return Ok(None);
        }
        let body = read_body(program, &inside, ["{", "}"])?;
        program.tree.append(id, body);
    } else {
        inside.folder = Rc::new(Folder { base: path.unwrap_or(default), subfolder: None });
    }

    let body = program.tree.node(id).child(ITEM_LIST).map(|it| it.id);
    let Some(body) = body.filter(|&body| settle_attributes(program, body, context)) else {
        return Ok(None);
    };
    let item = describe(program, id, ItemKind::Module, context);
    let index = &mut program.index;
    let item = index.add(item);
    index.declare(context.scope, item);
    (inside.scope, inside.owner) = (index.add_scope(item, None), Some(item));
    Ok(Some((body, inside)))
}

/// Where the judge's `cfg`s pick a module's `#[path]`, replaces it by a copy for each choice.
pub fn copy_for_each_path(
    program: &mut Program,
    id: NodeId,
    context: &Context,
) -> Option<Vec<NodeId>> {
    let mut choices = Vec::new();
    for attribute in program.tree.node(id).children_of(ATTR) {
        let leaves = attribute.meta();
        if let [name, _, arguments @ .., _] = &leaves[..]
            && name.first().text == "cfg_attr"
            && let [predicate, inner] = split_at_commas(arguments, |it| *it.first())[..]
            && let Some(path) = path_in(inner)
        {
            choices.push((
                attribute.id,
                predicate.iter().map(|it| it.id).collect::<Vec<_>>(),
                path,
            ));
        }
    }
    choices.first()?;
    let (mut selectors, mut attributes) = (Vec::new(), Vec::new());
    for (attribute, predicate, path) in choices {
        program.tree.remove(attribute);
        selectors.push(settle_predicate(program, &predicate, context));
        attributes.push(format!("#[path={path:?}]"));
    }
    selectors.push(Predicate::Known(true));
    attributes.push(String::new());

    let (tokens, mut copies) = (program.tree.node(id).tokens(), Vec::new());
    for (condition, attribute) in Predicate::first_of(selectors).into_iter().zip(attributes) {
        let head = own_tokens(&format!("\n#[cfg({condition})]{attribute}"), &tokens[0]);
        copies.extend(program.tree.parse(&[head, tokens.clone()].concat(), Position::Items).nodes);
    }
    program.replace(id, &copies);
    Some(copies)
}

/// The value of `path = "…"`.
fn path_in(leaves: &[Node]) -> Option<String> {
    match leaves {
        [key, _, value] if key.first().text == "path" => string_value(value.first().text),
        _ => None,
    }
}
