//! Turns the results of operations into text: [`model`] for an agent, [`user`] for a person.

mod audience;
pub mod model;
pub mod user;

pub(crate) use audience::localize;
pub use audience::{Audience, Language};
