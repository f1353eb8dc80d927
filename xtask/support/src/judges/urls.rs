//! Tells from the URL of a problem which judge and which contest it belongs to.

use super::profile::{self, Judge};

/// The parts of a URL that matter here.
#[derive(Debug)]
struct UrlParts<'a> {
    host: &'a str,
    /// The parts of the path, between its slashes.
    segments: Vec<&'a str>,
}

impl<'a> UrlParts<'a> {
    /// Splits any text. The `url` crate would refuse a URL that was typed without its scheme, and
    /// its tables of Unicode would lengthen a first build.
    fn of(url: &'a str) -> Self {
        let without_scheme = match url.split_once("://") {
            Some((_scheme, rest)) => rest,
            None => url,
        };
        let without_query = without_scheme.split(['?', '#']).next().unwrap_or_default();

        let mut segments = without_query.split('/');
        let host_and_port = segments.next().unwrap_or_default();
        let host = host_and_port.split(':').next().unwrap_or_default();
        Self { host, segments: segments.collect() }
    }

    fn is_on_site_of(&self, judge: &Judge) -> bool {
        judge.hosts.iter().any(|domain| self.is_in_domain(domain))
    }

    /// Whether the host is `domain` or one of its subdomains.
    fn is_in_domain(&self, domain: &str) -> bool {
        match self.host.strip_suffix(domain) {
            Some(prefix) => prefix.is_empty() || prefix.ends_with('.'),
            None => false,
        }
    }

    /// The part that tells the contest from the others of its site.
    fn contest(&self) -> Option<&'a str> {
        // Codeforces also shows each problem at a path such as `problemset/problem/2102/A`.
        if let ["problemset", "problem", contest, _letter, ..] = self.segments[..] {
            return Some(contest);
        }

        for pair in self.segments.windows(2) {
            if let ["contest" | "contests" | "gym", contest] = *pair
                && !contest.is_empty()
            {
                return Some(contest);
            }
        }

        // AtCoder's old URLs have a subdomain for each contest.
        self.host.strip_suffix(".contest.atcoder.jp")
    }
}

/// The judge whose site a URL is on, if it has a profile.
pub fn at_url(url: &str) -> Option<&'static Judge> {
    let parts = UrlParts::of(url);
    profile::all().iter().find(|judge| parts.is_on_site_of(judge))
}

/// The contest's id in a URL of AtCoder or Codeforces. It is `None` for any other site.
pub fn contest_at(url: &str) -> Option<&str> {
    let parts = UrlParts::of(url);
    // One of the mirrors of Codeforces is `codeforc.es`.
    let is_known_site = parts.host.contains("atcoder") || parts.host.contains("codeforc");
    if is_known_site { parts.contest() } else { None }
}

/// An id that no contest of another judge has. Those of Codeforces and AtCoder are bare, as in
/// `2102` and `abc168`. Any other starts with its site, as in `qoj-1784`.
pub fn contest_id(url: &str) -> Option<String> {
    if let Some(contest) = contest_at(url) {
        return Some(contest.to_lowercase());
    }

    let parts = UrlParts::of(url);
    let site = match at_url(url) {
        Some(judge) => &judge.name,
        None => parts.host.trim_start_matches("www."),
    };
    let contest = parts.contest()?;
    Some(format!("{site}-{contest}").to_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn judge_name(url: &str) -> Option<&'static str> {
        at_url(url).map(|judge| judge.name.as_str())
    }

    #[test]
    fn a_judge_is_known_by_its_mirrors_and_not_by_a_longer_name() {
        for (url, expected) in [
            ("https://m1.codeforces.com/contest/1", "codeforces"),
            ("https://codeforc.es/contest/1", "codeforces"),
            ("https://contest.ucup.ac/contest/1", "qoj"),
            ("https://yukicoder.me/problems/no/1", "yukicoder"),
            ("cses.fi:443?page=1", "cses"),
        ] {
            assert_eq!(judge_name(url), Some(expected), "{url}");
        }
        assert_eq!(judge_name("https://notcodeforces.com"), None);
    }

    #[test]
    fn a_contests_id_tells_it_from_those_of_other_judges() {
        for (url, expected) in [
            ("https://codeforces.com/problemset/problem/2102/A", Some("2102")),
            ("https://codeforces.com/group/AbC/contest/500001/problem/C", Some("500001")),
            ("https://atcoder.jp/contests/adt_easy_1/tasks/abc300_a", Some("adt_easy_1")),
            ("https://abc001.contest.atcoder.jp/tasks/abc001_1", Some("abc001")),
            ("https://qoj.ac/contest/2102/problem/7", Some("qoj-2102")),
            ("https://vjudge.net/contest/1#problem/D", Some("vjudge.net-1")),
            ("https://cses.fi/problemset/task/1068", None),
        ] {
            assert_eq!(contest_id(url).as_deref(), expected, "{url}");
        }
    }
}
