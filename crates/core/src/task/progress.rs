//! Progress reports of a long operation.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    Importing,
    Indexing,
    Exporting,
    Verifying,
    Restoring,
}

/// The unit of `completed` and `total` depends on the stage, so only their ratio is meaningful.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    pub stage: Stage,
    pub completed: u64,
    pub total: u64,
}

/// May be called from several threads.
pub type ProgressListener<'a> = &'a (dyn Fn(Progress) + Sync);
