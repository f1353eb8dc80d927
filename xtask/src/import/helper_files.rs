//! Where the files of an imported helper go.

use xtask_runner::problem::{Language, Role};

use super::draft::{Draft, Place};

pub(super) fn unsupported(role: Role, name: &str) -> String {
    let noun = role.noun();
    format!(
        "the {noun} {name} is in a language that is not supported; rewrite it in Rust, C++, C or Python"
    )
}

/// Where a single-file helper goes. One in an unsupported language keeps its extension, which
/// `test` refuses, so that no case can pass without that helper.
pub(super) fn single_file(role: Role, name: &str, draft: &mut Draft) -> Place {
    let extension = Language::of(name)
        .map(|language| language.usual_ending().to_owned())
        .unwrap_or_else(|| {
            draft.remarks.push(unsupported(role, name));
            let own = name
                .rsplit_once('.')
                .map(|(_, extension)| extension)
                .filter(|it| it.chars().all(char::is_alphanumeric));
            format!(".{}", own.unwrap_or("unknown"))
        });
    Place::Helper(role, extension)
}
