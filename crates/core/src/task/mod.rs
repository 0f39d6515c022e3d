//! Runs blocking operations on threads of their own, and cancels them.

mod cancellation;
mod memory;
mod panic;
mod parallel;
mod progress;
mod worker_pool;

pub use cancellation::CancellationToken;
pub use memory::release_free_memory;
pub use panic::catch_panic;
pub use parallel::map_in_parallel;
pub use progress::{Progress, ProgressListener, Stage};
pub use worker_pool::{SHARED_WORKERS, WorkerPool};
