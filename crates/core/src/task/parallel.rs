//! Spreads the file accesses of a full scan over several threads.

const MIN_ITEMS_PER_THREAD: usize = 500;
const MAX_THREADS: usize = 4;

/// Maps `items` in order. A chunk whose thread cannot be started runs on the calling thread.
pub fn map_in_parallel<T: Sync, U: Send>(items: &[T], convert: impl Fn(&T) -> U + Sync) -> Vec<U> {
    let map_chunk = |chunk: &[T]| chunk.iter().map(&convert).collect::<Vec<_>>();
    let thread_count = (items.len() / MIN_ITEMS_PER_THREAD).min(MAX_THREADS);
    if thread_count < 2 {
        return map_chunk(items);
    }
    std::thread::scope(|scope| {
        let spawn_chunk = |chunk| (chunk, std::thread::Builder::new().spawn_scoped(scope, move || map_chunk(chunk)));
        let workers: Vec<_> = items.chunks(items.len().div_ceil(thread_count)).map(spawn_chunk).collect();
        let mut results = Vec::with_capacity(items.len());
        for (chunk, thread) in workers {
            results.extend(thread.ok().and_then(|thread| thread.join().ok()).unwrap_or_else(|| map_chunk(chunk)));
        }
        results
    })
}

#[test]
fn results_keep_the_order_of_the_items() {
    let items: Vec<_> = (0..2501).collect();
    assert_eq!(map_in_parallel(&items, |item| item + 1), (1..2502).collect::<Vec<_>>());
}
