//! The writer thread and its queue.
//!
//! Sending never blocks. The queue is bounded in bytes; an event that does not fit is rejected, and replayed later.
//! Jobs run in order, so the completion of a task implies that all earlier events are written.

use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::thread::{self, Thread};
use std::time::Duration;

use crossbeam_channel::{Receiver, Sender, TryRecvError, bounded, unbounded};

use super::event::Event;
use crate::Result;
use crate::task::catch_panic;

const MAX_QUEUE_BYTES: usize = 32 << 20;
/// A replay pauses above this size, to leave capacity for live events.
const HIGH_WATERMARK_BYTES: usize = MAX_QUEUE_BYTES / 4;
/// The longest that a turn waits for the disk. After one timeout, no turn waits until the disk responds.
pub const FLUSH_TIMEOUT: Duration = Duration::from_secs(1);
/// Waking a thread costs the sender more than enqueuing an event, so the writer polls at this interval.
const BATCH_INTERVAL: Duration = Duration::from_millis(20);
/// The number of polls after the last job before the writer blocks on the queue.
const IDLE_POLL_COUNT: u32 = 250;
/// A queue of this size wakes the writer, which then works while the host produces the rest of a burst.
const WAKE_BYTES: usize = 128 << 10;
const MAX_BATCH_BYTES: usize = 1 << 20;
const MAX_BATCH_JOBS: usize = 4096;

/// The destination of events. Only the writer thread calls it.
pub trait EventSink: Send + Sync {
    /// Formats `event` into a buffer, and returns the buffer's size.
    fn buffer_event(&self, event: Event) -> usize;
    fn write_buffer(&self);
}

enum Job {
    Append(Arc<dyn EventSink>, Event),
    Run(Box<dyn FnOnce() + Send>),
}

#[derive(Default)]
struct QueueStats {
    /// The size of the events that are enqueued and not yet written.
    queued_bytes: AtomicUsize,
    /// A wait timed out, and no task has completed since.
    is_stalled: AtomicBool,
}

pub struct WriterThread {
    job_sender: Sender<Job>,
    thread: Thread,
    stats: Arc<QueueStats>,
}

impl WriterThread {
    /// The thread exits when the returned value is dropped and the queue is empty.
    pub fn spawn() -> Result<Self> {
        let (job_sender, job_receiver) = unbounded();
        let stats = Arc::<QueueStats>::default();
        let thread_stats = stats.clone();
        let run = move || run_jobs(&job_receiver, &thread_stats);
        let thread = thread::Builder::new().name("prolong-log".into()).spawn(run)?.thread().clone();
        Ok(Self { job_sender, thread, stats })
    }

    pub fn is_stalled(&self) -> bool {
        self.stats.is_stalled.load(Relaxed)
    }

    /// Whether a flush has anything to wait for. `false` while the disk is stalled.
    pub fn has_pending_writes(&self) -> bool {
        self.stats.queued_bytes.load(Acquire) > 0 && !self.is_stalled()
    }

    pub(super) fn is_above_high_watermark(&self) -> bool {
        self.stats.queued_bytes.load(Relaxed) > HIGH_WATERMARK_BYTES
    }

    /// Until the queue is full, it accepts an event of any size.
    pub(super) fn is_queue_full(&self) -> bool {
        self.stats.queued_bytes.load(Relaxed) >= MAX_QUEUE_BYTES
    }

    pub(super) fn enqueue_event(&self, sink: Arc<dyn EventSink>, event: Event) {
        let event_bytes = event.estimate_size();
        let queued_bytes = self.stats.queued_bytes.fetch_add(event_bytes, Relaxed);
        let _ = self.job_sender.send(Job::Append(sink, event));
        if queued_bytes < WAKE_BYTES && queued_bytes + event_bytes >= WAKE_BYTES {
            self.thread.unpark();
        }
    }

    /// Runs `task` on the writer thread after all earlier events are written.
    pub(super) fn run_task<T: Send + 'static>(&self, task: impl FnOnce() -> T + Send + 'static) -> TaskHandle<T> {
        let (result_sender, result_receiver) = bounded(1);
        self.spawn_task(move || drop(result_sender.send(task())));
        TaskHandle { result_receiver, stats: self.stats.clone() }
    }

    /// Like [`Self::run_task`], for a caller that does not block. It calls [`Self::report_timeout`] if it stops waiting.
    pub fn spawn_task(&self, task: impl FnOnce() + Send + 'static) {
        let _ = self.job_sender.send(Job::Run(Box::new(task)));
        self.thread.unpark();
    }

    /// Marks the disk as stalled until the writer next completes a task.
    pub fn report_timeout(&self) {
        self.stats.is_stalled.store(true, Relaxed);
        // The task that timed out may have completed since.
        self.spawn_task(|| ());
    }

    /// The returned task completes when every event enqueued so far is written.
    pub fn start_flush(&self) -> TaskHandle<()> {
        self.run_task(|| ())
    }
}

pub struct TaskHandle<T> {
    result_receiver: Receiver<T>,
    stats: Arc<QueueStats>,
}

impl<T> TaskHandle<T> {
    /// Returns `None` after `timeout`, or if the task panicked. A task that timed out still runs.
    pub fn wait_for_result(self, timeout: Duration) -> Option<T> {
        let result = self.result_receiver.recv_timeout(timeout);
        if result.as_ref().is_err_and(|error| error.is_timeout()) {
            self.stats.is_stalled.store(true, Relaxed);
            // If the task completed since the timeout, the writer has already cleared the flag and will not again.
            if !self.result_receiver.is_empty() {
                self.stats.is_stalled.store(false, Relaxed);
            }
        }
        result.ok()
    }
}

fn run_jobs(job_receiver: &Receiver<Job>, stats: &QueueStats) {
    let mut batch = Batch { sinks: Vec::new(), bytes: 0, stats };
    let mut idle_poll_count = IDLE_POLL_COUNT;
    loop {
        let received = if idle_poll_count < IDLE_POLL_COUNT {
            thread::park_timeout(BATCH_INTERVAL);
            job_receiver.try_recv()
        } else {
            job_receiver.recv().map_err(|_| TryRecvError::Disconnected)
        };
        if matches!(received, Err(TryRecvError::Disconnected)) {
            return;
        }
        idle_poll_count += 1;
        for (job_count, job) in (1..).zip(received.into_iter().chain(job_receiver.try_iter())) {
            idle_poll_count = 0;
            match job {
                Job::Append(sink, event) => batch.add_event(sink, event),
                Job::Run(task) => {
                    batch.write_all();
                    // The thread serves every session, so it must survive a panic.
                    let _ = catch_panic(task);
                    stats.is_stalled.store(false, Relaxed);
                }
            }
            if batch.bytes >= MAX_BATCH_BYTES || usize::is_multiple_of(job_count, MAX_BATCH_JOBS) {
                batch.write_all();
            }
        }
        batch.write_all();
    }
}

/// The sinks that have buffered, unwritten events.
struct Batch<'a> {
    sinks: Vec<Arc<dyn EventSink>>,
    bytes: usize,
    stats: &'a QueueStats,
}

impl Batch<'_> {
    fn add_event(&mut self, sink: Arc<dyn EventSink>, event: Event) {
        self.bytes += event.estimate_size();
        let buffered_bytes = sink.buffer_event(event);
        if !self.sinks.iter().rev().any(|known| Arc::ptr_eq(known, &sink)) {
            self.sinks.push(sink);
        }
        // A small event can expand to the content of a large spill file.
        if buffered_bytes >= MAX_BATCH_BYTES {
            self.write_all();
        }
    }

    fn write_all(&mut self) {
        for sink in self.sinks.drain(..) {
            sink.write_buffer();
        }
        self.stats.queued_bytes.fetch_sub(std::mem::take(&mut self.bytes), Release);
    }
}
