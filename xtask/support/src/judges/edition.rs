//! Rust's editions, as profiles, manifests and flags give them.

use std::fmt;
use std::str::FromStr;

use anyhow::{Result, bail};
use serde::Deserialize;

/// An edition of Rust. A newer one compares as greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(try_from = "serde_json::Value")]
pub enum Edition {
    E2015 = 2015,
    E2018 = 2018,
    E2021 = 2021,
    E2024 = 2024,
}

impl fmt::Display for Edition {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let year = *self as u16;
        year.fmt(formatter)
    }
}

impl FromStr for Edition {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        match text {
            "2015" => Ok(Self::E2015),
            "2018" => Ok(Self::E2018),
            "2021" => Ok(Self::E2021),
            "2024" => Ok(Self::E2024),
            _ => bail!("expected the edition 2018, 2021 or 2024, found {text}"),
        }
    }
}

/// A manifest may give the year as a number or, like Cargo's own key, as a string.
impl TryFrom<serde_json::Value> for Edition {
    type Error = anyhow::Error;

    fn try_from(value: serde_json::Value) -> Result<Self> {
        value.to_string().trim_matches('"').parse()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_year_may_be_a_number_or_a_string() {
        assert_eq!(Edition::try_from(json!(2021)).unwrap(), Edition::E2021);
        assert_eq!(Edition::try_from(json!("2018")).unwrap(), Edition::E2018);
        assert!(Edition::try_from(json!(2020)).is_err());
    }
}
