//! Expands calls of `macro_rules!` macros, to learn which items they define. It knows no hygiene.

use std::collections::HashMap;
use std::rc::Rc;

use proc_macro2::{Group, Ident, Punct, Spacing, TokenStream, TokenTree};
use syn::parse::{ParseStream, Parser};
use syn::visit::Visit;

/// The rules of every macro in a file, by name: each a pattern and a body.
#[derive(Default)]
pub struct Macros(HashMap<String, Vec<Vec<[TokenStream; 2]>>>);

#[derive(Clone)]
enum Binding {
    One(Vec<TokenTree>),
    /// One for each turn of a repetition.
    Many(Rc<[Bindings]>),
}

type Bindings = HashMap<String, Binding>;

impl Visit<'_> for Macros {
    fn visit_item_macro(&mut self, item: &syn::ItemMacro) {
        let Some(name) = &item.ident else { return };
        let groups: Vec<TokenStream> = item
            .mac
            .tokens
            .clone()
            .into_iter()
            .filter_map(|tree| Some(group(&tree)?.stream()))
            .collect();
        let rules = groups.chunks_exact(2).map(|rule| [rule[0].clone(), rule[1].clone()]);
        self.0.entry(name.to_string()).or_default().push(rules.collect());
    }
}

impl Macros {
    pub fn of(file: &syn::File) -> Self {
        let mut macros = Self::default();
        macros.visit_file(file);
        macros
    }

    /// The items that a call defines, unless a macro on the way is unknown or does not take it.
    pub fn items(&self, call: &syn::Macro, fuel: &mut usize) -> Option<Vec<syn::Item>> {
        *fuel = fuel.checked_sub(1)?;
        let is_thread_local = call.path.segments.last()?.ident == "thread_local";
        // Its arguments are statics already, but for a last semicolon.
        let statics =
            || format!("{};", call.tokens.to_string().trim_end_matches([';', ' '])).parse().ok();
        let stream = if is_thread_local { statics() } else { self.expand(call) }?;
        let flatten = |item| match item {
            syn::Item::Macro(call) if call.ident.is_none() => self.items(&call.mac, fuel),
            item => Some(vec![item]),
        };
        let items = syn::parse2::<syn::File>(stream).ok()?.items;
        Some(
            items
                .into_iter()
                .map(flatten)
                .collect::<Option<Vec<_>>>()?
                .into_iter()
                .flatten()
                .collect(),
        )
    }

    /// What the call becomes under each definition of its name, if all of them take it.
    pub fn expand(&self, call: &syn::Macro) -> Option<TokenStream> {
        let definitions = self.0.get(&call.path.segments.last()?.ident.to_string())?;
        let apply = |[pattern, body]: &[TokenStream; 2]| {
            let mut bindings = Bindings::new();
            match_whole(pattern.clone(), call.tokens.clone(), &mut bindings)?;
            Some(transcribe(&trees(body.clone()), &bindings, false))
        };
        definitions.iter().map(|rules| rules.iter().find_map(apply)).collect()
    }
}

fn trees(stream: TokenStream) -> Vec<TokenTree> {
    stream.into_iter().collect()
}

fn group(tree: &TokenTree) -> Option<&Group> {
    if let TokenTree::Group(group) = tree { Some(group) } else { None }
}

fn is_mark(tree: &TokenTree, marks: &str) -> bool {
    matches!(tree, TokenTree::Punct(mark) if marks.contains(mark.as_char()))
}

/// Splits what follows `$(…)` into its separator and what is after its `*`, `+` or `?`.
fn after_repetition(rest: &[TokenTree]) -> (&[TokenTree], &[TokenTree]) {
    let operator = rest.iter().position(|tree| is_mark(tree, "*+?")).unwrap_or(0);
    // In `$(…)+*` the first mark is the separator.
    let operator =
        operator + usize::from(operator == 0 && rest.get(1).is_some_and(|it| is_mark(it, "*+")));
    (&rest[..operator], rest.get(operator + 1..).unwrap_or_default())
}

fn match_whole(pattern: TokenStream, input: TokenStream, bindings: &mut Bindings) -> Option<()> {
    match_start(&trees(pattern), &trees(input), bindings)?.is_empty().then_some(())
}

/// Matches `pattern` with the start of `input`, and returns the rest.
fn match_start<'a>(
    mut pattern: &[TokenTree],
    mut input: &'a [TokenTree],
    bindings: &mut Bindings,
) -> Option<&'a [TokenTree]> {
    loop {
        (pattern, input) = match (pattern, input) {
            ([], _) => return Some(input),
            ([dollar, TokenTree::Ident(name), _, TokenTree::Ident(kind), rest @ ..], _)
                if is_mark(dollar, "$") =>
            {
                let (fragment, after) = input.split_at(fragment_len(kind, input)?);
                bindings.insert(name.to_string(), Binding::One(fragment.to_vec()));
                (rest, after)
            }
            ([dollar, TokenTree::Group(repeated), rest @ ..], _) if is_mark(dollar, "$") => {
                let ((separator, rest), repeated) =
                    (after_repetition(rest), trees(repeated.stream()));
                let (mut turns, mut next) = (Vec::new(), Some(input));
                while let Some(start) = next {
                    let mut turn = Bindings::new();
                    let Some(after) = match_start(&repeated, start, &mut turn)
                        .filter(|it| it.len() < start.len())
                    else {
                        break;
                    };
                    turns.push(turn);
                    (input, next) = (after, match_start(separator, after, &mut Bindings::new()));
                }
                let turns: Rc<[Bindings]> = turns.into();
                for name in variables(&repeated) {
                    bindings.insert(name, Binding::Many(turns.clone()));
                }
                (rest, input)
            }
            ([TokenTree::Group(wanted), rest @ ..], [TokenTree::Group(found), after @ ..])
                if wanted.delimiter() == found.delimiter() =>
            {
                match_whole(wanted.stream(), found.stream(), bindings)?;
                (rest, after)
            }
            ([wanted, rest @ ..], [found, after @ ..])
                if wanted.to_string() == found.to_string() =>
            {
                (rest, after)
            }
            _ => return None,
        };
    }
}

/// How many trees at the start of `input` make one fragment of this kind.
fn fragment_len(kind: &Ident, input: &[TokenTree]) -> Option<usize> {
    let count_rest = |stream: ParseStream| {
        match kind.to_string().as_str() {
            "ty" => stream.parse::<syn::Type>().map(drop),
            "path" => stream.parse::<syn::Path>().map(drop),
            "expr" | "expr_2021" => stream.parse::<syn::Expr>().map(drop),
            "pat" | "pat_param" => stream.call(syn::Pat::parse_multi).map(drop),
            "literal" => stream.parse::<syn::Lit>().map(drop),
            "lifetime" => stream.parse::<syn::Lifetime>().map(drop),
            "block" => stream.parse::<syn::Block>().map(drop),
            "item" => stream.parse::<syn::Item>().map(drop),
            "meta" => stream.parse::<syn::Meta>().map(drop),
            "vis" => stream.parse::<syn::Visibility>().map(drop),
            _ => stream.parse::<syn::Stmt>().map(drop),
        }?;
        Ok(stream.parse::<TokenStream>()?.into_iter().count())
    };
    match input.first() {
        Some(_) if kind == "tt" => Some(1),
        first if kind == "ident" || kind == "tt" => {
            matches!(first, Some(TokenTree::Ident(_))).then_some(1)
        }
        _ => Some(input.len() - count_rest.parse2(input.iter().cloned().collect()).ok()?),
    }
}

fn variables(trees_of_rule: &[TokenTree]) -> Vec<String> {
    let own =
        trees_of_rule.windows(2).filter(|pair| is_mark(&pair[0], "$") && group(&pair[1]).is_none());
    let nested =
        trees_of_rule.iter().filter_map(group).flat_map(|group| variables(&trees(group.stream())));
    own.map(|pair| pair[1].to_string()).chain(nested).collect()
}

fn transcribe(mut body: &[TokenTree], bindings: &Bindings, mut is_in_rules: bool) -> TokenStream {
    let mut output = TokenStream::new();
    loop {
        body = match body {
            [] => return output,
            [dollar, TokenTree::Ident(name), rest @ ..] if is_mark(dollar, "$") => {
                match bindings.get(&name.to_string()) {
                    Some(Binding::One(fragment)) => output.extend(fragment.iter().cloned()),
                    _ if name == "crate" && !is_in_rules => output.extend([body[1].clone()]),
                    // It belongs to a macro that this one defines.
                    _ => output.extend([Punct::new('$', Spacing::Joint).into(), body[1].clone()]),
                }
                rest
            }
            [dollar, TokenTree::Group(repeated), rest @ ..] if is_mark(dollar, "$") => {
                let ((separator, rest), repeated) =
                    (after_repetition(rest), trees(repeated.stream()));
                let lists: Vec<&Rc<[Bindings]>> = variables(&repeated)
                    .iter()
                    .filter_map(|name| match bindings.get(name)? {
                        Binding::Many(turns) => Some(turns),
                        Binding::One(_) => None,
                    })
                    .collect();
                for index in 0..lists.iter().map(|turns| turns.len()).min().unwrap_or(0) {
                    let turn = bindings.iter().chain(lists.iter().flat_map(|turns| &turns[index]));
                    output.extend(separator.iter().filter(|_| index > 0).cloned());
                    output.extend(transcribe(
                        &repeated,
                        &turn.map(|(name, it)| (name.clone(), it.clone())).collect(),
                        is_in_rules,
                    ));
                }
                rest
            }
            [TokenTree::Group(inner), rest @ ..] => {
                let stream = transcribe(&trees(inner.stream()), bindings, is_in_rules);
                output.extend([TokenTree::Group(Group::new(inner.delimiter(), stream))]);
                rest
            }
            [other, rest @ ..] => {
                is_in_rules |= matches!(other, TokenTree::Ident(name) if name == "macro_rules");
                output.extend([other.clone()]);
                rest
            }
        };
    }
}
