//! Gathers the edits of paths, imports and macro names for all of the live code.

use super::names::Linker;
use crate::reach::Live;
use crate::syntax::*;

impl Linker<'_> {
    /// The edits that make the live items of all crates work as one crate. They include those that
    /// expansion has recorded.
    pub fn edits(&self, live: &Live) -> Edits {
        let program = self.graph.program;
        let mut edits = Edits::default();

        for id in self.graph.items(live) {
            let kind = program.node(id).kind();
            for anchor in &self.graph.references(id).anchors {
                if kind == EXTERN_CRATE && anchor.path.start == Start::Crates {
                    self.rewrite_extern_crate(id, &mut edits);
                } else {
                    self.rewrite_path(anchor, &mut edits);
                }
            }
            if kind == USE_TREE {
                self.keep_imported_name(id, &mut edits);
            }
        }
        for &call in program.calls.keys() {
            self.rewrite_macro_name(program.tree.node(call), &mut edits);
        }

        edits.merge(&program.edits);
        edits
    }
}
