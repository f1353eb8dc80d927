//! The built-in macros whose value depends on where they are compiled, such as `env!` and `line!`.
//! A call is replaced by its value. One that has none is refused only if it is reached.

use std::path::PathBuf;

use super::context::Context;
use super::{Program, Query};
use crate::syntax::*;

/// Variables whose value is a path on this machine.
const LOCAL_PATHS: [&str; 3] = ["CARGO_MANIFEST_DIR", "CARGO_MANIFEST_PATH", "OUT_DIR"];

/// The text to put in the place of a call, or the reason why there is none.
type Value = Result<String, String>;

/// Whether `replace_by_value` deals with the standard macro `name`.
pub fn has_value(name: &str) -> bool {
    matches!(
        name,
        "column"
            | "env"
            | "file"
            | "include_bytes"
            | "include_str"
            | "line"
            | "module_path"
            | "option_env"
    )
}

/// `argument` is the value of the call's first argument.
pub fn replace_by_value(
    program: &mut Program,
    call: NodeId,
    name: &str,
    argument: Option<String>,
    context: &Context,
) {
    let variables = &program.index.project[context.krate].environment.from_project;
    let value = match (name, argument) {
        ("module_path", _) => Ok(module_path(program, context)),
        ("line", _) => Ok(format!("{}u32", program.sources.line_of(place(program, call)).1)),
        ("column", _) => Ok(format!("{}u32", program.sources.column_of(place(program, call)))),
        ("file", _) => file_name(program, call),
        (_, None) => Err(format!("cannot work out the argument of this {name}!")),
        ("option_env", _)
            if program.tree.node(call).tokens().iter().any(|token| token.text == "env") =>
        {
            Err("the name in this option_env! comes from another variable; write it out".to_owned())
        }
        ("option_env", Some(variable)) if !variables.contains_key(&variable) => {
            program.queries.insert(call, Query::Variable(variable));
            return;
        }
        ("option_env", Some(variable)) => variable_value(program, &variable, context)
            .map(|text| format!("::std::option::Option::Some({text})")),
        ("env", Some(variable)) => required_variable(program, variable, context),
        (_, Some(path)) => included(program, name, context.file.with_file_name("").join(path)),
    };
    match value {
        Ok(text) => {
            let parts = program.tree.node(call).children();
            let written = parts.filter(|part| matches!(part.kind(), PATH | BANG | TOKEN_TREE));
            let leaves: Vec<Node> = written.flat_map(Node::leaves).collect();
            program.edits.replace(&leaves, text);
        }
        Err(reason) => program.refuse_if_reached(call, reason),
    }
}

/// The place that `line!` tells of. For a call in a macro's rules, that is the call of that macro.
fn place(program: &Program, call: NodeId) -> Origin {
    let call = program.tree.node(call);
    // A macro may be handed the name, and write the rest of the call itself.
    let bang =
        call.child(BANG).map(Node::first).filter(|bang| program.marks.contains_key(&bang.mark));
    let mut token = bang.unwrap_or(call.child(PATH).unwrap_or(call).first());
    while let Some(source) = program.marks.get(&token.mark) {
        token = &source.call;
    }
    token.origin
}

fn file_name(program: &Program, call: NodeId) -> Value {
    match program.index.project.name_of_source(program.sources.path_of(place(program, call))) {
        Some(name) => Ok(format!("{:?}", name.display().to_string())),
        None => Err("file! is a path on this machine here, which the judge does not have".into()),
    }
}

fn module_path(program: &Program, context: &Context) -> String {
    let index = &program.index;
    let mut names = Vec::new();
    for scope in index.modules(context.scope) {
        let module = &index[index[scope].item];
        match module.parent {
            Some(_) => names.push(module.name),
            None => names.push(&index.project[context.krate].target_name),
        }
    }
    names.reverse();
    format!("{:?}", names.join("::"))
}

fn required_variable(program: &mut Program, name: String, context: &Context) -> Value {
    let environment = &program.index.project[context.krate].environment;
    if environment.from_project.contains_key(&name) && !environment.from_shell.contains_key(&name) {
        return variable_value(program, &name, context);
    }
    let reason = format!(
        "{name} is a variable of your shell, and its value must not go to a judge; write the \
         value out, or set it under `[env]` in .cargo/config.toml and not in the shell"
    );
    program.required_variables.insert(name);
    Err(reason)
}

/// The value of a variable that the project sets.
fn variable_value(program: &Program, name: &str, context: &Context) -> Value {
    if LOCAL_PATHS.contains(&name) {
        return Err(format!("{name} is a path on this machine, which the judge does not have"));
    }
    Ok(format!("{:?}", program.index.project[context.krate].environment.from_project[name]))
}

fn included(program: &mut Program, name: &str, path: PathBuf) -> Value {
    let literal = if name == "include_str" {
        std::fs::read_to_string(&path).map(|text| format!("{text:?}"))
    } else {
        std::fs::read(&path).map(|bytes| format!("b\"{}\"", bytes.escape_ascii()))
    };
    program.included.push(path);
    literal.map_err(|error| format!("cannot read the file of this {name}!: {error}"))
}

/// The text that the argument of a built-in macro comes to, such as the path of a file to include.
pub fn evaluate(program: &Program, node: Node, context: &Context) -> Option<String> {
    if node.kind() == LITERAL {
        return string_value(node.first().text).or(Some(node.text().trim_matches('\'').to_owned()));
    }
    if node.kind() != MACRO_CALL || node.has(MACRO_ITEMS) {
        let is_wrapper = matches!(node.kind(), MACRO_EXPR | MACRO_CALL | MACRO_ITEMS);
        return if is_wrapper { evaluate(program, node.parts().last()?, context) } else { None };
    }
    let list = node.child(TOKEN_TREE)?;
    let tokens = list.tokens();
    let mut inside = contents_of(&tokens).iter().filter(|token| token.fragment.is_none());
    match program.standard_macro(node)? {
        "concat" => list.parts().map(|part| evaluate(program, part, context)).collect(),
        "stringify" => Some(inside.map(|token| token.text).collect()),
        // A path may come from the shell, since only the file's content goes into the bundle.
        "env" => {
            let name = string_value(inside.next()?.text)?;
            let environment = &program.index.project[context.krate].environment;
            environment.from_shell.get(&name).or(environment.from_project.get(&name)).cloned()
        }
        _ => string_value(&program.edits.replacement(node.leaves().first()?.id)?.text),
    }
}
