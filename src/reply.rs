use napi_derive::napi;
use prolong_core::interface;
use prolong_core::interface::host_error::parse_host_error;
use prolong_core::render::Audience;
use prolong_core::render::user::error::format_error;

/// What a tool or a slash command returns.
#[napi(object)]
pub struct Reply {
    pub text: String,
    pub is_error: bool,
    /// JSON for the call's row in the chat.
    pub presentation: Option<String>,
}

impl From<interface::Reply> for Reply {
    fn from(interface::Reply { text, is_error, presentation }: interface::Reply) -> Self {
        Self { text, is_error, presentation }
    }
}

/// The reply of a slash command that threw. `problem` is a `HostProblem` as JSON.
#[napi(catch_unwind)]
pub fn format_host_problem(problem: String, locale: Option<String>) -> String {
    format_error(&parse_host_error(&problem), Audience::from_locale(&locale.unwrap_or_default()))
}
