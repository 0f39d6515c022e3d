//! Seeded mutation tests of every parser. `PROPTEST_CASES=100000 cargo test fuzz_tests` runs more cases.

mod commands;
mod fixture;
mod large_inputs;
mod mutation;
mod stored_files;
mod text_parsers;
mod transcripts;
