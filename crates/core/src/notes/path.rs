//! Virtual paths under `/memories`. A path that parses cannot leave its scope.

use std::fmt;

use serde::{Deserialize, Serialize, Serializer};

use crate::fs::{is_hidden_name, validate_file_name};
use crate::text::quote_text;
use crate::{NoteError, PathProblem, Result};

const MAX_PATH_BYTES: usize = 400;
pub const MAX_DEPTH: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "ScopeName"))]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    User,
    Repo,
    Session,
}

impl Scope {
    pub const ALL: [Self; 3] = [Self::User, Self::Repo, Self::Session];

    pub fn get_root(self) -> NotePath {
        NotePath { scope: self, relative_path: String::new() }
    }

    /// The scope that `name` selects directly under `/memories`.
    fn from_directory_name(name: &str) -> Option<Self> {
        if name.eq_ignore_ascii_case("repo") {
            Some(Self::Repo)
        } else {
            name.eq_ignore_ascii_case("session").then_some(Self::Session)
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(test, derive(ts_rs::TS), ts(type = "string"))]
pub struct NotePath {
    pub scope: Scope,
    /// Relative to the scope's root, with `/` as the separator. Empty for the root.
    relative_path: String,
}

impl NotePath {
    pub const ROOT: &str = "/memories";

    pub fn parse(text: &str) -> Result<Self> {
        let create_error = |reason| NoteError::InvalidPath { path: quote_text(text, 200), reason };
        if text.contains('\\') {
            return Err(create_error(PathProblem::Backslash).into());
        }
        let remainder = text.strip_prefix(Self::ROOT).filter(|rest| rest.is_empty() || rest.starts_with('/'));
        let remainder = remainder.ok_or_else(|| create_error(PathProblem::OutsideRoot))?;
        let mut names: Vec<_> = remainder.split('/').filter(|name| !name.is_empty()).collect();
        let mut scope = Scope::User;
        if let Some(named_scope) = names.first().and_then(|name| Scope::from_directory_name(name)) {
            scope = named_scope;
            names.remove(0);
        }
        let path = Self { scope, relative_path: names.join("/") };
        path.validate().map_err(create_error)?;
        Ok(path)
    }

    /// Checks that a command could name this path.
    pub fn validate(&self) -> Result<(), PathProblem> {
        let mut escapes = self.relative_path.split('%').skip(1).filter_map(|remainder| remainder.get(..2));
        let has_encoded_separator =
            escapes.any(|code| ["2e", "2f", "5c"].iter().any(|other| other.eq_ignore_ascii_case(code)));
        let list_names = || self.relative_path.split('/').filter(|_| !self.is_root());
        if has_encoded_separator || list_names().any(|name| name == "..") {
            Err(PathProblem::Traversal)
        } else if list_names().any(is_hidden_name) {
            Err(PathProblem::HiddenName)
        } else if self.relative_path.len() > MAX_PATH_BYTES || list_names().count() > MAX_DEPTH {
            Err(PathProblem::PathTooLong)
        } else if self.scope == Scope::User && list_names().next().and_then(Scope::from_directory_name).is_some() {
            Err(PathProblem::ScopeName)
        } else {
            list_names().try_for_each(validate_file_name)
        }
    }

    /// Appends `relative_path` without validating it.
    pub fn join(&self, relative_path: &str) -> Self {
        let separator = if self.is_root() || relative_path.is_empty() { "" } else { "/" };
        Self { scope: self.scope, relative_path: [&self.relative_path, separator, relative_path].concat() }
    }

    pub fn relative_path(&self) -> &str {
        &self.relative_path
    }

    pub fn is_root(&self) -> bool {
        self.relative_path.is_empty()
    }

    /// The relative path of the parent directory.
    pub fn parent_path(&self) -> &str {
        self.relative_path.rsplit_once('/').map_or("", |(parent, _)| parent)
    }

    /// The parent of a root is the root itself.
    pub fn get_parent(&self) -> Self {
        Self { scope: self.scope, relative_path: self.parent_path().into() }
    }

    pub fn file_name(&self) -> &str {
        self.relative_path.rsplit('/').next().unwrap_or_default()
    }

    /// This path relative to `directory`. Empty if the two are equal.
    pub fn strip_prefix(&self, directory: &Self) -> Option<&str> {
        let rest =
            self.relative_path.strip_prefix(&directory.relative_path).filter(|_| self.scope == directory.scope)?;
        if rest.is_empty() || directory.is_root() { Some(rest) } else { rest.strip_prefix('/') }
    }

    pub fn is_markdown(&self) -> bool {
        self.relative_path.rsplit_once('.').is_some_and(|(_, extension)| extension.eq_ignore_ascii_case("md"))
    }

    /// Whether the note is a candidate for its scope's load budget.
    pub fn is_top_level_markdown(&self) -> bool {
        !self.relative_path.contains('/') && self.is_markdown()
    }
}

impl fmt::Display for NotePath {
    /// A file created outside the plugin can have any name, which must not break the enclosing line or tag.
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(["/memories", "/memories/repo", "/memories/session"][self.scope as usize])?;
        if self.is_root() {
            return Ok(());
        }
        let is_unsafe = |c: char| c.is_control() || c == '<' || c == '>';
        for (index, part) in self.relative_path.split(is_unsafe).enumerate() {
            formatter.write_str(if index == 0 { "/" } else { "\u{fffd}" })?;
            formatter.write_str(part)?;
        }
        Ok(())
    }
}

impl From<&NotePath> for String {
    fn from(path: &NotePath) -> Self {
        path.to_string()
    }
}

impl Serialize for NotePath {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
