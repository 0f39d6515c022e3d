//! Finds what resolved an error in a project's earlier sessions.
//!
//! A scanner reads one log into cases: an error's signature, and the steps between the failure and the next
//! success at the same job. The [`CaseStore`] caches the cases of every log, and [`select_hint`] picks the steps that
//! the cases of one error agree on.

mod case;
mod scanner;
mod selection;
mod store;

pub use case::{Case, Step};
pub use scanner::Failure;
pub use selection::{Hint, select_hint};
pub use store::CaseStore;
