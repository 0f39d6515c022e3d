//! The entries that an archive may have. Their paths are those under `$DSH_HOME`.

use serde::{Deserialize, Serialize};

use super::note_root::NoteRoot;
use crate::config::MAX_NOTE_BYTES;
use crate::fs::validate_file_name;
use crate::notes::{Scope, history_record};
use crate::project::SessionKey;

pub const FORMAT_VERSION: u32 = 1;
pub const MAX_ENTRY_COUNT: usize = 2_000_000;
pub const MAX_TOTAL_BYTES: u64 = 64 << 30;
const MAX_LOG_BYTES: u64 = 4 << 30;
const MAX_RECORD_BYTES: u64 = 1 << 20;
const MAX_ERASURES_BYTES: u64 = 64 << 20;

#[derive(Deserialize, Serialize)]
pub struct ArchiveManifest {
    pub format: u32,
    /// The release that wrote the archive.
    pub version: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum EntryPath {
    Manifest,
    Erasures,
    ProjectRecord {
        project: String,
    },
    SessionRecord {
        session: SessionKey,
    },
    Tombstone {
        session: SessionKey,
    },
    /// `path` is relative to `root`.
    Note {
        root: NoteRoot,
        path: String,
    },
    HistoryRecord {
        root: NoteRoot,
        path: String,
    },
    Log {
        project: String,
        session: SessionKey,
        name: String,
    },
}

impl EntryPath {
    /// Returns `None` unless every segment is a portable, visible file name and the path is one of the layout's.
    pub fn parse(path: &str) -> Option<Self> {
        let segments: Vec<_> = path.split('/').collect();
        if segments.iter().any(|name| name.starts_with('.') || validate_file_name(name).is_err()) {
            return None;
        }
        match segments[..] {
            ["prolong-archive.json"] => Some(Self::Manifest),
            ["memories", ref path @ ..] => parse_note(NoteRoot::User, Scope::User, path),
            ["prolong", "erasures.jsonl"] => Some(Self::Erasures),
            ["prolong", "history", ref path @ ..] => parse_history_record(NoteRoot::User, path),
            ["prolong", "state", session, "session.json"] => Some(Self::SessionRecord { session: parse_key(session) }),
            ["prolong", "state", session, "forgotten"] => Some(Self::Tombstone { session: parse_key(session) }),
            ["prolong", "projects", project, ref path @ ..] => parse_project_entry(project.into(), path),
            _ => None,
        }
    }

    pub fn format_path(&self) -> String {
        match self {
            Self::Manifest => "prolong-archive.json".into(),
            Self::Erasures => "prolong/erasures.jsonl".into(),
            Self::ProjectRecord { project } => format!("prolong/projects/{project}/project.json"),
            Self::SessionRecord { session } => format!("prolong/state/{session}/session.json"),
            Self::Tombstone { session } => format!("prolong/state/{session}/forgotten"),
            Self::Note { root, path } => match root {
                NoteRoot::User => format!("memories/{path}"),
                NoteRoot::Repo(project) => format!("prolong/projects/{project}/memories/{path}"),
                NoteRoot::WorkTree(project) => format!("prolong/projects/{project}/workspace-memories/{path}"),
                NoteRoot::Session(project, session) => {
                    format!("prolong/projects/{project}/sessions/{session}/memories/{path}")
                }
            },
            Self::HistoryRecord { root, path } => match root {
                NoteRoot::User => format!("prolong/history/{path}"),
                NoteRoot::Repo(project) => format!("prolong/projects/{project}/history/repo/{path}"),
                NoteRoot::WorkTree(project) => format!("prolong/projects/{project}/history/workspace/{path}"),
                NoteRoot::Session(project, session) => {
                    format!("prolong/projects/{project}/history/sessions/{session}/{path}")
                }
            },
            Self::Log { project, session, name } => format!("prolong/projects/{project}/sessions/{session}/{name}"),
        }
    }

    pub fn get_max_bytes(&self) -> u64 {
        match self {
            Self::Erasures => MAX_ERASURES_BYTES,
            Self::Note { .. } => MAX_NOTE_BYTES as u64,
            Self::HistoryRecord { .. } => history_record::MAX_RECORD_BYTES,
            Self::Log { .. } => MAX_LOG_BYTES,
            _ => MAX_RECORD_BYTES,
        }
    }

    pub fn get_project_name(&self) -> Option<&str> {
        match self {
            Self::ProjectRecord { project } | Self::Log { project, .. } => Some(project),
            Self::Note { root, .. } | Self::HistoryRecord { root, .. } => root.get_project_name(),
            _ => None,
        }
    }
}

fn parse_project_entry(project: String, segments: &[&str]) -> Option<EntryPath> {
    match *segments {
        ["project.json"] => Some(EntryPath::ProjectRecord { project }),
        ["memories", ref path @ ..] => parse_note(NoteRoot::Repo(project), Scope::Repo, path),
        ["workspace-memories", ref path @ ..] => parse_note(NoteRoot::WorkTree(project), Scope::Repo, path),
        ["sessions", session, "memories", ref path @ ..] => {
            parse_note(NoteRoot::Session(project, parse_key(session)), Scope::Session, path)
        }
        ["sessions", session, name] => Some(EntryPath::Log { project, session: parse_key(session), name: name.into() }),
        ["history", "repo", ref path @ ..] => parse_history_record(NoteRoot::Repo(project), path),
        ["history", "workspace", ref path @ ..] => parse_history_record(NoteRoot::WorkTree(project), path),
        ["history", "sessions", session, ref path @ ..] => {
            parse_history_record(NoteRoot::Session(project, parse_key(session)), path)
        }
        _ => None,
    }
}

fn parse_note(root: NoteRoot, scope: Scope, segments: &[&str]) -> Option<EntryPath> {
    let path = segments.join("/");
    (!path.is_empty() && scope.get_root().join(&path).validate().is_ok()).then_some(EntryPath::Note { root, path })
}

fn parse_history_record(root: NoteRoot, segments: &[&str]) -> Option<EntryPath> {
    let [_, id] = segments else { return None };
    id.parse::<i64>().is_ok().then(|| EntryPath::HistoryRecord { root, path: segments.join("/") })
}

fn parse_key(name: &str) -> SessionKey {
    SessionKey::from_directory_name(name.into())
}
