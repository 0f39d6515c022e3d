//! Decides which documents and passages a search may return.

use std::ops::ControlFlow;

use jiff::Timestamp;

use super::document_scores::Candidate;
use super::request::{Caller, SearchContext, SearchRequest, SearchScope};
use crate::Result;
use crate::project::SessionKey;
use crate::search::catalog::LogEntry;
use crate::search::index::{Document, Origin, Passage};
use crate::search::section_kind::SectionKind;
use crate::search::time::discount_future_time;

/// Bounds the traversal of a cyclic chain of forks.
const MAX_FORK_DEPTH: usize = 100;

pub struct SearchFilter<'a> {
    pub request: &'a SearchRequest,
    pub now: Timestamp,
    caller: Option<&'a Caller>,
    /// `None` unless one session is selected. Then it has that session and, for a fork, its ancestors.
    lineage: Option<Vec<SelectedLog>>,
    /// The session whose session notes are selected.
    notes_owner: Option<&'a SessionKey>,
}

struct SelectedLog {
    session: SessionKey,
    /// Only earlier events were inherited.
    end_seq: u32,
}

/// What is excluded from one document.
pub struct PassageRules {
    end_seq: u32,
    /// Set in the log of an agent that searches during a turn.
    open_turn: Option<u32>,
    /// The passages from this index on are in the calling agent's context.
    context_start: usize,
}

impl<'a> SearchFilter<'a> {
    pub fn new(context: &'a SearchContext, request: &'a SearchRequest) -> Result<Self> {
        let caller = context.caller.as_ref();
        let mut filter = Self { request, now: Timestamp::now(), caller, lineage: None, notes_owner: None };
        if let Some(session) = &context.selected_session {
            filter.lineage = Some(list_lineage(context, session)?);
            filter.notes_owner = Some(session);
        } else if request.scope == SearchScope::Session {
            filter.lineage = Some(caller.map_or(Ok(Vec::new()), |caller| list_lineage(context, &caller.session))?);
            filter.notes_owner = caller.map(|caller| &caller.notes_owner);
        }
        Ok(filter)
    }

    pub fn selects_one_session(&self) -> bool {
        self.lineage.is_some()
    }

    pub fn is_calling_agent(&self, session: &SessionKey) -> bool {
        self.caller.is_some_and(|caller| caller.is_agent && caller.session == *session)
    }

    pub fn is_current(&self, document: &Document) -> bool {
        self.caller.is_some_and(|caller| match &document.origin {
            Origin::Log(log) => log.session == caller.session,
            Origin::Note { owner, .. } => owner.as_ref() == Some(&caller.notes_owner),
        })
    }

    pub fn accepts_document(&self, Candidate { document, part, .. }: &Candidate) -> bool {
        let is_selected = match &document.origin {
            Origin::Log(log) => {
                self.lineage.as_ref().is_none_or(|lineage| lineage.iter().any(|it| it.session == log.session))
            }
            // The caller's own session notes come with its workspace.
            Origin::Note { .. } if part.index.is_some() && self.is_current(document) => false,
            Origin::Note { owner, .. } => {
                self.request.file.is_none()
                    && (self.lineage.is_none() || owner.is_some() && owner.as_ref() == self.notes_owner)
            }
        };
        let to_timestamp = |milliseconds| Timestamp::from_millisecond(milliseconds).unwrap_or_default();
        is_selected
            && self
                .request
                .time_range
                .overlaps(to_timestamp(document.first_time_ms), to_timestamp(document.last_time_ms))
    }

    pub fn create_passage_rules(&self, document: &Document, passages: &[Passage]) -> PassageRules {
        let mut rules = PassageRules { end_seq: u32::MAX, open_turn: None, context_start: usize::MAX };
        let Origin::Log(log) = &document.origin else { return rules };
        if let Some(selected) = self.lineage.iter().flatten().find(|selected| selected.session == log.session) {
            rules.end_seq = selected.end_seq;
        }
        if self.is_calling_agent(&log.session) {
            rules.open_turn = find_open_turn(log);
            rules.context_start =
                passages.iter().rposition(|passage| passage.kind == SectionKind::Summary).unwrap_or(0);
        }
        rules
    }

    pub fn accepts_passage(&self, rules: &PassageRules, passage: &Passage, passage_index: usize) -> bool {
        // These hold the question that led to the search, and not its answer.
        let is_question = rules.open_turn.is_some_and(|turn| match passage.kind {
            SectionKind::Title => true,
            SectionKind::User => passage.turn == turn,
            SectionKind::Assistant => passage.turn == turn && rules.is_in_context(passage_index),
            _ => false,
        });
        let time = discount_future_time(passage.get_time(), self.now);
        !is_question
            && passage.seq < rules.end_seq
            && (passage.is_failure || !self.request.only_failed)
            && self.request.kind.is_none_or(|kind| kind == passage.kind)
            && self.request.time_range.overlaps(time, time)
    }
}

impl PassageRules {
    pub fn is_in_context(&self, passage_index: usize) -> bool {
        passage_index >= self.context_start
    }
}

fn list_lineage(context: &SearchContext, session: &SessionKey) -> Result<Vec<SelectedLog>> {
    let mut lineage = vec![SelectedLog { session: session.clone(), end_seq: u32::MAX }];
    for index in &context.projects {
        while let Some(child) = lineage.last().filter(|_| lineage.len() < MAX_FORK_DEPTH)
            && let Some((_, record)) = index.find_record(&child.session)?
            && let Some(parent) = record.get_digest().parent.as_ref().filter(|parent| !parent.is_subagent)
        {
            let end_seq = child.end_seq.min(record.get_inherited_event_count().unwrap_or(u32::MAX));
            lineage.push(SelectedLog { session: parent.session.clone(), end_seq });
        }
    }
    Ok(lineage)
}

/// The number of the log's last turn, unless that turn has ended.
fn find_open_turn(log: &LogEntry) -> Option<u32> {
    let search_result = log.open_file().ok()?.visit_sections_backward(|header, _| match header.kind {
        "turn-end" => ControlFlow::Break(None),
        "user" | "assistant" => ControlFlow::Break(Some(header.turn).filter(|&turn| turn > 0)),
        _ => ControlFlow::Continue(()),
    });
    search_result.ok()??
}
