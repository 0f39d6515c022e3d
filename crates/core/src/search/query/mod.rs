//! Answers a search.
//!
//! `terms` parses the query. `document_scores` scores every matching session or note from the dictionaries alone, and
//! `passage_scores` then scores the passages of the best ones. `grouping` folds repetitions and orders the result, and
//! `hits` reads the snippets from the sources.

mod bm25;
mod common_words;
mod document_scores;
mod execution;
mod filter;
mod grouping;
mod hits;
mod passage_scores;
mod request;
mod results;
mod snippet;
mod terms;

pub use execution::run_search;
pub use request::{Caller, SearchContext, SearchRequest, SearchScope};
pub use results::{Hit, HitGroup, SearchResults};
