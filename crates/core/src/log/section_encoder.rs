//! Turns a batch of one session's sections into bytes, with every redaction and erasure applied.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use jiff::Timestamp;

use super::directory::get_log_path;
use super::note_copies::{NoteReferences, StatementEraser};
use super::redactor::Redactor;
use super::section::PendingSection;
use super::service::LogService;
use super::stored_log::StoredLog;
use super::title::redact_inherited_title;
use super::tool_call::NoteWrite;
use crate::Result;
use crate::erasure::{Erasures, NoteContent, NoteOwner};
use crate::project::SessionContext;

pub struct SectionEncoder {
    service: Arc<LogService>,
    context: Arc<SessionContext>,
    redactor: Redactor,
    /// The writes of the current turn, any of which may be forgotten before the turn ends.
    recent_writes: Vec<LoggedWrite>,
    forgotten_writes: Vec<ForgottenWrite>,
}

struct LoggedWrite {
    turn: u32,
    time: Timestamp,
    write: NoteWrite,
}

/// Covers the events that were not in the log during the forget. The content comes from the call's arguments.
struct ForgottenWrite {
    turns: HashSet<u32>,
    content: NoteContent,
}

impl SectionEncoder {
    pub fn new(service: Arc<LogService>, context: Arc<SessionContext>) -> Self {
        let redactor = Redactor::new(context.session_key.clone());
        Self { service, context, redactor, recent_writes: Vec::new(), forgotten_writes: Vec::new() }
    }

    /// `named_files` are words of tool calls that name dotenv files.
    pub fn refresh_redactor<'a>(&mut self, named_files: impl Iterator<Item = &'a String>) -> Result<&Redactor> {
        let SessionContext { data_directory, header, .. } = &*self.context;
        let root = self.context.register_session()?.project.work_tree.as_ref().unwrap_or(&header.cwd);
        let named_paths =
            named_files.filter_map(|word| self.resolve_path(word)).chain([header.cwd.join(".env")]).collect();
        let known_secrets = self.service.known_secrets.read_secrets(root, named_paths, data_directory.get_user_home());
        self.redactor.update_sources(known_secrets, self.service.erasures.read_erasures(data_directory)?);
        Ok(&self.redactor)
    }

    /// May rewrite `log`, whose append lock the caller holds, if it has the start of a turn that wrote a forgotten note.
    pub fn encode_sections(
        &mut self,
        mut sections: Vec<PendingSection>,
        log: &StoredLog,
        last_logged_turn: u32,
    ) -> Result<Vec<u8>> {
        let erasures =
            self.refresh_redactor(sections.iter().flat_map(|section| &section.hints.env_files))?.erasures.clone();
        for section in &mut sections {
            if let Some(write) = section.hints.note_write.take() {
                self.recent_writes.push(LoggedWrite { turn: section.turn, time: section.time, write });
            }
        }
        self.collect_forgotten_writes(&erasures, log, last_logged_turn)?;
        if let Some(last_section) = sections.last() {
            self.recent_writes.retain(|write| write.turn == last_section.turn);
        }
        let mut bytes = Vec::new();
        for mut section in sections {
            // After an erasure, the files may no longer have the lines that an earlier command copied from them.
            if !erasures.has_erasure_since(section.time) {
                section.remove_copied_lines(|word| self.resolve_path(word));
            }
            for ForgottenWrite { turns, content } in &self.forgotten_writes {
                let eraser = StatementEraser { content, writing_turns: turns };
                if let Some(erased) =
                    eraser.erase_statements(section.kind, section.turn, &section.text, &section.hints.first_request)
                {
                    section.text = erased.text;
                }
            }
            if section.kind == "title" {
                let SessionContext { data_directory, session_key, .. } = &*self.context;
                let title = redact_inherited_title(data_directory, session_key, &section.text, |text| {
                    self.redactor.redact_text(text)
                });
                section.text = title.unwrap_or(section.text);
            }
            section.write_to(&mut bytes, self.context.header.format_version, &mut self.redactor);
        }
        Ok(bytes)
    }

    fn collect_forgotten_writes(&mut self, erasures: &Erasures, log: &StoredLog, last_logged_turn: u32) -> Result<()> {
        if self.recent_writes.is_empty() {
            return Ok(());
        }
        let paths = self.context.register_session()?;
        let session_owner = NoteOwner::Session(paths.project.clone(), paths.notes_owner.clone());
        let owners = [NoteOwner::User, NoteOwner::Project(paths.project.clone()), session_owner];
        let is_forgotten = |logged: &mut LoggedWrite| {
            owners.iter().any(|owner| erasures.find_forget_time(owner, &logged.write.path) >= Some(logged.time))
        };
        for LoggedWrite { turn, write, .. } in self.recent_writes.extract_if(.., is_forgotten) {
            let forgotten = ForgottenWrite { turns: [turn].into(), content: NoteContent::new([write.text]) };
            if turn == last_logged_turn {
                let references = NoteReferences { content: &forgotten.content, virtual_paths: &[], file_names: &[] };
                let edits = references.plan_erasure_in_turns(log, &forgotten.turns)?.edits;
                if !edits.is_empty() {
                    log.apply_edits(&edits)?;
                }
            }
            self.forgotten_writes.push(forgotten);
        }
        Ok(())
    }

    /// Expands a leading variable or `~` in a shell `word`. Returns `None` if the word has any other variable.
    fn resolve_path(&self, word: &str) -> Option<PathBuf> {
        let word = word.replace(['"', '\''], "");
        let (first, remainder) = word.split_once('/').unwrap_or((&word, ""));
        let data_directory = &self.context.data_directory;
        let paths = self.context.register_session().ok()?;
        let config = &self.service.config;
        let base = match first.replace(['{', '}'], "").as_str() {
            "$DSH_PROLONG_LOG" => get_log_path(&paths.project, &paths.session_key, config),
            "$DSH_PROLONG_DIR" => paths.project.get_log_root(config.log_location).to_path_buf(),
            "$DSH_HOME" => data_directory.get_root().into(),
            "$HOME" | "~" => data_directory.get_user_home()?.into(),
            _ => return (!word.contains('$')).then(|| self.context.header.cwd.join(&word)),
        };
        (!remainder.contains('$')).then(|| base.iter().chain(std::path::Path::new(remainder)).collect())
    }
}
