//! The instructions of a function that can run, and which of them may follow which.

use rustc_hash::FxHashMap;

use super::instruction::Instruction;

#[derive(Debug)]
pub struct Body<'b, 'a> {
    /// The blocks come depth first. Their order in the text would also depend on the blocks of
    /// harmless drops.
    pub instructions: Vec<&'b Instruction<'a>>,
    /// The position of each block's label.
    block_starts: FxHashMap<&'a str, usize>,
}

impl<'b, 'a> Body<'b, 'a> {
    /// `all` has the function's instructions in the order of the text.
    pub fn new(all: &'b [Instruction<'a>]) -> Self {
        let mut unvisited_blocks = FxHashMap::default();
        for block in all.chunk_by(|_, next| next.label().is_none()) {
            if let Some(label) = block[0].label() {
                unvisited_blocks.insert(label, block);
            }
        }

        let mut body = Self { instructions: Vec::new(), block_starts: FxHashMap::default() };
        let Some(first_label) = all.iter().find_map(Instruction::label) else { return body };
        let mut stack = vec![first_label];
        while let Some(label) = stack.pop() {
            let Some(block) = unvisited_blocks.remove(label) else { continue };
            body.block_starts.insert(label, body.instructions.len());
            body.instructions.extend(block);

            let targets: Vec<&str> = block.iter().flat_map(Instruction::targets).collect();
            stack.extend(targets.into_iter().rev());
        }
        body
    }

    /// The positions of the instructions that may run right after the one at `position`.
    pub fn successors(&self, position: usize) -> impl Iterator<Item = usize> {
        let targets = self.instructions[position].targets();
        let jumps = targets.filter_map(|label| self.block_starts.get(label).copied());
        let next_in_block = match self.instructions.get(position + 1) {
            Some(next) if next.label().is_none() => Some(position + 1),
            _ => None,
        };
        jumps.chain(next_in_block)
    }

    /// The position of the last label before `position`.
    pub fn start_of_block(&self, position: usize) -> usize {
        let before = &self.instructions[..position];
        before.iter().rposition(|instruction| instruction.label().is_some()).unwrap_or(0)
    }
}
