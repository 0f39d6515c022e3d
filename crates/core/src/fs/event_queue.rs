//! The system's notifications of changes in directories.
//!
//! Linux queues an inotify event before the changing call returns, so an empty queue is as current as a scan. Other
//! systems deliver events late, and have no queue here.

use std::path::Path;

pub type WatchId = i32;

pub struct WatchEvent {
    /// `None` if events were lost.
    pub watch: Option<WatchId>,
    /// The changed file in the watched directory. `None` for any other change, such as that of a subdirectory.
    pub file_name: Option<String>,
}

cfg_select! {
    target_os = "linux" => {
        use std::mem::MaybeUninit;

        use rustix::fs::inotify::{self, CreateFlags, ReadFlags, Reader, WatchFlags};

        use super::names::is_hidden_name;

        pub struct EventQueue(std::os::fd::OwnedFd);

        impl EventQueue {
            pub fn open() -> Option<Self> {
                inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK).ok().map(Self)
            }

            /// A directory that is already watched keeps its id.
            pub fn add_watch(&self, path: &Path) -> Option<WatchId> {
                let read_events = WatchFlags::ACCESS | WatchFlags::OPEN | WatchFlags::CLOSE_NOWRITE;
                inotify::add_watch(&self.0, path, WatchFlags::ALL_EVENTS - read_events).ok()
            }

            /// Empties the queue without blocking. Changes to hidden names are skipped.
            pub fn read_events(&self, mut visit: impl FnMut(WatchEvent)) {
                let mut buffer = [MaybeUninit::uninit(); 4096];
                let mut reader = Reader::new(&self.0, &mut buffer);
                while let Ok(event) = reader.next() {
                    let name = event.file_name().and_then(|name| name.to_str().ok());
                    if !name.is_some_and(is_hidden_name) {
                        visit(WatchEvent {
                            watch: (!event.events().contains(ReadFlags::QUEUE_OVERFLOW)).then(|| event.wd()),
                            file_name: name.filter(|_| !event.events().contains(ReadFlags::ISDIR)).map(String::from),
                        });
                    }
                }
            }
        }
    }
    _ => {
        pub enum EventQueue {}

        impl EventQueue {
            pub fn open() -> Option<Self> {
                None
            }

            pub fn add_watch(&self, _: &Path) -> Option<WatchId> {
                match *self {}
            }

            pub fn read_events(&self, _: impl FnMut(WatchEvent)) {
                match *self {}
            }
        }
    }
}
