//! What the bundler runs and remembers, whichever program it is given.

use anyhow::Result;

use crate::oracle::{Cache, Rustc};
use crate::project::CargoConfig;
use crate::request::Binary;

#[derive(Debug)]
pub struct Tools {
    pub config: CargoConfig,
    /// Cargo's compiler, with no flags.
    pub rustc: Rustc,
    pub cache: Cache,
}

impl Tools {
    pub fn for_binary(binary: &Binary) -> Result<Self> {
        let config = CargoConfig::of(binary.workspace_root)?;
        let rustc = Rustc::new(config.rustc(), binary.workspace_root)?;
        let cache = Cache::open(binary.target_folder.join("bundle-cache"));
        Ok(Self { config, rustc, cache })
    }
}
