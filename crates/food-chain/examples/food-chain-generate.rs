//! `food-chain-generate SEED SIZE [SHAPE]` prints a league. Without a shape, the seed picks one.
//!
//! Most shapes are families that defeat plain backtracking.

use std::error::Error;

use fastrand::Rng;

const SHAPES: [&str; 12] = [
    "random",
    "sparse",
    "conferences",
    "season",
    "unbeaten",
    "one-way-home",
    "bottleneck",
    "lopsided",
    "cut-team",
    "three-groups",
    "two-groups",
    "tight",
];

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [seed, size, rest @ ..] = &arguments[..] else {
        return Err("expected SEED SIZE [SHAPE]".into());
    };
    let mut random = Rng::with_seed(seed.parse()?);
    // `stress` starts at size 1, but the statement has at least two teams.
    let n = size.parse::<usize>()?.max(2);
    // This is drawn even if a shape is given, so that a seed always gives the same numbers after it.
    let random_shape = SHAPES[random.u32(..SHAPES.len() as u32) as usize];
    let shape = rest.first().map_or(random_shape, String::as_str);

    let beats = wins(shape, n, &mut random)?;
    println!("{n}");
    for row in table(&beats, &mut random) {
        println!("{}", row.iter().collect::<String>());
    }
    Ok(())
}

/// Writes the wins of each two teams as home games or as away games, so that both `W` and `L` matter.
fn table(beats: &[Vec<bool>], random: &mut Rng) -> Vec<Vec<char>> {
    let n = beats.len();
    let cell = |is_win: bool, symbol: char| if is_win { symbol } else { 'D' };
    let mut table = vec![vec!['-'; n]; n];
    for a in 0..n {
        for b in 0..a {
            let is_won_at_home = random.bool();
            if is_won_at_home {
                table[a][b] = cell(beats[a][b], 'W');
                table[b][a] = cell(beats[b][a], 'W');
            } else {
                table[a][b] = cell(beats[b][a], 'L');
                table[b][a] = cell(beats[a][b], 'L');
            }
        }
    }
    table
}

/// For each two teams, whether the first beat the second.
fn wins(shape: &str, n: usize, random: &mut Rng) -> Result<Vec<Vec<bool>>, String> {
    // Shapes speak of ranks, which are shuffled so that team numbers give nothing away.
    let mut keys: Vec<(u64, usize)> = (0..n).map(|team| (random.u64(..), team)).collect();
    keys.sort_unstable();
    let ranks: Vec<usize> = keys.iter().map(|&(_, team)| team).collect();
    let mut chance = |times: usize, out_of: usize| random.u64(..out_of as u64) < times as u64;

    let mut beats = vec![vec![false; n]; n];
    for (winner, &a) in ranks.iter().enumerate() {
        for (loser, &b) in ranks.iter().enumerate() {
            // The wins of each rank over the next make one chain for sure.
            let is_planted = (a + 1) % n == b;
            beats[winner][loser] = match shape {
                "random" => chance(1, 2),
                "sparse" => is_planted || chance(3, n),
                "conferences" if a / 10 == b / 10 => is_planted || chance(2, 5),
                "conferences" => is_planted || chance(4, 3 * n),
                "season" => chance(8 * (n + b - a), n * n),
                "unbeaten" => loser != n - 1,
                "one-way-home" => loser != 0 || winner == 1,
                "bottleneck" => b > 1 || a == 2,
                "lopsided" => a > n / 2 || b > n / 2,
                "cut-team" => a == 0 || b == 0 || a % 2 == b % 2,
                "three-groups" => a < 2 || b < 2 || a % 3 == b % 3,
                "two-groups" => a < 2 || b < 2 || a % 2 == b % 2,
                "tight" => winner < n / 2 || loser < n / 2,
                _ => return Err(format!("expected a shape among {SHAPES:?}, found {shape:?}")),
            };
        }
    }
    Ok(beats)
}
