//! The reasons that a path or a file name is rejected.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, thiserror::Error)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum PathProblem {
    #[error("separate names with /, not \\")]
    Backslash,
    #[error("a path starts with /memories/")]
    OutsideRoot,
    #[error("it can't hold .. or percent-encoded separators")]
    Traversal,
    #[error("names that start with a dot, editor backups such as a.md~, and node_modules are hidden and not notes")]
    HiddenName,
    #[error("a path has at most 400 bytes and 12 levels")]
    PathTooLong,
    #[error("repo and session are the names of the other scopes")]
    ScopeName,
    #[error("a name has 1 to 200 bytes")]
    NameLength,
    #[error(r#"a name can't hold control characters or any of / \ < > : " | ? *"#)]
    ReservedCharacter,
    #[error("a name can't end in a dot or a space")]
    TrailingCharacter,
    #[error("Windows reserves that name for a device")]
    DeviceName,
}
