//! Reads the output of `cargo tree`.

use cargo_metadata::semver::Version;

/// The flags that make `cargo tree` print lines such as `name v1.0.0 (source)|default,std|`.
pub const TREE_FLAGS: [&str; 3] = ["--prefix=none", "--format={p}|{f}|", "--color=never"];

/// The packages that a binary needs on any machine, with their features.
#[derive(Debug)]
pub struct DependencyTree {
    text: String,
}

impl DependencyTree {
    /// `text` is what `cargo tree` has printed under `TREE_FLAGS`.
    pub fn new(text: String) -> Self {
        Self { text }
    }

    /// The enabled features of a package, or `None` if the binary does not need the package.
    pub fn features_of(&self, name: &str, version: &Version) -> Option<Vec<String>> {
        let version = format!("v{version}");
        let mut lines = self.text.lines();
        let line = lines.find(|line| line.split([' ', '|']).take(2).eq([name, &version]))?;
        // The features are found from the right, since the source's path may have a `|` in it.
        let features = line.rsplit('|').nth(1)?.split(',');
        Some(features.filter(|feature| !feature.is_empty()).map(str::to_owned).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_package_is_found_by_its_name_and_version() {
        let text = "app v1.0.0 (/a|b)||\nrand v1.0.0|alloc,std| (*)\nrand v2.0.0|small|\n";
        let tree = DependencyTree::new(text.to_owned());
        let features = |name, major| tree.features_of(name, &Version::new(major, 0, 0));

        assert_eq!(features("app", 1), Some(Vec::new()));
        assert_eq!(features("rand", 1).unwrap(), ["alloc", "std"]);
        assert_eq!(features("rand", 2).unwrap(), ["small"]);
        assert_eq!(features("rand", 3), None);
        assert_eq!(features("ran", 1), None);
    }
}
