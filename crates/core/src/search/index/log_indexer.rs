//! Decides which events are searchable and how much they weigh, and adds them to a segment.

use super::passage::{FULL_WEIGHT, Passage};
use super::segment_builder::SegmentBuilder;
use crate::log::format::unescape_text;
use crate::search::events::LogEvent;
use crate::search::plain_text::strip_control_sequences;
use crate::search::section_kind::SectionKind;

/// Sessions of one project read the same files, so output says little about what distinguishes a session.
const OUTPUT_WEIGHT: u8 = 2;
/// Commands and failures are particular to a session, but name more than it is about.
const COMMAND_WEIGHT: u8 = 8;
/// Its call and result repeat the `todos` section.
const TODO_TOOL: &str = "todo_write";
/// Indexing these commands would make a search match the earlier searches.
const OWN_COMMANDS: [&[u8]; 2] = [b"/memory", b"/prolong"];

pub fn index_event(builder: &mut SegmentBuilder, event: &LogEvent) {
    let Some(seq) = event.header.seq.filter(|_| is_searchable(event)) else { return };
    let is_failure = event.is_failure();
    let template = Passage {
        offset: event.position.offset,
        line: event.position.line,
        seq,
        turn: event.header.turn,
        is_failure,
        weight: get_weight(event, is_failure),
        call_range: event.call_range.clone(),
        ..Passage::new(event.kind, event.header.time)
    };
    template.split_text(event.body, |passage, piece| {
        let unescaped = unescape_text(piece);
        let mut text = strip_control_sequences(&unescaped);
        if event.kind == SectionKind::Todos {
            text += "\ntodo list";
        }
        builder.add_passage(passage, &text);
    });
}

fn is_searchable(event: &LogEvent) -> bool {
    let fields = &event.header.fields;
    match event.kind {
        SectionKind::Log | SectionKind::Mark | SectionKind::PlanMode => false,
        SectionKind::Command => !OWN_COMMANDS.iter().any(|name| event.body.starts_with(name)),
        _ if fields.get_value("tool") == Some(TODO_TOOL) => false,
        _ => fields.get_value("about").is_none_or(|about| about == "secret-file" && event.kind == SectionKind::Call),
    }
}

fn get_weight(event: &LogEvent, is_failure: bool) -> u8 {
    match event.kind {
        SectionKind::Call if event.call.is_some_and(|call| call.changed_files.is_empty()) => COMMAND_WEIGHT,
        SectionKind::Result if is_failure => COMMAND_WEIGHT,
        SectionKind::Result | SectionKind::Notice => OUTPUT_WEIGHT,
        _ => FULL_WEIGHT,
    }
}
