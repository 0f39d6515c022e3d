//! Returns freed memory to the system.

/// glibc keeps freed blocks resident, in an arena for each thread. Other allocators return them unasked.
pub fn release_free_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: `malloc_trim` has no precondition, and is thread-safe.
    unsafe {
        libc::malloc_trim(0);
    }
}
