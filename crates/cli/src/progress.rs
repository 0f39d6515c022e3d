//! The progress bar. It is drawn on stderr, and only on a terminal.

use indicatif::{ProgressBar, ProgressStyle};
use prolong_core::render::Audience;
use prolong_core::render::user::command_line::format_stage;
use prolong_core::task::{Progress, ProgressListener};

/// Runs `operation` with a bar that appears at its first report, and disappears at its end.
pub fn run_with_progress<T>(audience: Audience, operation: impl FnOnce(ProgressListener) -> T) -> T {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}%").expect("a valid template");
    let bar = ProgressBar::no_length().with_style(style);
    let result = operation(&|Progress { stage, completed, total }| {
        bar.set_message(format_stage(stage, audience));
        bar.update(|state| {
            state.set_len(total);
            state.set_pos(completed);
        });
    });
    bar.finish_and_clear();
    result
}
