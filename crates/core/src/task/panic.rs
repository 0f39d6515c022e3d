//! Keeps a panic from ending the host process or a shared thread.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::{Error, Result};

/// Runs `operation`, converting a panic into [`Error::Internal`].
pub fn catch_panic<T>(operation: impl FnOnce() -> T) -> Result<T> {
    catch_unwind(AssertUnwindSafe(operation)).map_err(|_| Error::internal("dsh-prolong-kit panicked; see stderr"))
}
