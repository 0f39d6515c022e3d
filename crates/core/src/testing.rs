//! Shared test configuration.

use proptest::test_runner::{Config, RngSeed};

/// A proptest configuration that generates the same `cases` on every run.
pub fn create_seeded_config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(2027), failure_persistence: None, ..Config::default() }
}
