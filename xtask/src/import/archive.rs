//! The files of a package, in a folder or a zip. None can be read from outside the package.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempDir;
use xtask_support::{files, walk};
use zip::ZipArchive;

use super::zip_directory;

const MOST_BYTES: u64 = 4 << 30;
/// The size limit for a file that is read into memory, such as `problem.yaml`.
const MOST_TEXT_BYTES: u64 = 16 << 20;
/// The most files that a zip may list once its links are followed, since links to folders can
/// multiply them.
const MOST_NAMES: usize = 200_000;
const LONGEST_NAME: usize = 512;
const LONGEST_CHAIN_OF_LINKS: usize = 8;

#[derive(Clone, PartialEq)]
enum Member {
    OnDisk(PathBuf),
    /// Its number in the zip.
    Zipped(usize),
    /// Why it must not be read.
    Barred(&'static str),
}

const LEADS_OUT: Member = Member::Barred("is a link that leads out of the package");
const AMBIGUOUS: Member = Member::Barred("is the name of two different files");

pub struct Archive {
    /// The name of the package's folder or zip.
    pub name: String,
    /// By their paths from the package's root, with `/` between the parts.
    members: BTreeMap<String, Member>,
    zip: Option<ZipArchive<BufReader<File>>>,
    /// How many more bytes may be taken from the zip, whatever its directory claims.
    allowance: u64,
    /// Where files are made that the package lacks.
    scratch: Option<TempDir>,
}

impl Archive {
    /// The package's root is the outermost folder with one of `marks`, at most one level down.
    pub fn open(path: &Path, marks: &[&str]) -> Result<Self> {
        let real = path.canonicalize()?;
        let (mut members, zip, name) = if real.is_dir() {
            (list_folder(&real)?, None, real.file_name())
        } else {
            let file = File::open(path)?;
            let length = zip_directory::claimed_length(&file)?.unwrap_or(0);
            ensure!(length <= MOST_NAMES as u64, "it has over {MOST_NAMES} entries");
            let mut zip = ZipArchive::new(BufReader::new(file)).context("not a sound zip")?;
            let entries = zip_directory::entries(File::open(path)?, zip.central_directory_start())?;
            (list_zip(&mut zip, &entries)?, Some(zip), path.file_stem())
        };
        let mut name = name.unwrap_or_default().to_string_lossy().into_owned();
        if !marks.iter().any(|&mark| members.contains_key(mark)) {
            let marked = members
                .keys()
                .filter_map(|it| it.split_once('/'))
                .filter(|(_, file)| marks.contains(file));
            let mut roots: Vec<String> = marked.map(|(folder, _)| folder.to_owned()).collect();
            roots.dedup();
            ensure!(
                roots.len() < 2,
                "it holds several packages; import them one by one: {}",
                roots.join(", ")
            );
            if let Some(root) = roots.pop() {
                members = below(&members, &root)
                    .map(|(rest, member)| (rest.to_owned(), member.clone()))
                    .collect();
                name = root;
            }
        }
        Ok(Self { name, members, zip, allowance: MOST_BYTES, scratch: None })
    }

    pub fn has(&self, name: &str) -> bool {
        self.members.contains_key(name)
    }

    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.members.keys().map(String::as_str)
    }

    /// A new folder in `parent`, which lasts as long as the archive.
    pub fn scratch_in(&mut self, parent: &Path) -> Result<PathBuf> {
        Ok(self.scratch.insert(tempfile::tempdir_in(parent)?).path().to_owned())
    }

    pub fn add_file(&mut self, path: PathBuf, name: String) {
        add(&mut self.members, name, Member::OnDisk(path));
    }

    pub fn rename(&mut self, old: &str, new: String) {
        if let Some(member) = self.members.remove(old) {
            add(&mut self.members, new, member);
        }
    }

    /// The paths from `folder` of the files below it, in order.
    pub fn files_in(&self, folder: &str) -> Vec<String> {
        below(&self.members, folder).map(|(name, _)| name.to_owned()).collect()
    }

    /// Fails if the file or folder `name`, or anything below it, is barred from being read.
    pub fn ensure_readable(&self, name: &str) -> Result<()> {
        let inner =
            below(&self.members, name).map(|(rest, member)| (format!("{name}/{rest}"), member));
        for (name, member) in
            self.members.get(name).map(|it| (name.to_owned(), it)).into_iter().chain(inner)
        {
            if let Member::Barred(reason) = member {
                bail!("{name} {reason}");
            }
        }
        Ok(())
    }

    pub fn bytes(&mut self, name: &str) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.copy_at_most(name, &mut bytes, MOST_TEXT_BYTES)?;
        Ok(bytes)
    }

    pub fn text(&mut self, name: &str) -> Result<String> {
        String::from_utf8(files::decode(self.bytes(name)?))
            .with_context(|| format!("{name} is not UTF-8"))
    }

    pub fn copy(&mut self, name: &str, sink: &mut dyn Write) -> Result<()> {
        let most = if self.zip.is_some() { self.allowance } else { u64::MAX - 1 };
        self.allowance = self.allowance.saturating_sub(self.copy_at_most(name, sink, most)?);
        Ok(())
    }

    fn copy_at_most(&mut self, name: &str, sink: &mut dyn Write, most: u64) -> Result<u64> {
        let mut stated = most;
        let mut copy = || {
            let source: Box<dyn Read> = match (self.members.get(name), &mut self.zip) {
                (Some(Member::OnDisk(path)), _) => Box::new(File::open(path)?),
                (Some(Member::Zipped(number)), Some(zip)) => {
                    let file = zip.by_index(*number)?;
                    stated = most.min(file.size());
                    Box::new(file)
                }
                (Some(Member::Barred(reason)), _) => bail!("it {reason}"),
                _ => bail!("the package has no such file"),
            };
            let length = io::copy(&mut source.take(stated + 1), sink)?;
            ensure!(length <= most, "it is over {} MiB", most >> 20);
            ensure!(length <= stated, "it is longer than the zip says");
            Ok(length)
        };
        copy().with_context(|| format!("cannot take {name}"))
    }
}

fn below<'a>(
    members: &'a BTreeMap<String, Member>,
    folder: &str,
) -> impl Iterator<Item = (&'a str, &'a Member)> {
    let prefix = format!("{folder}/");
    members
        .range(prefix.clone()..)
        .map_while(move |(name, member)| Some((name.strip_prefix(&prefix)?, member)))
}

/// Neither of two files with one name may be read, since taking one would lose the other.
fn add(members: &mut BTreeMap<String, Member>, name: String, member: Member) {
    let listed = members.entry(name).or_insert_with(|| member.clone());
    if *listed != member {
        *listed = AMBIGUOUS;
    }
}

fn list_folder(root: &Path) -> Result<BTreeMap<String, Member>> {
    let mut members = BTreeMap::new();
    for it in (walk::Walk { shows_hidden: true, stays_inside: true }).files(root)? {
        add(&mut members, it.name, it.fault.map_or(Member::OnDisk(it.path), Member::Barred));
    }
    Ok(members)
}

fn list_zip(
    zip: &mut ZipArchive<BufReader<File>>,
    entries: &[zip_directory::Entry],
) -> Result<BTreeMap<String, Member>> {
    let with_slashes = |name: &[u8]| String::from_utf8_lossy(name).replace('\\', "/");
    let (mut members, mut links, mut total) = (BTreeMap::new(), Vec::new(), 0_u64);
    for number in 0..zip.len() {
        let file = zip.by_index_raw(number)?;
        total = total.saturating_add(file.size());
        ensure!(total <= MOST_BYTES, "it unpacks to over 4 GiB");
        let written = with_slashes(file.name_raw());
        ensure!(
            written.len() <= LONGEST_NAME,
            "the path {written:.80}… is over {LONGEST_NAME} bytes long"
        );
        let name = resolve("", &written)
            .with_context(|| format!("its entry {written:?} lies outside the package"))?;
        if file.is_symlink() {
            links.push((name, number));
        } else if !written.ends_with('/') && !name.starts_with("__MACOSX/") {
            members.insert(name, Member::Zipped(number));
        }
    }
    let mut checksums = BTreeMap::new();
    for entry in entries {
        if let Some(name) = resolve("", &with_slashes(&entry.name))
            && !name.starts_with("__MACOSX/")
            && *checksums.entry(name.clone()).or_insert(entry.checksum) != entry.checksum
        {
            members.insert(name, AMBIGUOUS);
        }
    }
    let mut waiting = Vec::new();
    for (name, number) in links {
        let target = io::read_to_string(zip.by_index(number)?.take(4096))?;
        match resolve(name.rsplit_once('/').map_or("", |(folder, _)| folder), &target) {
            Some(target) => waiting.push((name, target)),
            None => _ = members.insert(name, LEADS_OUT),
        }
    }
    follow(&mut members, waiting)?;
    Ok(members)
}

/// Resolves a zip's links by listing each target's files again under the link's name. A link to a
/// folder waits until the links within that folder are resolved.
fn follow(members: &mut BTreeMap<String, Member>, mut links: Vec<(String, String)>) -> Result<()> {
    for _ in 0..LONGEST_CHAIN_OF_LINKS {
        let names: std::collections::BTreeSet<String> =
            links.iter().map(|(name, _)| name.clone()).collect();
        let mut waiting = Vec::new();
        for (name, target) in links {
            let inside = format!("{target}/");
            let is_blocked =
                names.range(inside.clone()..).next().is_some_and(|it| it.starts_with(&inside));
            let mut found: Vec<_> = below(members, &target)
                .map(|(rest, it)| (format!("{name}/{rest}"), it.clone()))
                .collect();
            found.extend(members.get(&target).map(|it| (name.clone(), it.clone())));
            if is_blocked || found.is_empty() {
                waiting.push((name, target));
            } else {
                found.into_iter().for_each(|(name, member)| add(members, name, member));
                ensure!(members.len() <= MOST_NAMES, "its links make too many files");
            }
        }
        links = waiting;
    }
    members.extend(
        links.into_iter().map(|(name, _)| (name, Member::Barred("is a link that leads nowhere"))),
    );
    Ok(())
}

/// `path` as seen from `folder`, without `.` and `..`, unless it leads out of the root.
pub fn resolve(folder: &str, path: &str) -> Option<String> {
    if path.starts_with('/') || path.contains(['\\', '\0']) || path.get(1..2) == Some(":") {
        return None;
    }
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split('/')) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}
