//! The language that a person reads, and the names under which they run the commands.

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    English,
    Chinese,
}

#[derive(Clone, Copy)]
pub struct Audience {
    pub language: Language,
    pub(super) memory_command: &'static str,
    pub(super) prolong_command: &'static str,
}

impl Audience {
    /// A user of dsh. `locale` is a tag such as `zh-CN`, or a POSIX locale such as `zh_CN.UTF-8`.
    pub fn from_locale(locale: &str) -> Self {
        let language =
            if locale.to_ascii_lowercase().starts_with("zh") { Language::Chinese } else { Language::English };
        Self { language, memory_command: "/memory", prolong_command: "/prolong" }
    }

    pub fn with_cli_commands(self) -> Self {
        Self { memory_command: "prolong notes", prolong_command: "prolong", ..self }
    }
}

/// Formats the English or the Chinese template. Each captures variables as `format!` does.
macro_rules! localize {
    ($audience:expr, $english:literal, $chinese:literal $(,)?) => {
        match $audience.language {
            $crate::render::Language::English => format!($english),
            $crate::render::Language::Chinese => format!($chinese),
        }
    };
}
pub(crate) use localize;
