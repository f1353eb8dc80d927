//! `ice-cream-generate SEED SIZE [SHAPE]` prints preferences. Without a shape, the seed picks one.

use std::cmp::Ordering;
use std::error::Error;
use std::io::{self, Write};

use fastrand::Rng;

const SHAPES: [&str; 6] = ["random", "strict", "tiers", "ordered", "reversed", "ties"];

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [seed, size, rest @ ..] = &arguments[..] else {
        return Err("expected SEED SIZE [SHAPE]".into());
    };
    let mut random = Rng::with_seed(seed.parse()?);
    let n = size.parse()?;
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
    const LIKINGS: [Ordering; 3] = [Ordering::Less, Ordering::Equal, Ordering::Greater];
    const STRICT_LIKINGS: [Ordering; 2] = [Ordering::Less, Ordering::Greater];

    let tiers: Vec<u64> = (0..n).map(|_| random.u64(..=n as u64 / 3)).collect();
    let mut table = vec![vec![b'X'; n]; n];
    for a in 0..n {
        for b in a + 1..n {
            // This is how much `a` is liked, compared with `b`.
            let liking = match shape {
                "ordered" if b == a + 1 => LIKINGS[usize::from(random.u8(1..3))],
                "random" | "ordered" => LIKINGS[usize::from(random.u8(..3))],
                "strict" => STRICT_LIKINGS[usize::from(random.u8(..2))],
                "tiers" => tiers[a].cmp(&tiers[b]),
                "reversed" => Ordering::Less,
                "ties" => Ordering::Equal,
                _ => return Err(format!("expected a shape among {SHAPES:?}, found {shape:?}")),
            };
            table[a][b] = symbol(liking);
            table[b][a] = symbol(liking.reverse());
        }
    }
    Ok(table)
}

fn symbol(liking: Ordering) -> u8 {
    match liking {
        Ordering::Greater => b'*',
        Ordering::Less => b'.',
        Ordering::Equal => b'0',
    }
}
