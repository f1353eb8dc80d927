//! The names that an error suggests when a word matches no problem, or several.

use xtask_support::text;

use super::catalog::list;
use super::letter::as_letter;
use super::listing::Listing;

const MAX_SUGGESTIONS: usize = 6;

/// Advice that names those of `candidates` which are nearest to what was `typed`.
pub(super) fn nearest_names(typed: &str, mut candidates: Vec<&Listing>) -> String {
    candidates.retain(|listing| is_near(listing.name(), typed));
    candidates.sort_by_key(|listing| strsim::osa_distance(listing.name(), typed));
    match candidates.len() {
        0 => "`xtask list` shows those that there are".to_owned(),
        1 => format!("the nearest is {}", first_few(&candidates)),
        _ => format!("the nearest are {}", first_few(&candidates)),
    }
}

/// Whether `typed` is a part of `name`, or a typo or two away from it or from its title. The title
/// is what follows the first hyphen, as in `b-watermelon`.
fn is_near(name: &str, typed: &str) -> bool {
    let typed = typed.to_lowercase().replace('_', "-");
    let name = name.to_lowercase().replace('_', "-");
    let max_typos = match typed.chars().count() {
        0..3 => return false,
        3..8 => 1,
        _ => 2,
    };
    let title = name.split_once('-').map_or(name.as_str(), |(_, title)| title);
    name.contains(&typed)
        || strsim::osa_distance(&name, &typed) <= max_typos
        || strsim::osa_distance(title, &typed) <= max_typos
}

/// The names of `listings`, cut short if there are many.
pub(super) fn first_few(listings: &[&Listing]) -> String {
    if listings.len() <= MAX_SUGGESTIONS {
        return list(listings, ", ");
    }
    format!("{}, …", list(&listings[..MAX_SUGGESTIONS], ", "))
}

impl Listing<'_> {
    /// A word that means this binary whichever contest is current: a name that is not a letter, or
    /// else the path of its source.
    pub fn unambiguous_name(&self) -> String {
        match self.names.iter().find(|name| as_letter(name).is_none()) {
            Some(name) => name.clone(),
            None => text::display_path(self.binary.src_path.as_std_path()),
        }
    }
}

pub(super) fn unambiguous_names(listings: &[&Listing]) -> String {
    let names: Vec<String> = listings.iter().map(|listing| listing.unambiguous_name()).collect();
    names.join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_of_a_name_is_near_it_from_three_characters_on() {
        assert!(is_near("food-chain", "D_CH"));
        assert!(is_near("food-chain", "hai"));
        assert!(!is_near("food-chain", "ha"));
    }

    #[test]
    fn a_long_word_may_have_two_typos_and_a_short_one_only_one() {
        assert!(is_near("gosu", "gsou"));
        assert!(!is_near("gosu", "gaso"));
        assert!(is_near("b-watermelon", "wotermelan"));
        assert!(!is_near("b-watermelon", "wotarmelan"));
    }
}
