//! What Codex stores about its sessions outside their transcripts.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::json::parse_json;

/// Both maps are keyed by session id.
#[derive(Default)]
pub struct Catalog {
    pub titles: HashMap<String, String>,
    /// The Claude Code transcript that Codex copied to create a session.
    pub original_paths: HashMap<String, PathBuf>,
}

impl Catalog {
    /// Both files are optional.
    pub fn read(home: &Path) -> Self {
        let read_text = |name: &str| {
            let bytes = fs_err::read(home.join(name)).unwrap_or_default();
            encoding_rs::UTF_8.decode(&bytes).0.into_owned()
        };
        let mut catalog = Self::default();
        for line in read_text("session_index.jsonl").lines() {
            let entry = parse_json(line).unwrap_or_default();
            if let (Some(id), Some(title)) = (entry["id"].as_str(), entry["thread_name"].as_str()) {
                catalog.titles.insert(id.into(), title.into());
            }
        }
        let imports = parse_json(&read_text("external_agent_session_imports.json")).unwrap_or_default();
        for record in imports.get("records").and_then(Value::as_array).or(imports.as_array()).into_iter().flatten() {
            if let (Some(id), Some(path)) = (record["imported_thread_id"].as_str(), record["source_path"].as_str()) {
                catalog.original_paths.insert(id.into(), path.into());
            }
        }
        catalog
    }
}
