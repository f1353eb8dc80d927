//! `gosu-generate SEED SIZE [SHAPE]` prints a tournament. Without a shape, the seed picks one.

use std::error::Error;
use std::io::{self, Write};

use fastrand::Rng;

const SHAPES: [&str; 5] = ["random", "champion", "ranked", "upsets", "regular"];

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [seed, size, rest @ ..] = &arguments[..] else {
        return Err("expected SEED SIZE [SHAPE]".into());
    };
    let mut random = Rng::with_seed(seed.parse()?);
    // `stress` starts at size 1, but the statement has at least two students.
    let n = size.parse::<usize>()?.max(2);
    // This is drawn even if a shape is given, so that a seed always gives the same numbers after it.
    let random_shape = SHAPES[random.u32(..SHAPES.len() as u32) as usize];
    let shape = rest.first().map_or(random_shape, String::as_str);

    let table = table(shape, n, &mut random)?;
    println!("{n}");
    for mut row in table {
        row.push(b'\n');
        io::stdout().write_all(&row)?;
    }
    Ok(())
}

fn table(shape: &str, n: usize, random: &mut Rng) -> Result<Vec<Vec<u8>>, String> {
    // Shapes speak of places in a ranking, which is shuffled so that numbers give nothing away.
    let mut ranking: Vec<usize> = (0..n).collect();
    ranking.sort_by_cached_key(|_| random.u64(..));

    let mut table = vec![vec![b'-'; n]; n];
    for high in 0..n {
        for low in high + 1..n {
            let favourite_wins = match shape {
                "random" => random.bool(),
                "champion" => high == 0 || random.bool(),
                "ranked" => true,
                "upsets" => low > high + 1,
                "regular" => low - high <= n / 2,
                _ => return Err(format!("expected a shape among {SHAPES:?}, found {shape:?}")),
            };
            let favourite = ranking[high];
            let outsider = ranking[low];
            table[favourite][outsider] = if favourite_wins { b'W' } else { b'L' };
            table[outsider][favourite] = if favourite_wins { b'L' } else { b'W' };
        }
    }
    Ok(table)
}
