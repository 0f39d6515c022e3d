//! Reads git's configuration files. `include.path` is followed, and `includeIf` is not.

use std::path::{Path, PathBuf};

use crate::fs::Directory;

const MAX_CONFIG_BYTES: u64 = 1 << 20;
/// Bounds a cycle of includes.
const MAX_FILE_COUNT: usize = 16;

#[derive(Default)]
pub struct GitConfig {
    /// Keys such as `remote.origin.url` with their values, in the order in which git reads them.
    entries: Vec<(String, String)>,
    file_count: usize,
}

impl GitConfig {
    /// The system's settings, then the user's.
    pub fn read_global(user_home: Option<&Path>) -> Self {
        let mut config = Self::default();
        config.add_file(Path::new("/etc/gitconfig"), user_home);
        if let Some(home) = user_home {
            config.add_file(&home.join(".config/git/config"), user_home);
            config.add_file(&home.join(".gitconfig"), user_home);
        }
        config
    }

    /// A missing file adds nothing.
    pub fn add_file(&mut self, path: &Path, user_home: Option<&Path>) {
        self.file_count += 1;
        if self.file_count > MAX_FILE_COUNT {
            return;
        }
        let text = dunce::canonicalize(path).ok().and_then(|path| read_text_file(&path, MAX_CONFIG_BYTES));
        for (key, value) in parse_entries(&text.unwrap_or_default()) {
            if key == "include.path" {
                self.add_file(&path.with_file_name("").join(expand_home(&value, user_home)), user_home);
            } else {
                self.entries.push((key, value));
            }
        }
    }

    pub fn append_config(mut self, other: Self) -> Self {
        self.entries.extend(other.entries);
        self
    }

    /// The section and the name in `key` must be lowercase.
    pub fn list_values(&self, key: &str) -> impl Iterator<Item = &str> {
        self.entries.iter().filter(move |entry| entry.0 == key).map(|(_, value)| value.as_str())
    }

    /// Applies the `url.BASE.insteadOf` with the longest match.
    pub fn rewrite_url(&self, url: &str) -> String {
        let mut rewrites = Vec::new();
        for (key, prefix) in &self.entries {
            rewrites.extend(key.strip_circumfix("url.", ".insteadof").zip(url.strip_prefix(prefix)));
        }
        match rewrites.into_iter().min_by_key(|(_, remainder)| remainder.len()) {
            Some((base, remainder)) => format!("{base}{remainder}"),
            None => url.into(),
        }
    }
}

/// Expands a leading `~/` in a setting's `value`.
pub fn expand_home(value: &str, user_home: Option<&Path>) -> PathBuf {
    match (value.strip_prefix("~/"), user_home) {
        (Some(relative_path), Some(home)) => home.join(relative_path),
        _ => value.into(),
    }
}

/// The text of the regular file at `path`, which must not be a symlink.
pub fn read_text_file(path: &Path, max_bytes: u64) -> Option<String> {
    let bytes = Directory::open(path.parent()?).ok()?.read_file(path.file_name()?.to_str()?, max_bytes).ok()?;
    Some(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

fn parse_entries(text: &str) -> Vec<(String, String)> {
    /// Each key repeats its section, so a long one would make the memory quadratic.
    const MAX_SECTION_BYTES: usize = 256;
    let mut section = String::new();
    let mut entries = Vec::new();
    for line in text.lines() {
        let mut line = line.trim();
        if let Some((header, remainder)) = line.strip_prefix('[').and_then(|line| line.split_once(']')) {
            // Only the name of a subsection is case-sensitive.
            section = match header.split_once(char::is_whitespace) {
                Some((name, subsection)) => format!("{}.{}", name.to_lowercase(), subsection.trim().trim_matches('"')),
                None => header.to_lowercase(),
            };
            line = remainder;
        }
        if let Some((name, value)) = line.split_once('=')
            && section.len() <= MAX_SECTION_BYTES
        {
            entries.push((format!("{section}.{}", name.trim().to_lowercase()), parse_value(value)));
        }
    }
    entries
}

fn parse_value(raw_value: &str) -> String {
    let mut value = String::new();
    let mut is_quoted = false;
    let mut characters = raw_value.chars();
    while let Some(character) = characters.next() {
        match character {
            '"' => is_quoted = !is_quoted,
            '\\' => value.extend(characters.next()),
            '#' | ';' if !is_quoted => break,
            _ => value.push(character),
        }
    }
    value.trim().into()
}

#[test]
fn values_are_found_in_every_notation() {
    let text = "[remote \"upstream\"]\r\n\turl = a\r\n[Remote \"origin\"] URL=\"b #1\" ; comment\r\n# url = c\r\n\
                [remote.origin]\n url = C:\\\\d\n pushurl = e\n[remote \"Origin\"]\nurl = f";
    let config = GitConfig { entries: parse_entries(text), file_count: 1 };
    assert_eq!(Vec::from_iter(config.list_values("remote.origin.url")), ["b #1", "C:\\d"]);
}
