//! The kinds of text that can be searched.

use serde::{Deserialize, Serialize};

/// The kind of a log section, or a note. The index stores the discriminant.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum SectionKind {
    User,
    Assistant,
    Call,
    Result,
    Summary,
    Note,
    Notice,
    Todos,
    Goal,
    Title,
    Command,
    CommandEnd,
    TurnEnd,
    Approval,
    Subagent,
    PlanMode,
    Log,
    Mark,
}

/// In the order of the discriminants.
const KINDS: [(SectionKind, &str); 18] = [
    (SectionKind::User, "user"),
    (SectionKind::Assistant, "assistant"),
    (SectionKind::Call, "call"),
    (SectionKind::Result, "result"),
    (SectionKind::Summary, "summary"),
    (SectionKind::Note, "note"),
    (SectionKind::Notice, "notice"),
    (SectionKind::Todos, "todos"),
    (SectionKind::Goal, "goal"),
    (SectionKind::Title, "title"),
    (SectionKind::Command, "command"),
    (SectionKind::CommandEnd, "command-end"),
    (SectionKind::TurnEnd, "turn-end"),
    (SectionKind::Approval, "approval"),
    (SectionKind::Subagent, "subagent"),
    (SectionKind::PlanMode, "plan-mode"),
    (SectionKind::Log, "log"),
    (SectionKind::Mark, "mark"),
];

impl SectionKind {
    pub fn parse(name: &str) -> Option<Self> {
        KINDS.iter().find(|(_, known)| *known == name).map(|&(kind, _)| kind)
    }

    pub(super) fn from_discriminant(discriminant: u8) -> Option<Self> {
        KINDS.get(usize::from(discriminant)).map(|&(kind, _)| kind)
    }

    pub fn as_str(self) -> &'static str {
        KINDS[self as usize].1
    }
}

#[test]
fn names_match_discriminants_and_serialization() {
    for (kind, name) in KINDS {
        assert_eq!(kind.as_str(), name);
        assert_eq!(serde_json::to_value(kind).unwrap(), name);
    }
}
