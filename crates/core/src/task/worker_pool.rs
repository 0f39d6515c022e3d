//! A thread pool that grows on demand, so that a job that waits for a lock delays no other job.

use std::collections::VecDeque;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use parking_lot::{Condvar, Mutex, MutexGuard};

use super::panic::catch_panic;

/// Further jobs are queued.
const MAX_THREADS: usize = 64;
const IDLE_TIMEOUT: Duration = Duration::from_secs(30);

/// The pool for jobs that belong to no engine.
pub static SHARED_WORKERS: LazyLock<Arc<WorkerPool>> = LazyLock::new(Arc::default);

type Job = Box<dyn FnOnce() + Send>;

#[derive(Default)]
struct PoolState {
    jobs: VecDeque<Job>,
    thread_count: usize,
    idle_count: usize,
}

#[derive(Default)]
pub struct WorkerPool {
    state: Mutex<PoolState>,
    job_added: Condvar,
}

impl WorkerPool {
    /// Never blocks. If no thread can be started, `job` stays queued for the next thread that is free or starts.
    pub fn spawn_job(self: &Arc<Self>, job: impl FnOnce() + Send + 'static) {
        let mut state = self.state.lock();
        state.jobs.push_back(Box::new(job));
        if state.jobs.len() > state.idle_count && state.thread_count < MAX_THREADS {
            let pool = self.clone();
            let thread = std::thread::Builder::new().name("prolong-worker".into()).spawn(move || pool.run_jobs());
            state.thread_count += usize::from(thread.is_ok());
        }
        drop(state);
        self.job_added.notify_one();
    }

    fn run_jobs(&self) {
        let mut state = self.state.lock();
        loop {
            if let Some(job) = state.jobs.pop_front() {
                MutexGuard::unlocked(&mut state, || drop(catch_panic(job)));
                continue;
            }
            state.idle_count += 1;
            let timed_out = self.job_added.wait_for(&mut state, IDLE_TIMEOUT).timed_out();
            state.idle_count -= 1;
            if timed_out && state.jobs.is_empty() {
                state.thread_count -= 1;
                return;
            }
        }
    }
}

#[test]
fn blocked_jobs_do_not_delay_other_jobs() {
    let pool = Arc::<WorkerPool>::default();
    let barrier = Arc::new(std::sync::Barrier::new(11));
    for _ in 0..10 {
        let barrier = barrier.clone();
        pool.spawn_job(move || _ = barrier.wait());
    }
    barrier.wait();
    assert_eq!(pool.state.lock().thread_count, 10);
}
