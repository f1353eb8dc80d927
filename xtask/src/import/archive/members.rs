//! The list of a package's files, and where the content of each one is.

use std::collections::BTreeMap;
use std::path::PathBuf;

#[derive(Clone, Debug, PartialEq)]
pub enum Member {
    OnDisk(PathBuf),
    Zipped {
        index: usize,
    },
    /// A file that must not be read, with the reason as the end of a sentence about it.
    Unreadable(&'static str),
}

impl Member {
    pub const AMBIGUOUS: Self = Self::Unreadable("is the name of two different files");
    pub const LINK_TO_OUTSIDE: Self = Self::Unreadable("is a link that leads out of the package");
    pub const BROKEN_LINK: Self = Self::Unreadable("is a link that leads nowhere");
}

/// The files by their paths from the package's root, with `/` between the parts.
#[derive(Debug, Default)]
pub struct Members(BTreeMap<String, Member>);

impl Members {
    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn get(&self, name: &str) -> Option<&Member> {
        self.0.get(name)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// The files below `folder`, in order, by their paths from that folder.
    pub fn below(&self, folder: &str) -> impl Iterator<Item = (&str, &Member)> {
        let prefix = format!("{folder}/");
        let from_folder_on = self.0.range(prefix.clone()..);
        from_folder_on.map_while(move |(name, member)| Some((name.strip_prefix(&prefix)?, member)))
    }

    /// The list with `folder` as its root.
    pub fn subtree(&self, folder: &str) -> Self {
        Self(self.below(folder).map(|(name, member)| (name.to_owned(), member.clone())).collect())
    }

    /// Adds a file. If a different file has that name, neither may be read, since taking one would
    /// lose the other.
    pub fn add(&mut self, name: String, member: Member) {
        let listed = self.0.entry(name).or_insert_with(|| member.clone());
        if *listed != member {
            *listed = Member::AMBIGUOUS;
        }
    }

    /// Adds a file in place of any other that has that name.
    pub fn replace(&mut self, name: String, member: Member) {
        self.0.insert(name, member);
    }

    pub fn remove(&mut self, name: &str) -> Option<Member> {
        self.0.remove(name)
    }
}
