//! Prints an input for the arguments SEED SIZE [SHAPE], the same bytes every time.
//!
//! Any SIZE from 1 up must give a valid input.

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let mut random = Random(arguments[1].parse().unwrap());
    let size: usize = arguments[2].parse().unwrap();

    let mut number = || random.below(100).to_string();
    let numbers: Vec<String> = (0..size).map(|_| number()).collect();
    println!("{size}\n{}", numbers.join(" "));
}

/// SplitMix64.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: u64) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mut bits = self.0;
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        (bits ^ (bits >> 31)) % bound
    }
}
