//! Erases what the index of any release derived from some sessions, or from a whole project.

use super::store::{SegmentStore, commit_manifest};
use crate::Result;
use crate::fs::{Directory, ignore_not_found, remove_file};
use crate::project::{Project, SessionKey};
use crate::search::cache_file::TEMPORARY_NAME;
use crate::search::paths::{
    DIGESTS_DIRECTORY, FORMAT_DIRECTORY, INDEX_DIRECTORY, LOCK_TIMEOUT, SEGMENTS_DIRECTORY, get_cache_path,
    lock_digests, lock_segments,
};
use crate::task::CancellationToken;

#[derive(Clone, Copy)]
pub enum EraseTarget<'a> {
    Sessions(&'a [SessionKey]),
    /// Every cached text, including that of logs which no longer exist. The segments hold only hashes, and stay.
    Texts,
    Project,
}

/// Must be called after the logs were removed or rewritten. The other sessions of an erased segment are indexed again
/// by the next search or background update.
pub fn erase_index(project: &Project, target: EraseTarget) -> Result<()> {
    let Some(project_directory) = project.get_data_path().open_existing()? else { return Ok(()) };
    let _segment_lock = lock_segments(project, &CancellationToken::default())?;
    let _digest_lock = lock_digests(project, LOCK_TIMEOUT)?;
    // Removing everything needs no free space and no readable file, so it also serves if selective removal fails.
    if let EraseTarget::Sessions(sessions) = target
        && erase_sessions(project, &project_directory, sessions).is_ok()
    {
        return Ok(());
    }
    if let EraseTarget::Texts = target
        && erase_sessions(project, &project_directory, &[]).and_then(|()| erase_digests(project)).is_ok()
    {
        return Ok(());
    }
    project_directory.remove_tree(INDEX_DIRECTORY)?;
    project_directory.sync_entries()
}

fn erase_sessions(project: &Project, project_directory: &Directory, sessions: &[SessionKey]) -> Result<()> {
    let Some(index) = ignore_not_found(project_directory.open_subdirectory(INDEX_DIRECTORY))? else { return Ok(()) };
    remove_other_entries(&index, &[FORMAT_DIRECTORY])?;
    let cache_path = get_cache_path(project);
    let Some(cache) = cache_path.open_existing()? else { return Ok(()) };
    remove_other_entries(&cache, &[DIGESTS_DIRECTORY, SEGMENTS_DIRECTORY])?;

    if let Some(digests) = cache_path.join(DIGESTS_DIRECTORY).open_existing()? {
        for name in sessions.iter().map(SessionKey::as_str).chain([TEMPORARY_NAME]) {
            remove_file(&digests, name)?;
        }
        digests.sync_entries()?;
    }
    let stores_path = cache_path.join(SEGMENTS_DIRECTORY);
    let Some(stores) = stores_path.open_existing()? else { return Ok(()) };
    for name in stores.list_names()? {
        let mut manifest = SegmentStore::new(stores_path.join(&name)).read_manifest();
        for session in sessions {
            manifest.logs.remove(session);
        }
        manifest.remove_stale_segments();
        let directory = stores.open_subdirectory(&name)?;
        commit_manifest(&directory, &manifest)?;
        directory.sync_entries()?;
    }
    Ok(())
}

fn erase_digests(project: &Project) -> Result<()> {
    match get_cache_path(project).join(DIGESTS_DIRECTORY).open_existing()? {
        Some(digests) => remove_other_entries(&digests, &[]),
        None => Ok(()),
    }
}

fn remove_other_entries(directory: &Directory, retained_names: &[&str]) -> Result<()> {
    for name in directory.list_names()?.iter().filter(|name| !retained_names.contains(&name.as_str())) {
        match directory.read_metadata(name)? {
            Some(metadata) if metadata.is_dir() => directory.remove_tree(name)?,
            _ => remove_file(directory, name)?,
        }
    }
    directory.sync_entries()
}
