//! The replies of the tools. They are always in English.

pub mod error;
pub mod memory;
pub mod recall;
pub mod sessions;
