//! This workspace's own three problems, and solvers that a user could write on `graph-core`.

mod fixtures;
mod repository;
mod submissions;
