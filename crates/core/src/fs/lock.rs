//! Exclusive locks between threads and processes.

use std::fs::TryLockError;
use std::time::{Duration, Instant};

use super::directory::{Directory, OpenMode};
use super::result::add_context;
use crate::task::CancellationToken;
use crate::{Error, Result};

/// Released on drop, and by the operating system when the process dies.
pub struct FileLock(std::fs::File);

impl FileLock {
    pub fn acquire(directory: &Directory, name: &str, timeout: Duration) -> Result<Self> {
        Self::acquire_cancellable(directory, name, timeout, &CancellationToken::default())
    }

    pub fn acquire_cancellable(
        directory: &Directory,
        name: &str,
        timeout: Duration,
        cancellation: &CancellationToken,
    ) -> Result<Self> {
        let (file, path) = directory.open_file(name, OpenMode::ReadWrite)?.into_parts();
        let deadline = Instant::now() + timeout;
        loop {
            cancellation.check_active()?;
            match file.try_lock() {
                Ok(()) => return Ok(Self(file)),
                Err(TryLockError::Error(error)) => return Err(add_context(error, "lock", &path)),
                Err(TryLockError::WouldBlock) if Instant::now() >= deadline => {
                    return Err(Error::LockTimeout { path, timeout });
                }
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_micros(fastrand::u64(100..1000))),
            }
        }
    }
}

impl Drop for FileLock {
    fn drop(&mut self) {
        // Closing does not unlock while a child process that is being spawned holds a copy of the descriptor.
        let _ = self.0.unlock();
    }
}
