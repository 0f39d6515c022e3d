//! Cancellation with a commit point: an operation is either cancelled before its first write, or completes.

use std::sync::Arc;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::SeqCst;

use crate::{Error, Result};

const ACTIVE: u8 = 0;
const CANCELLED: u8 = 1;
const COMMITTED: u8 = 2;

#[derive(Clone, Debug, Default)]
pub struct CancellationToken(Arc<AtomicU8>);

impl CancellationToken {
    /// Returns `false` if the operation has passed [`Self::commit`], in which case it runs to completion.
    pub fn cancel(&self) -> bool {
        self.0.compare_exchange(ACTIVE, CANCELLED, SeqCst, SeqCst) != Err(COMMITTED)
    }

    pub fn check_active(&self) -> Result<()> {
        if self.0.load(SeqCst) == CANCELLED { Err(Error::Cancelled) } else { Ok(()) }
    }

    /// Called before the first write. Fails if the operation was cancelled, and rejects any later cancellation.
    pub fn commit(&self) -> Result<()> {
        match self.0.compare_exchange(ACTIVE, COMMITTED, SeqCst, SeqCst) {
            Err(CANCELLED) => Err(Error::Cancelled),
            _ => Ok(()),
        }
    }
}

#[test]
fn only_one_of_cancel_and_commit_succeeds() {
    let cancelled = CancellationToken::default();
    assert!(cancelled.cancel() && cancelled.commit().is_err() && cancelled.check_active().is_err());
    let committed = CancellationToken::default();
    assert!(committed.commit().is_ok() && !committed.cancel() && committed.check_active().is_ok());
}
