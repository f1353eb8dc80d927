//! The notices that third-party crates ask to have kept, as a comment.

use std::fs;

use cargo_metadata::Package;

/// A longer text, such as Apache's, is named and not copied, apart from its copyright lines.
const LONGEST_COPIED: usize = 4000;

pub fn notices(packages: &[&Package]) -> String {
    let (mut lines, mut seen) = (Vec::new(), Vec::<(String, &str)>::new());
    for package in packages {
        let texts = texts(package);
        let asks_nothing = matches!(package.license.as_deref(), Some("MIT-0"));
        let is_unmarked = package.source.is_none() && package.license.is_none() && texts.is_empty();
        if asks_nothing || is_unmarked {
            continue;
        }
        let licence = package.license.as_deref().unwrap_or("not named");
        lines.push(format!("{} {}, licence: {licence}", package.name, package.version));
        if !package.authors.is_empty() && !texts.iter().any(|text| text.lines().any(is_copyright)) {
            lines.push(format!("  By {}", package.authors.join(", ")));
        }
        let mut same_as = None;
        for text in &texts {
            if text.len() > LONGEST_COPIED {
                lines.extend(
                    text.lines()
                        .filter(|line| is_copyright(line))
                        .map(|line| format!("  {}", line.trim())),
                );
                continue;
            }
            for paragraph in
                text.split("\n\n").map(|it| it.split_whitespace().collect::<Vec<_>>().join(" "))
            {
                match seen.iter().find(|it| {
                    it.0 == paragraph && paragraph.len() > 100 && !is_copyright(&paragraph)
                }) {
                    Some((_, earlier)) => same_as = Some(*earlier),
                    None if paragraph.is_empty() || paragraph == format!("{licence} License") => {}
                    None => {
                        lines.push(format!("  {paragraph}"));
                        seen.push((paragraph, &package.name));
                    }
                }
            }
        }
        lines.extend(
            same_as.map(|earlier| format!("  Its other terms are as given for {earlier}.")),
        );
    }
    // rustc refuses a comment that changes the direction of text.
    let is_plain = |it: char| {
        !it.is_control() && !matches!(it, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
    };
    lines.iter().map(|line| format!("// {}\n", line.replace(|it| !is_plain(it), " "))).collect()
}

fn is_copyright(line: &str) -> bool {
    line.trim_start().starts_with("Copyright") && !line.contains("yyyy")
}

/// The crate's licence files. Where it offers MIT as a choice, that one is enough.
fn texts(of: &Package) -> Vec<String> {
    let entries = fs::read_dir(of.manifest_path.with_file_name("")).into_iter().flatten().flatten();
    let mut files: Vec<_> = entries
        .map(|entry| (entry.file_name().to_string_lossy().to_uppercase(), entry.path()))
        .collect();
    files.retain(|file| {
        ["LICEN", "COPYING", "COPYRIGHT", "NOTICE"].iter().any(|start| file.0.starts_with(start))
    });
    files.sort();
    let needs_all = of.license.as_deref().is_some_and(|it| it.contains(" AND "));
    if !needs_all && files.iter().any(|file| file.0.contains("MIT")) {
        files.retain(|file| file.0.contains("MIT") || file.0.starts_with("NOTICE"));
    }
    let mut paths: Vec<_> = files.into_iter().map(|file| file.1).collect();
    paths.extend(of.license_file().map(Into::into).filter(|path| !paths.contains(path)));
    paths
        .iter()
        .filter_map(|path| Some(String::from_utf8_lossy(&fs::read(path).ok()?).replace('\r', "")))
        .collect()
}
