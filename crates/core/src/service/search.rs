//! Searches the notes and logs of a workspace, or of other projects.

use std::sync::Arc;

use super::prompt::find_stale_remark;
use super::search_projects::{ProjectSelection, Requester, open_index, open_selected_indexes};
use super::sessions::{find_matching_sessions, resolve_session};
use super::workspace::Workspace;
use crate::Result;
use crate::notes::{NotePath, NoteRepository, Scope};
use crate::search::{
    Caller, Hit, HitGroup, NoteSource, ProjectIndex, SearchContext, SearchRequest, SearchResults, SearchScope,
    SectionKind, run_search,
};

/// A shorter query is not taken for the prefix of a session id.
const MIN_SESSION_PREFIX_BYTES: usize = 8;

pub fn search_workspace(
    workspace: &Workspace,
    request: &SearchRequest,
    projects: &ProjectSelection,
    requester: Requester,
) -> Result<SearchResults> {
    let mut indexes = open_selected_indexes(workspace, projects, requester)?;
    let mut selected_session = None;
    if let Some(id) = &request.session {
        let (index, session) = resolve_session(workspace, &indexes, id)?;
        indexes = vec![index];
        selected_session = Some(session);
    } else if request.scope == SearchScope::Session {
        // The agent may have entered another repository, while its log stays in the project where it began.
        indexes = vec![open_index(workspace, &workspace.require_session()?.project)?];
    }
    let caller = workspace.session.as_ref().map(|paths| Caller {
        session: paths.session_key.clone(),
        notes_owner: paths.notes_owner.clone(),
        is_agent: requester == Requester::Agent,
    });
    let context = SearchContext {
        notes: if workspace.config.memory { list_note_sources(workspace, &indexes) } else { Vec::new() },
        projects: indexes,
        includes_session_notes: workspace.config.memory,
        caller,
        selected_session,
        cancellation: workspace.notes.cancellation.clone(),
    };
    let mut results = run_search(&workspace.engine.searcher, &context, request)?;
    let project_name = workspace.project.as_ref().map(|project| &project.name);
    for group in results.groups.iter_mut().filter(|group| group.project.as_ref() == project_name) {
        let path = group.note.as_deref().and_then(|path| NotePath::parse(path).ok());
        group.stale_remark = path.and_then(|path| find_stale_remark(workspace, &path));
    }
    if let Some(group) = find_session_by_id(workspace, &context, request)? {
        results.groups.retain(|other| other.file != group.file);
        results.groups.insert(0, group);
        results.missing_words.clear();
    }
    Ok(results)
}

/// The user's notes, the notes of each project in `indexes`, and the session notes of the workspace.
fn list_note_sources(workspace: &Workspace, indexes: &[Arc<ProjectIndex>]) -> Vec<(NoteSource, Option<String>)> {
    let mut sources = Vec::new();
    let mut add_scope = |repository: &NoteRepository, scope, owner, project| {
        if let Some(path) = repository.get_notes_path(scope) {
            let snapshot = workspace.engine.note_cache.scan_scope(repository, scope);
            sources.push((NoteSource { snapshot, directory: path.to_path_buf(), owner }, project));
        }
    };
    add_scope(&workspace.notes, Scope::User, None, None);
    for index in indexes {
        let mut repository = workspace.notes.clone();
        if workspace.project.as_ref() != Some(&index.project) {
            repository.add_repo_scope(&index.project, workspace.config.repo_location);
        }
        add_scope(&repository, Scope::Repo, None, Some(index.project.name.clone()));
    }
    if let Some(paths) = &workspace.session {
        add_scope(&workspace.notes, Scope::Session, Some(paths.notes_owner.clone()), Some(paths.project.name.clone()));
    }
    sources
}

/// If the query is a session id or a unique prefix of one, returns that session with its first request as the hit.
fn find_session_by_id(
    workspace: &Workspace,
    context: &SearchContext,
    request: &SearchRequest,
) -> Result<Option<HitGroup>> {
    let id = request.query.trim().trim_matches('"');
    let is_id_like = id.len() >= MIN_SESSION_PREFIX_BYTES
        && !id.contains(char::is_whitespace)
        && id.contains(|c: char| c == '-' || c.is_ascii_digit());
    if !is_id_like || request.scope != SearchScope::All || request.session.is_some() {
        return Ok(None);
    }
    let Ok([(index, session)]) = <[_; 1]>::try_from(find_matching_sessions(&context.projects, id)?) else {
        return Ok(None);
    };
    let Some(digest) = index.find_digest(&session)? else { return Ok(None) };
    let hit = Hit {
        line: 1,
        time: digest.started,
        kind: SectionKind::Log,
        is_failure: false,
        command: None,
        snippet: vec![digest.first_request.unwrap_or_default()],
        duplicate_count: 0,
        is_superseded: false,
    };
    Ok(Some(HitGroup {
        is_current: workspace.session.as_ref().is_some_and(|paths| paths.session_key == session),
        session: Some(session),
        note: None,
        file: digest.log_path,
        project: Some(digest.project),
        title: digest.title,
        agent: Some(digest.agent),
        similar_session_count: 0,
        is_older_than_note: false,
        stale_remark: None,
        hits: vec![hit],
    }))
}
