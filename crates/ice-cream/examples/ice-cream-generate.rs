//! `ice-cream-generate SEED SIZE [SHAPE]` prints preferences. Without a shape, the seed picks one.

use std::cmp::Ordering;
use std::io::Write;

const SHAPES: [&str; 6] = ["random", "strict", "tiers", "ordered", "reversed", "ties"];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [seed, size, shape @ ..] = &arguments[..] else { Err("expected SEED SIZE [SHAPE]")? };
    let (mut random, n) = (fastrand::Rng::with_seed(seed.parse()?), size.parse()?);
    let any_shape = SHAPES[random.u32(..SHAPES.len() as u32) as usize];
    let shape = shape.first().map_or(any_shape, String::as_str);

    let tier: Vec<u64> = (0..n).map(|_| random.u64(..=n as u64 / 3)).collect();
    let mut table = vec![vec![b'X'; n]; n];
    for (a, b) in (0..n).flat_map(|a| (a + 1..n).map(move |b| (a, b))) {
        let liking = match shape {
            "ordered" if b == a + 1 => random.u8(1..3).cmp(&1),
            "random" | "ordered" => random.u8(..3).cmp(&1),
            "strict" => (2 * random.u8(..2)).cmp(&1),
            "tiers" => tier[a].cmp(&tier[b]),
            "reversed" => Ordering::Less,
            "ties" => Ordering::Equal,
            _ => Err(format!("expected a shape among {SHAPES:?}, found {shape:?}"))?,
        };
        (table[a][b], table[b][a]) = match liking {
            Ordering::Greater => (b'*', b'.'),
            Ordering::Less => (b'.', b'*'),
            Ordering::Equal => (b'0', b'0'),
        };
    }
    println!("{n}");
    table.iter().try_for_each(|row| std::io::stdout().write_all(&[row, &b"\n"[..]].concat()))?;
    Ok(())
}
