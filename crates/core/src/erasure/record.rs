//! `erasures.jsonl`: one line per erasure, so that no replay, import or restore reverses it. The file only grows.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use jiff::Timestamp;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use super::erased_lines::ErasedLines;
use crate::fs::{DirectoryPath, ignore_not_found, write_atomically};
use crate::hash::hash_to_hex;
use crate::project::{DataDirectory, Project, SessionKey};
use crate::secrets::{TextDigest, TextDigestSet};
use crate::{Error, Result};

const RECORD_FILE: &str = "erasures.jsonl";
const MAX_RECORD_BYTES: u64 = 256 << 20;

/// The scope that a note belongs to.
#[derive(Clone, Debug)]
pub enum NoteOwner {
    User,
    Project(Project),
    Session(Project, SessionKey),
}

#[derive(Deserialize, Serialize)]
struct Entry {
    time: Timestamp,
    #[serde(flatten)]
    target: Target,
}

#[derive(Deserialize, Serialize)]
#[serde(tag = "type", rename_all = "camelCase")]
enum Target {
    Text {
        digest: TextDigest,
    },
    Note {
        key: String,
    },
    Lines {
        session: SessionKey,
        events: Vec<ErasedLines>,
    },
    /// The session's tombstone is in its state directory.
    Session,
}

#[derive(Default)]
pub struct Erasures {
    texts: TextDigestSet,
    forget_times: HashMap<String, Timestamp>,
    /// By session, then by `seq` and time in milliseconds.
    erased_lines: HashMap<SessionKey, HashMap<(u32, i64), Vec<ErasedLines>>>,
    last_time: Option<Timestamp>,
}

impl Erasures {
    pub fn read(data_directory: &DataDirectory) -> Result<Self> {
        Ok(Self::parse(&read_record(data_directory)?))
    }

    /// `record` is the text of an `erasures.jsonl`.
    pub fn parse(record: &str) -> Self {
        let mut erasures = Self::default();
        for Entry { time, target } in record.lines().filter_map(parse_entry) {
            erasures.last_time = erasures.last_time.max(Some(time));
            match target {
                Target::Text { digest } => erasures.texts.insert_digest(digest),
                Target::Note { key } => {
                    let forget_time = erasures.forget_times.entry(key).or_insert(time);
                    *forget_time = time.max(*forget_time);
                }
                Target::Lines { session, events } => {
                    let session_events = erasures.erased_lines.entry(session).or_default();
                    for event in events {
                        session_events.entry((event.seq, event.event_time.as_millisecond())).or_default().push(event);
                    }
                }
                Target::Session => {}
            }
        }
        erasures
    }

    /// Replaces each text that the user redacted with a marker.
    pub fn redact_texts<'a>(&self, text: &'a str) -> Cow<'a, str> {
        self.texts.redact(text)
    }

    pub fn get_text_digests(&self) -> &TextDigestSet {
        &self.texts
    }

    /// When the note at the virtual `path` was last forgotten.
    pub fn find_forget_time(&self, owner: &NoteOwner, path: &str) -> Option<Timestamp> {
        self.forget_times.get(&compute_note_key(owner, path)).copied()
    }

    /// What each forget erased from one event of `session`.
    pub fn get_erased_lines(&self, session: &SessionKey, seq: u32, time: Timestamp) -> &[ErasedLines] {
        let lines = self.erased_lines.get(session).and_then(|events| events.get(&(seq, time.as_millisecond())));
        lines.map_or(&[], Vec::as_slice)
    }

    /// Whether anything was erased at or after `time`.
    pub fn has_erasure_since(&self, time: Timestamp) -> bool {
        self.last_time >= Some(time)
    }
}

/// Reads the record again only when its length has changed.
#[derive(Default)]
pub struct ErasureCache(Mutex<(u64, Arc<Erasures>)>);

impl ErasureCache {
    pub fn read_erasures(&self, data_directory: &DataDirectory) -> Result<Arc<Erasures>> {
        let path = data_directory.get_plugin_path().join(RECORD_FILE);
        let length = ignore_not_found(fs_err::metadata(path))?.map_or(0, |metadata| metadata.len());
        let mut cached = self.0.lock();
        if cached.0 != length {
            *cached = (length, Erasures::read(data_directory)?.into());
        }
        Ok(cached.1.clone())
    }
}

pub fn record_text(data_directory: &DataDirectory, digest: TextDigest) -> Result<()> {
    append_targets(data_directory, [Target::Text { digest }])
}

pub fn record_notes(data_directory: &DataDirectory, owner: &NoteOwner, paths: &[String]) -> Result<()> {
    append_targets(data_directory, paths.iter().map(|path| Target::Note { key: compute_note_key(owner, path) }))
}

pub fn record_lines(data_directory: &DataDirectory, session: SessionKey, events: Vec<ErasedLines>) -> Result<()> {
    append_targets(data_directory, [Target::Lines { session, events }])
}

pub fn record_session(data_directory: &DataDirectory) -> Result<()> {
    append_targets(data_directory, [Target::Session])
}

/// Adds the entries of another home's `record` that this home lacks.
pub fn merge_erasures(data_directory: &DataDirectory, record: &[u8]) -> Result<()> {
    append_entries(data_directory, String::from_utf8_lossy(record).lines().filter_map(parse_entry))
}

fn append_targets(data_directory: &DataDirectory, targets: impl IntoIterator<Item = Target>) -> Result<()> {
    let time = Timestamp::now();
    append_entries(data_directory, targets.into_iter().map(|target| Entry { time, target }))
}

fn append_entries(data_directory: &DataDirectory, entries: impl Iterator<Item = Entry>) -> Result<()> {
    let _lock = data_directory.lock_records()?;
    let record = read_record(data_directory)?;
    let mut lines: Vec<Cow<str>> = record.lines().map(Cow::from).collect();
    let existing_lines: HashSet<_> = record.lines().collect();
    for entry in entries {
        let line = serde_json::to_string(&entry).map_err(Error::internal)?;
        if !existing_lines.contains(line.as_str()) {
            lines.push(line.into());
        }
    }
    let directory = DirectoryPath::from_trusted(data_directory.get_plugin_path()).open_or_create()?;
    write_atomically(&directory, RECORD_FILE, (lines.join("\n") + "\n").as_bytes(), None)
}

fn read_record(data_directory: &DataDirectory) -> Result<String> {
    let Some(directory) = DirectoryPath::from_trusted(data_directory.get_plugin_path()).open_existing()? else {
        return Ok(String::new());
    };
    let bytes = ignore_not_found(directory.read_file(RECORD_FILE, MAX_RECORD_BYTES))?.unwrap_or_default();
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into())
}

/// A later release may add other types of entry.
fn parse_entry(line: &str) -> Option<Entry> {
    serde_json::from_str(line).ok()
}

/// Equal for all spellings of `path`, since a replayed call has the model's spelling.
fn compute_note_key(owner: &NoteOwner, path: &str) -> String {
    let mut key = match owner {
        NoteOwner::User => "user".into(),
        NoteOwner::Project(project) => format!("project {}", project.get_id()),
        NoteOwner::Session(_, session) => format!("session {session}"),
    };
    for segment in path.split('/').filter(|segment| !["", "."].contains(segment)) {
        key.push('/');
        key.extend(segment.to_lowercase().nfc());
    }
    hash_to_hex(key)
}
