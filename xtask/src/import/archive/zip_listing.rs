//! Lists the files of a zip, within limits that a hostile one cannot get around.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use zip::ZipArchive;

use super::members::{Member, Members};
use super::paths::resolve;
use super::zip_directory::{self, FileHeader};

pub const MAX_UNPACKED_BYTES: u64 = 4 << 30;
/// This limit also holds once the links are followed, since links to folders can multiply the files.
const MAX_FILES: usize = 200_000;
const MAX_NAME_BYTES: usize = 512;
const MAX_LINK_TARGET_BYTES: u64 = 4096;
/// How many links may lead to one another.
const MAX_LINK_DEPTH: usize = 8;

/// The folder of metadata that macOS adds to a zip.
const MACOS_METADATA: &str = "__MACOSX/";

pub type Zip = ZipArchive<BufReader<File>>;

/// A symbolic link. Both fields are paths from the zip's root.
#[derive(Debug)]
struct Link {
    name: String,
    target: String,
}

pub fn open(path: &Path) -> Result<(Zip, Members)> {
    let file = File::open(path)?;
    let entry_count = zip_directory::claimed_entry_count(&file)?.unwrap_or(0);
    ensure!(entry_count <= MAX_FILES as u64, "it has over {MAX_FILES} entries");

    let mut zip = ZipArchive::new(BufReader::new(file))
        .context("not a sound zip (the file is damaged, or is of another kind)")?;
    let headers = zip_directory::file_headers(File::open(path)?, zip.central_directory_start())?;
    let members = list(&mut zip, &headers)?;
    Ok((zip, members))
}

fn list(zip: &mut Zip, headers: &[FileHeader]) -> Result<Members> {
    let mut members = Members::default();
    let mut link_entries = Vec::new();
    let mut total_bytes = 0_u64;
    for index in 0..zip.len() {
        let file = zip.by_index_raw(index)?;
        total_bytes = total_bytes.saturating_add(file.size());
        ensure!(total_bytes <= MAX_UNPACKED_BYTES, "it unpacks to over 4 GiB");

        let stored_name = with_slashes(file.name_raw());
        ensure!(
            stored_name.len() <= MAX_NAME_BYTES,
            "the path {stored_name:.80}… is over {MAX_NAME_BYTES} bytes long"
        );
        let name = resolve("", &stored_name)
            .with_context(|| format!("its entry {stored_name:?} lies outside the package"))?;

        if file.is_symlink() {
            link_entries.push((name, index));
        } else if !stored_name.ends_with('/') && !name.starts_with(MACOS_METADATA) {
            members.replace(name, Member::Zipped { index });
        }
    }

    mark_ambiguous_names(&mut members, headers);

    let mut links = Vec::new();
    for (name, index) in link_entries {
        let target = io::read_to_string(zip.by_index(index)?.take(MAX_LINK_TARGET_BYTES))?;
        let folder = name.rsplit_once('/').map_or("", |(folder, _)| folder);
        match resolve(folder, &target) {
            Some(target) => links.push(Link { name, target }),
            None => members.replace(name, Member::LINK_TO_OUTSIDE),
        }
    }
    follow_links(&mut members, links)?;
    Ok(members)
}

fn with_slashes(raw_name: &[u8]) -> String {
    String::from_utf8_lossy(raw_name).replace('\\', "/")
}

/// Makes each name unreadable that the directory gives to files with different contents.
fn mark_ambiguous_names(members: &mut Members, headers: &[FileHeader]) {
    let mut checksums = BTreeMap::new();
    for header in headers {
        let Some(name) = resolve("", &with_slashes(&header.name)) else { continue };
        if name.starts_with(MACOS_METADATA) {
            continue;
        }
        let first_checksum = *checksums.entry(name.clone()).or_insert(header.checksum);
        if header.checksum != first_checksum {
            members.replace(name, Member::AMBIGUOUS);
        }
    }
}

/// Resolves links by listing each target's files again under the link's name. A link to a folder
/// waits until the links within that folder are resolved.
fn follow_links(members: &mut Members, mut links: Vec<Link>) -> Result<()> {
    for _ in 0..MAX_LINK_DEPTH {
        let unresolved: BTreeSet<String> = links.iter().map(|link| link.name.clone()).collect();
        let mut waiting = Vec::new();
        for link in links {
            let files = files_through(&link, members);
            if files.is_empty() || has_any_below(&unresolved, &link.target) {
                waiting.push(link);
                continue;
            }
            for (name, member) in files {
                members.add(name, member);
            }
            ensure!(members.count() <= MAX_FILES, "its links make too many files");
        }
        links = waiting;
    }

    for link in links {
        members.replace(link.name, Member::BROKEN_LINK);
    }
    Ok(())
}

/// The files at or below a link's target, by their paths through the link.
fn files_through(link: &Link, members: &Members) -> Vec<(String, Member)> {
    let mut files = Vec::new();
    for (inner_name, member) in members.below(&link.target) {
        files.push((format!("{}/{inner_name}", link.name), member.clone()));
    }
    if let Some(member) = members.get(&link.target) {
        files.push((link.name.clone(), member.clone()));
    }
    files
}

fn has_any_below(paths: &BTreeSet<String>, folder: &str) -> bool {
    let prefix = format!("{folder}/");
    let first = paths.range(prefix.clone()..).next();
    first.is_some_and(|path| path.starts_with(&prefix))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn link(name: &str, target: &str) -> Link {
        Link { name: name.to_owned(), target: target.to_owned() }
    }

    #[test]
    fn a_link_to_a_folder_waits_for_the_links_in_it() {
        let file = Member::Zipped { index: 0 };
        let mut members = Members::default();
        members.add("a/1.in".to_owned(), file.clone());

        let links = vec![link("b", "a"), link("a/2.in", "a/1.in"), link("loop", "loop")];
        follow_links(&mut members, links).unwrap();

        assert_eq!(members.get("b/1.in"), Some(&file));
        assert_eq!(members.get("b/2.in"), Some(&file));
        assert_eq!(members.get("loop"), Some(&Member::BROKEN_LINK));
    }
}
