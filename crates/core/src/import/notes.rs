//! Imports an agent's project notes. A note that the user deleted, forgot or redacted does not come back.

use std::path::{Path, PathBuf};

use parking_lot::Mutex;

use super::importer::NoteDirectory;
use super::manifest::Manifest;
use super::report::{HistoryImportReport, NoteSkipReason, SkippedNote};
use super::session::{ImportContext, WriteMode};
use crate::Result;
use crate::config::KitConfig;
use crate::erasure::{Erasures, NoteOwner};
use crate::hash::hash_to_hex;
use crate::notes::import::{ImportMode, ImportOptions, ImportProblem, ImportReport, SkippedFile, import_files};
use crate::notes::import_source::open_source;
use crate::notes::{DecodedNote, NoteRepository, Scope};
use crate::project::{GitAccess, Project, ProjectResolver};

pub struct NoteImporter<'a> {
    pub context: &'a ImportContext<'a>,
    pub config: &'a KitConfig,
    pub author: &'a str,
    pub manifest: &'a mut Manifest,
    pub report: &'a mut HistoryImportReport,
}

impl NoteImporter<'_> {
    pub fn import_directory(&mut self, NoteDirectory { path, working_directory }: &NoteDirectory) {
        match working_directory {
            None => self.record_skip(path.clone(), NoteSkipReason::UnknownProject),
            Some(directory) if (self.context.accepts_directory)(directory) => {
                if let Err(error) = self.import_into_project(path, directory) {
                    self.record_skip(path.clone(), NoteSkipReason::Failed(error.into()));
                }
            }
            Some(_) => {}
        }
    }

    /// Previews first, so that a directory with nothing to import creates no project.
    fn import_into_project(&mut self, source: &Path, working_directory: &Path) -> Result<()> {
        let data_directory = self.context.data_directory;
        let resolver = ProjectResolver::new(data_directory, working_directory);
        let mut project = match resolver.find_project()? {
            Some(project) => project,
            None => {
                let mut placeholder = data_directory.get_project(".unregistered");
                placeholder.work_tree = Some(working_directory.into());
                placeholder
            }
        };
        let (mut result, mut hashes) = self.run_import(source, &project, ImportMode::DryRun)?;
        if self.context.mode == WriteMode::Write && !result.imported.is_empty() {
            let lock = data_directory.lock_records()?;
            project = resolver.register_project(GitAccess::ReadOnly)?;
            drop(lock);
            (result, hashes) = self.run_import(source, &project, ImportMode::Apply)?;
        }
        self.report.imported_note_count += result.imported.len();
        for SkippedFile { path, reason } in result.skipped {
            if reason != ImportProblem::AlreadyImported {
                hashes.retain(|(other, _)| *other != source.join(&path));
                self.record_skip(source.join(path), NoteSkipReason::Rejected(reason));
            }
        }
        self.manifest.notes.extend(hashes.into_iter().map(|(path, hash)| (path.to_string_lossy().into(), hash)));
        Ok(())
    }

    /// Also returns the hash of each file that the filter accepted.
    fn run_import(
        &self,
        source: &Path,
        project: &Project,
        mode: ImportMode,
    ) -> Result<(ImportReport, Vec<(PathBuf, String)>)> {
        let mut repository = NoteRepository::new(self.context.data_directory, self.author);
        repository.add_repo_scope(project, self.config.repo_location);
        let erasures = Erasures::read(self.context.data_directory)?;
        let owner = NoteOwner::Project(project.clone());
        let hashes = Mutex::new(Vec::new());
        let filter = |relative_path: &str, bytes: &[u8]| {
            let (source_path, hash) = (source.join(relative_path), hash_to_hex(bytes));
            let path = Scope::Repo.get_root().join(relative_path);
            let is_settled = self.manifest.notes.get(&*source_path.to_string_lossy()).is_some_and(|imported_hash| {
                *imported_hash == hash || repository.read_file(&path).is_ok_and(|file| file.is_none())
            });
            let is_erased = erasures.find_forget_time(&owner, &path.to_string()).is_some()
                || DecodedNote::decode(bytes).is_some_and(|note| erasures.redact_texts(&note.text) != note.text);
            let is_accepted = !is_settled && !is_erased;
            hashes.lock().extend(is_accepted.then_some((source_path, hash)));
            is_accepted
        };
        let options =
            ImportOptions { scope: Scope::Repo, max_bytes: self.config.max_write_bytes, mode, filter: &filter };
        let report = import_files(&repository, open_source(source, None)?, &options)?;
        Ok((report, hashes.into_inner()))
    }

    fn record_skip(&mut self, path: PathBuf, reason: NoteSkipReason) {
        self.report.skipped_notes.push(SkippedNote { path, reason });
    }
}
