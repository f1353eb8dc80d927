//! The built-in macros whose value depends on where they are compiled, such as `env!` and `line!`.
//! A call is replaced by its value. One that has none is refused only if it is reached.

use std::fs;

use super::context::Context;
use super::program::{Program, Query};
use crate::syntax::*;

/// The variables whose value is a path on this machine.
const LOCAL_PATH_VARIABLES: &[&str] = &["CARGO_MANIFEST_DIR", "CARGO_MANIFEST_PATH", "OUT_DIR"];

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

/// Replaces a call of the standard macro `name`. `argument` is the value of its first argument.
pub fn replace_by_value(
    program: &mut Program,
    call: NodeId,
    name: &str,
    argument: Option<String>,
    context: &Context,
) {
    let project_variables = &program.index.project[context.krate].environment.from_project;
    let value = match (name, argument) {
        ("module_path", _) => Ok(module_path(program, context)),
        ("line", _) => {
            let (_, line) = program.sources.line_of(reported_origin(program, call));
            Ok(format!("{line}u32"))
        }
        ("column", _) => {
            let column = program.sources.column_of(reported_origin(program, call));
            Ok(format!("{column}u32"))
        }
        ("file", _) => file_name(program, call),
        (_, None) => Err(format!(
            "cannot work out the argument of this {name}!; write it as a string literal"
        )),
        ("option_env", _) if mentions_env(program.tree.node(call)) => {
            Err("the name in this option_env! comes from another variable; write it out".to_owned())
        }
        ("option_env", Some(variable)) if !project_variables.contains_key(&variable) => {
            // The call stays, for the judge to answer.
            program.queries.insert(call, Query::Variable(variable));
            return;
        }
        ("option_env", Some(variable)) => project_variable(program, &variable, context)
            .map(|literal| format!("::std::option::Option::Some({literal})")),
        ("env", Some(variable)) => required_variable(program, variable, context),
        (_, Some(path)) => included_literal(program, name, &path, context),
    };

    match value {
        Ok(text) => {
            program.edits.replace(&leaves_without_attributes(program.tree.node(call)), text)
        }
        Err(reason) => program.refuse_if_reached(call, reason),
    }
}

fn mentions_env(call: Node) -> bool {
    call.tokens().iter().any(|token| token.text == "env")
}

/// The leaves of `name!(…)`, without any attributes before it or a semicolon after it.
fn leaves_without_attributes(call: Node<'_>) -> Vec<Node<'_>> {
    let parts = call.children().filter(|child| matches!(child.kind(), PATH | BANG | TOKEN_TREE));
    parts.flat_map(Node::leaves).collect()
}

/// The place that `line!` reports. For a call in a macro's rules, that is the call of that macro.
fn reported_origin(program: &Program, call: NodeId) -> Origin {
    let call = program.tree.node(call);
    let mut token = call.child(PATH).unwrap_or(call).first_token();
    // A macro may be handed the name, and write the rest of the call itself.
    if let Some(bang) = call.child(BANG)
        && program.marks.contains_key(&bang.first_token().mark)
    {
        token = bang.first_token();
    }
    while let Some(source) = program.marks.get(&token.mark) {
        token = &source.call;
    }
    token.origin
}

/// The value of `file!`.
fn file_name(program: &Program, call: NodeId) -> Value {
    let path = program.sources.path_of(reported_origin(program, call));
    match program.index.project.name_of_source(path) {
        Some(name) => Ok(format!("{:?}", name.display().to_string())),
        None => Err("file! is a path on this machine here, which the judge does not have; \
            write a string in its place"
            .into()),
    }
}

/// The value of `module_path!`.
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

/// The value of `env!`.
fn required_variable(program: &mut Program, name: String, context: &Context) -> Value {
    let environment = &program.index.project[context.krate].environment;
    if environment.from_project.contains_key(&name) && !environment.from_shell.contains_key(&name) {
        return project_variable(program, &name, context);
    }
    let reason = format!(
        "{name} is a variable of your shell, and its value must not go to a judge; write the \
         value out, or set it under `[env]` in .cargo/config.toml and not in the shell"
    );
    program.required_variables.insert(name);
    Err(reason)
}

/// The value of a variable that the project sets.
fn project_variable(program: &Program, name: &str, context: &Context) -> Value {
    if LOCAL_PATH_VARIABLES.contains(&name) {
        return Err(format!(
            "{name} is a path on this machine, which the judge does not have; do without that variable"
        ));
    }
    let value = &program.index.project[context.krate].environment.from_project[name];
    Ok(format!("{value:?}"))
}

/// The value of `include_str!` or `include_bytes!`.
fn included_literal(
    program: &mut Program,
    macro_name: &str,
    path: &str,
    context: &Context,
) -> Value {
    let file = context.included_file(path);
    let literal = if macro_name == "include_str" {
        fs::read_to_string(&file).map(|text| format!("{text:?}"))
    } else {
        fs::read(&file).map(|bytes| format!("b\"{}\"", bytes.escape_ascii()))
    };
    program.included.push(file);
    literal.map_err(|error| format!("cannot read the file of this {macro_name}!: {error}"))
}

/// The text that the argument of a built-in macro comes to, such as the path of a file to include.
pub fn evaluate(program: &Program, node: Node, context: &Context) -> Option<String> {
    match node.kind() {
        LITERAL => Some(literal_text(node)),
        MACRO_CALL if !node.has(MACRO_ITEMS) => evaluate_standard_call(program, node, context),
        MACRO_EXPR | MACRO_CALL | MACRO_ITEMS => evaluate(program, node.parts().last()?, context),
        _ => None,
    }
}

/// What `concat!` makes of a literal.
fn literal_text(literal: Node) -> String {
    match string_value(literal.first_token().text) {
        Some(value) => value,
        None => literal.text().trim_matches('\'').to_owned(),
    }
}

fn evaluate_standard_call(program: &Program, call: Node, context: &Context) -> Option<String> {
    let list = call.child(TOKEN_TREE)?;
    let tokens = list.tokens();
    let mut arguments = contents_of(&tokens).iter().filter(|token| token.fragment.is_none());
    match program.standard_macro(call)? {
        "concat" => list.parts().map(|part| evaluate(program, part, context)).collect(),
        "stringify" => Some(arguments.map(|token| token.text).collect()),
        // A path may come from the shell, since only the file's content goes into the bundle.
        "env" => {
            let name = string_value(arguments.next()?.text)?;
            let environment = &program.index.project[context.krate].environment;
            let from_shell = environment.from_shell.get(&name);
            from_shell.or_else(|| environment.from_project.get(&name)).cloned()
        }
        // Any other call that has a value has been replaced by it already.
        _ => {
            let first_leaf = call.leaves().first()?.id;
            string_value(&program.edits.replacement(first_leaf)?.text)
        }
    }
}
