//! Imports one transcript: selects the events that its log lacks, and formats them as the log module does.

use std::path::{Path, PathBuf};

use jiff::Timestamp;

use super::agent::Agent;
use super::importer::Importer;
use super::log_writer::{LogWriter, find_existing_log};
use super::reader::{DamagedLines, TranscriptReader};
use super::source_file::SourceFile;
use super::transcript::{SessionInfo, TranscriptEvent};
use crate::Result;
use crate::config::LogConfig;
use crate::erasure::Erasures;
use crate::log::directory::{REWRITE_LOCK_TIMEOUT, lock_appends};
use crate::log::file::LastEvent;
use crate::log::rewrite::redact_log_bytes;
use crate::log::tombstone::{has_forgotten_ancestor, is_forgotten};
use crate::log::{EventFormatter, ExclusionRules, Host, Redactor};
use crate::project::{DataDirectory, Project, SessionContext};
use crate::task::CancellationToken;

/// Sections are written when they reach this size, which bounds the memory that one transcript needs.
const BATCH_BYTES: usize = 8 << 20;
/// A transcript with no section of these kinds has only bookkeeping, such as `/clear`.
const CONTENT_KINDS: [&str; 3] = ["user", "assistant", "call"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WriteMode {
    Write,
    DryRun,
}

pub struct ImportContext<'a> {
    pub agent: Agent,
    pub data_directory: &'a DataDirectory,
    pub config: &'a LogConfig,
    pub rules: &'a ExclusionRules,
    pub mode: WriteMode,
    /// Only the sessions whose working directory it accepts are imported.
    pub accepts_directory: &'a (dyn Fn(&Path) -> bool + Sync),
    pub cancellation: &'a CancellationToken,
}

pub struct SessionJob<'a> {
    pub file: &'a SourceFile,
    pub session: SessionInfo,
    /// The events that were copied from the parent are stored with the parent, or were forgotten with it.
    pub omits_inherited: bool,
}

pub enum SessionOutcome {
    /// `log` is `None` in a dry run.
    Written {
        is_new: bool,
        event_count: usize,
        log: Option<(Project, PathBuf)>,
    },
    Unchanged {
        log_path: PathBuf,
    },
    Empty,
    /// The transcript has only inherited events.
    Inherited,
    Expired {
        last_event_time: Timestamp,
    },
    Forgotten,
}

/// Parsers supply exit codes and whole outputs themselves.
struct TranscriptHost;

impl Host for TranscriptHost {
    fn parse_exit_code(&self, _tool: &str, _text: &str) -> Option<i32> {
        None
    }
}

/// Selects the events that follow the last one in the log.
enum EventFilter {
    All,
    AfterEvent(LastEvent),
    /// The transcript no longer yields that event under its number, so times decide.
    AfterTime(Timestamp),
}

/// The result of one pass over a transcript.
#[derive(Default)]
struct Conversion<'a> {
    writer: Option<LogWriter<'a>>,
    start_time: Timestamp,
    buffer: Vec<u8>,
    event_count: usize,
    last_event_time: Timestamp,
    has_content: bool,
    has_inherited_events: bool,
    is_forgotten: bool,
    damaged_lines: DamagedLines,
}

pub struct SessionImporter<'a> {
    context: &'a ImportContext<'a>,
    importer: &'a dyn Importer,
    job: &'a SessionJob<'a>,
    session_context: SessionContext,
}

impl<'a> SessionImporter<'a> {
    pub fn new(context: &'a ImportContext, importer: &'a dyn Importer, job: &'a SessionJob) -> Self {
        let session_context = SessionContext::new(context.data_directory.clone(), job.session.header.clone());
        // An import writes nothing into the repositories that the transcripts name.
        session_context.set_read_only(true);
        Self { context, importer, job, session_context }
    }

    pub fn import_session(&self) -> Result<(SessionOutcome, DamagedLines)> {
        if let Some(last_event_time) = self.find_expired_time()? {
            return Ok((SessionOutcome::Expired { last_event_time }, DamagedLines::default()));
        }
        let (log_path, last_event) = match find_existing_log(&self.session_context, self.context.config)? {
            Some(log) => (Some(log.path), log.last_event),
            None => (None, None),
        };
        let mut filter = last_event.map_or(EventFilter::All, EventFilter::AfterEvent);
        let mut conversion = self.convert_events(&mut filter)?;
        if let EventFilter::AfterEvent(last_event) = filter {
            conversion = self.convert_events(&mut EventFilter::AfterTime(last_event.time))?;
        }

        let is_new = log_path.is_none();
        let outcome = match log_path {
            Some(log_path) if conversion.event_count == 0 => SessionOutcome::Unchanged { log_path },
            None if !conversion.has_content && conversion.has_inherited_events => SessionOutcome::Inherited,
            None if !conversion.has_content => SessionOutcome::Empty,
            _ => self.finish_conversion(&mut conversion, is_new)?,
        };
        Ok((outcome, conversion.damaged_lines))
    }

    /// The time of the last event, if `retainDays` would remove the log at once.
    fn find_expired_time(&self) -> Result<Option<Timestamp>> {
        let cutoff = self.context.config.get_retention_cutoff();
        let Some(cutoff) = cutoff.filter(|&cutoff| self.job.session.start_time < cutoff) else { return Ok(None) };
        let mut last_event_time = self.job.session.start_time;
        TranscriptReader::open(self.importer, self.job.file)?.visit_events(|TranscriptEvent { event, .. }| {
            last_event_time = event.time;
            self.context.cancellation.check_active()
        })?;
        Ok((last_event_time < cutoff).then_some(last_event_time))
    }

    /// Leaves `filter` as [`EventFilter::AfterEvent`] if that event is not in the transcript.
    fn convert_events(&self, filter: &mut EventFilter) -> Result<Conversion<'a>> {
        let mut formatter = EventFormatter::new(&TranscriptHost);
        if let Some(parent) = self.job.session.header.get_parent_key() {
            let data_directory = self.context.data_directory;
            formatter.omit_summaries =
                is_forgotten(data_directory, &parent)? || has_forgotten_ancestor(data_directory, &parent)?;
        }
        let mut conversion = Conversion { start_time: Timestamp::now(), ..Conversion::default() };
        let mut redactor = Redactor::read_for_import(&self.session_context)?;
        let mut reader = TranscriptReader::open(self.importer, self.job.file)?;
        reader.copied_line_count = self.job.session.copied_line_count;
        reader.visit_events(|TranscriptEvent { event, is_inherited }| {
            self.context.cancellation.check_active()?;
            if is_inherited && self.job.omits_inherited {
                conversion.has_inherited_events = true;
                return Ok(());
            }
            let Some(section) = formatter.format_event(event, self.context.rules) else { return Ok(()) };
            if !filter.accepts_event(section.seq, section.time) {
                return Ok(());
            }
            conversion.event_count += 1;
            conversion.last_event_time = section.time;
            conversion.has_content |= CONTENT_KINDS.contains(&section.kind);
            if self.context.mode == WriteMode::Write && !conversion.is_forgotten {
                section.write_to(&mut conversion.buffer, 0, &mut redactor);
            }
            if conversion.buffer.len() >= BATCH_BYTES {
                self.write_buffer(&mut conversion)?;
            }
            Ok(())
        })?;
        conversion.damaged_lines = reader.damaged_lines;
        Ok(conversion)
    }

    fn write_buffer(&self, conversion: &mut Conversion<'a>) -> Result<()> {
        if conversion.writer.is_none() {
            let ImportContext { agent, config, .. } = *self.context;
            conversion.writer = LogWriter::open(&self.session_context, &self.job.session, agent, config)?;
        }
        // A forget or a redaction may have run since the conversion started.
        let SessionContext { data_directory, session_key, .. } = &self.session_context;
        let _lock = lock_appends(data_directory, session_key, REWRITE_LOCK_TIMEOUT)?;
        let erasures = Erasures::read(data_directory)?;
        if erasures.has_erasure_since(conversion.start_time) {
            conversion.buffer = redact_log_bytes(&conversion.buffer, &erasures);
            if is_forgotten(data_directory, session_key)? {
                conversion.writer = None;
            }
        }
        match &mut conversion.writer {
            Some(writer) => writer.append_sections(&conversion.buffer)?,
            None => conversion.is_forgotten = true,
        }
        conversion.buffer.clear();
        Ok(())
    }

    fn finish_conversion(&self, conversion: &mut Conversion<'a>, is_new: bool) -> Result<SessionOutcome> {
        let mut log = None;
        if self.context.mode == WriteMode::Write {
            self.write_buffer(conversion)?;
            let Some(writer) = conversion.writer.take() else { return Ok(SessionOutcome::Forgotten) };
            writer.finish_log(conversion.last_event_time)?;
            log = Some((writer.project, writer.path));
        }
        Ok(SessionOutcome::Written { is_new, event_count: conversion.event_count, log })
    }
}

impl EventFilter {
    /// Call it once for each event, in order.
    fn accepts_event(&mut self, seq: u32, time: Timestamp) -> bool {
        let (is_accepted, accepts_remainder) = match self {
            Self::All => return true,
            Self::AfterEvent(last_event) => (false, seq == last_event.seq && time == last_event.time),
            Self::AfterTime(last_time) => (time > *last_time, time > *last_time),
        };
        if accepts_remainder {
            *self = Self::All;
        }
        is_accepted
    }
}
