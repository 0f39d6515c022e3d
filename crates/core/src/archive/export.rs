//! Writes the archive: records first, then notes, history and logs, which is the order in which a restore needs them.

use std::io::{self, BufWriter, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use flate2::Compression;
use flate2::write::GzEncoder;

use super::layout::{ArchiveManifest, EntryPath, FORMAT_VERSION};
use super::note_root::NoteRoot;
use super::report::{ExportReport, SkippedItem};
use crate::fs::{Directory, DirectoryPath, OpenMode, WalkOptions, ignore_not_found, walk_directory};
use crate::log::directory::list_stored_logs;
use crate::log::file::LogFile;
use crate::log::tombstone::is_forgotten;
use crate::project::{DataDirectory, Project, SessionKey, find_session_project, list_session_keys, locate_work_tree};
use crate::task::{Progress, ProgressListener, Stage};
use crate::{Error, Result};

/// Faster than gzip's default of 6.
const COMPRESSION_LEVEL: u32 = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum ExistingFile {
    Keep,
    Replace,
}

pub struct ExportRequest<'a> {
    pub path: &'a Path,
    /// If set, other projects and the user's notes are left out.
    pub project: Option<&'a Project>,
    pub existing_file: ExistingFile,
}

struct ExportedFile {
    entry: EntryPath,
    directory: DirectoryPath,
    name: String,
}

struct LogContent {
    log: LogFile,
    remaining: Range<u64>,
}

impl Read for LogContent {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Range { start, end } = self.remaining;
        let bytes = self.log.read_range(start..end.min(start + buffer.len() as u64)).map_err(io::Error::other)?;
        if bytes.is_empty() && start < end && !buffer.is_empty() {
            return Err(io::Error::other("a log was truncated during the export; run it again"));
        }
        buffer[..bytes.len()].copy_from_slice(&bytes);
        self.remaining.start += bytes.len() as u64;
        Ok(bytes.len())
    }
}

struct Exporter<'a> {
    data_directory: &'a DataDirectory,
    files: Vec<ExportedFile>,
    report: ExportReport,
}

pub fn export_archive(
    data_directory: &DataDirectory,
    request: &ExportRequest,
    listener: ProgressListener,
) -> Result<ExportReport> {
    let path = std::path::absolute(request.path)?;
    if request.existing_file == ExistingFile::Keep && path.symlink_metadata().is_ok() {
        return Err(Error::OutputExists { path });
    }
    // A mistyped DSH_HOME must not produce an empty backup.
    Directory::open(data_directory.get_root())?;
    let mut exporter = Exporter { data_directory, files: Vec::new(), report: ExportReport::default() };
    exporter.collect_files(request.project)?;

    // tempfile creates the file with access for its owner alone.
    let parent = Directory::open(path.parent().unwrap_or(&path))?;
    let temporary_file = tempfile::NamedTempFile::with_prefix_in(".prolong-export-", parent.path())?;
    exporter.write_archive(temporary_file.as_file(), listener)?;
    temporary_file.as_file().sync_all()?;
    let file = match request.existing_file {
        ExistingFile::Keep => temporary_file.persist_noclobber(&path),
        ExistingFile::Replace => temporary_file.persist(&path),
    };
    let file = file.map_err(|error| {
        io::Error::new(error.error.kind(), format!("failed to write `{}`: {error}", path.display()))
    })?;
    parent.sync_entries()?;
    Ok(ExportReport { path, archive_bytes: file.metadata()?.len(), ..exporter.report })
}

impl Exporter<'_> {
    fn collect_files(&mut self, selected_project: Option<&Project>) -> Result<()> {
        let plugin_path = DirectoryPath::from_trusted(self.data_directory.get_plugin_path());
        self.add_record(EntryPath::Erasures, plugin_path.clone());
        for session in list_session_keys(&plugin_path.join("state"))? {
            if selected_project.is_none()
                || find_session_project(self.data_directory, &session)?.as_ref() == selected_project
            {
                let directory = self.data_directory.get_session_state_path(&session);
                self.add_record(EntryPath::SessionRecord { session: session.clone() }, directory.clone());
                self.add_record(EntryPath::Tombstone { session }, directory);
            }
        }
        if selected_project.is_none() {
            self.add_notes(NoteRoot::User, None)?;
        }
        for project in self.data_directory.list_projects()? {
            if selected_project.is_none_or(|selected| *selected == project) {
                self.add_project(&locate_work_tree(self.data_directory, project)?)?;
            }
        }
        self.files.sort_by_key(|file| match file.entry {
            EntryPath::Note { .. } => 1,
            EntryPath::HistoryRecord { .. } => 2,
            EntryPath::Log { .. } => 3,
            _ => 0,
        });
        Ok(())
    }

    fn add_project(&mut self, project: &Project) -> Result<()> {
        let name = &project.name;
        self.report.project_count += 1;
        self.add_record(EntryPath::ProjectRecord { project: name.clone() }, project.get_data_path());
        self.add_notes(NoteRoot::Repo(name.clone()), Some(project))?;
        self.add_notes(NoteRoot::WorkTree(name.clone()), Some(project))?;
        for session in project.list_note_owners()? {
            self.add_notes(NoteRoot::Session(name.clone(), session), Some(project))?;
        }
        let is_kept = |session: &SessionKey| Ok(!is_forgotten(self.data_directory, session)?);
        for log in list_stored_logs(self.data_directory, project, is_kept)? {
            if !log.name.starts_with('.') {
                let entry =
                    EntryPath::Log { project: name.clone(), session: log.session.clone(), name: log.name.clone() };
                self.files.push(ExportedFile { entry, directory: log.log_root.join(&log.session), name: log.name });
            }
        }
        Ok(())
    }

    fn add_record(&mut self, entry: EntryPath, directory: DirectoryPath) {
        let name = entry.format_path().rsplit('/').next().unwrap_or_default().into();
        self.files.push(ExportedFile { entry, directory, name });
    }

    fn add_notes(&mut self, root: NoteRoot, project: Option<&Project>) -> Result<()> {
        let located = root.locate_root(self.data_directory, project);
        if let Some(notes) = located.get_notes_path() {
            self.add_tree(notes, |path| Some(EntryPath::Note { root: root.clone(), path }))?;
        }
        // The lock is the only file at the top of a history.
        self.add_tree(&located.history, |path| {
            path.contains('/').then(|| EntryPath::HistoryRecord { root: root.clone(), path })
        })
    }

    fn add_tree(&mut self, root: &DirectoryPath, create_entry: impl Fn(String) -> Option<EntryPath>) -> Result<()> {
        let options = WalkOptions { max_depth: usize::MAX, max_entries: usize::MAX, include_hidden: false };
        let walk = match root
            .open_existing()
            .and_then(|found| found.map(|directory| walk_directory(&directory, options)).transpose())
        {
            Ok(walk) => walk.unwrap_or_default(),
            Err(error) => {
                self.record_skip(root.to_path_buf(), error);
                return Ok(());
            }
        };
        if walk.is_truncated {
            self.record_skip(root.to_path_buf(), Error::UnreadableSubdirectory);
        }
        for file in walk.entries.into_iter().filter(|entry| !entry.metadata.is_dir()) {
            let (parent, name) = file.path.rsplit_once('/').unwrap_or(("", &file.path));
            let (directory, name) = (root.join(parent), name.to_owned());
            self.files.extend(create_entry(file.path).map(|entry| ExportedFile { entry, directory, name }));
        }
        Ok(())
    }

    fn write_archive(&mut self, output: &std::fs::File, listener: ProgressListener) -> Result<()> {
        let mut builder =
            tar::Builder::new(GzEncoder::new(BufWriter::new(output), Compression::new(COMPRESSION_LEVEL)));
        let manifest = ArchiveManifest { format: FORMAT_VERSION, version: env!("CARGO_PKG_VERSION").into() };
        let json = serde_json::to_vec(&manifest).map_err(Error::internal)?;
        let mut header = create_header(json.len() as u64, SystemTime::now());
        builder.append_data(&mut header, EntryPath::Manifest.format_path(), &json[..])?;

        let files = std::mem::take(&mut self.files);
        for (index, file) in files.iter().enumerate() {
            listener(Progress { stage: Stage::Exporting, completed: index as u64, total: files.len() as u64 });
            match ignore_not_found(open_content(file)) {
                Ok(Some((mut header, content))) => {
                    builder.append_data(&mut header, file.entry.format_path(), content)?;
                    self.report.note_count += usize::from(matches!(file.entry, EntryPath::Note { .. }));
                    self.report.history_record_count +=
                        usize::from(matches!(file.entry, EntryPath::HistoryRecord { .. }));
                    self.report.log_count += usize::from(matches!(file.entry, EntryPath::Log { .. }));
                }
                Ok(None) => {}
                Err(error) => self.record_skip(file.directory.to_path_buf().join(&file.name), error),
            }
        }
        builder.into_inner()?.finish()?.into_inner().map_err(io::IntoInnerError::into_error)?;
        Ok(())
    }

    fn record_skip(&mut self, path: PathBuf, reason: Error) {
        self.report.skipped.push(SkippedItem { path, reason: reason.into() });
    }
}

/// Fails for a file that a restore would reject.
fn open_content(ExportedFile { entry, directory, name }: &ExportedFile) -> Result<(tar::Header, Box<dyn Read>)> {
    let directory = directory.open()?;
    let (file, metadata) = directory.open_file_with_metadata(name, OpenMode::Read)?;
    if EntryPath::parse(&entry.format_path()).as_ref() != Some(entry) {
        return Err(Error::UnportableName);
    }
    let max_bytes = entry.get_max_bytes();
    if metadata.len() > max_bytes {
        return Err(Error::FileTooLarge { path: file.path().into(), max_bytes });
    }
    if !matches!(entry, EntryPath::Log { .. }) {
        // An editor may change the length of a note while it is read.
        let bytes = directory.read_file(name, max_bytes)?;
        return Ok((create_header(bytes.len() as u64, metadata.modified()?), Box::new(io::Cursor::new(bytes))));
    }
    // dsh may be appending to the log, so only its complete sections are read.
    let log = LogFile::open(&directory, name, OpenMode::Read)?;
    log.read_header()?;
    let length = log.find_complete_length()?;
    if length == 0 {
        return Err(io::Error::from(io::ErrorKind::NotFound).into());
    }
    Ok((create_header(length, metadata.modified()?), Box::new(LogContent { log, remaining: 0..length })))
}

fn create_header(length: u64, modified: SystemTime) -> tar::Header {
    let mut header = tar::Header::new_gnu();
    header.set_size(length);
    header.set_mode(0o600);
    header.set_uid(0);
    header.set_gid(0);
    header.set_mtime(modified.duration_since(SystemTime::UNIX_EPOCH).map_or(0, |duration| duration.as_secs()));
    header
}
