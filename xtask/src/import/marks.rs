//! The files that make a folder a package.

pub const POLYGON_MARK: &str = "problem.xml";
pub const KATTIS_MARK: &str = "problem.yaml";
pub const DOMJUDGE_MARK: &str = "domjudge-problem.ini";

pub const MARKS: [&str; 3] = [POLYGON_MARK, KATTIS_MARK, DOMJUDGE_MARK];
