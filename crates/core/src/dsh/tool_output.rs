//! Restores the output that dsh truncated, from the untruncated result and from dsh's spill files.

use std::ops::Range;
use std::path::Path;

use super::job_spills::JOB_SPILL_NOTICE;
use crate::fs::Directory;
use crate::log::{RestoredOutput, SpilledStream, ToolOutput};

/// dsh keeps no larger spill file.
const MAX_SPILL_BYTES: u64 = 64 << 20;
/// Part of the last line of a result that exceeded dsh's inline limit.
const RESULT_SPILL_NOTICE: &str = " Full formatted result stored at: ";
/// Follows the tail of a shell stream that exceeded dsh's capture limit.
const STREAM_SPILL_NOTICE: &str = "\n[output truncated; full output: ";
/// The persistent shell discards the rest of a long output.
const CLIPPED_NOTICE: &str = "<response clipped><NOTE>";
const STDERR_HEADING: &str = "[stderr]\n";

pub fn restore_output(mut text: String, output: ToolOutput) -> RestoredOutput {
    let mut is_truncated = strip_spill_notice(&text).is_some();
    // Without the notice, a difference is another plugin's filtering, which must not be reversed.
    if is_truncated && let Some(untruncated) = output.untruncated {
        text = untruncated.into_string();
        is_truncated = false;
    }
    let (job_streams, shell_streams): (Vec<_>, Vec<_>) =
        output.spilled_streams.into_iter().partition(|stream| stream.range.is_some());
    for stream in &shell_streams {
        restore_shell_stream(&mut text, stream);
    }
    match restore_job_output(&text, &job_streams) {
        Some(restored) => text = restored,
        None => is_truncated |= contains_notice(&text, JOB_SPILL_NOTICE),
    }
    is_truncated |= contains_notice(&text, STREAM_SPILL_NOTICE) || contains_notice(&text, CLIPPED_NOTICE);
    RestoredOutput { text, is_truncated }
}

/// Returns `text` without its last line, if that line says that the result exceeded dsh's inline limit.
pub fn strip_spill_notice(text: &str) -> Option<&str> {
    let (preview, last_line) = text.strip_suffix(')')?.rsplit_once('\n')?;
    (last_line.starts_with('(') && last_line.contains(RESULT_SPILL_NOTICE)).then(|| preview.trim_end())
}

fn contains_notice(text: &str, notice: &str) -> bool {
    memchr::memmem::find(text.as_bytes(), notice.as_bytes()).is_some()
}

fn restore_shell_stream(text: &mut String, SpilledStream { tail, path, .. }: &SpilledStream) {
    let truncated_stream = format!("{tail}{STREAM_SPILL_NOTICE}{path}]");
    if let Some(start) = text.find(&truncated_stream)
        && let Some(stream_text) = read_spill_file(Path::new(path), None)
    {
        text.replace_range(start..start + truncated_stream.len(), &stream_text);
    }
}

/// The `tail` of each of `streams` is the job's retained output, stdout and stderr together. dsh's notice stays,
/// because a stream that has no spill file may have lost output too.
fn restore_job_output(text: &str, streams: &[SpilledStream]) -> Option<String> {
    let retained = &streams.first()?.tail;
    let notices = text.strip_prefix(retained)?;
    let stderr_start = if retained.starts_with(STDERR_HEADING) {
        0
    } else {
        retained.rfind(&format!("\n{STDERR_HEADING}")).map_or(retained.len(), |index| index + 1)
    };
    let (mut stdout, mut stderr) = (retained[..stderr_start].to_owned(), retained[stderr_start..].to_owned());
    for SpilledStream { path, range, .. } in streams {
        let mut stream_text = read_spill_file(Path::new(path), range.clone())?;
        if stream_text.is_empty() {
            continue;
        }
        if !stream_text.ends_with('\n') {
            stream_text.push('\n');
        }
        if path.ends_with("-stderr.log") {
            stderr = format!("{STDERR_HEADING}{stream_text}");
        } else {
            stdout = stream_text;
        }
    }
    Some([&stdout, &stderr, notices].concat())
}

fn read_spill_file(path: &Path, range: Option<Range<usize>>) -> Option<String> {
    let bytes = Directory::open(path.parent()?).ok()?.read_file(path.file_name()?.to_str()?, MAX_SPILL_BYTES).ok()?;
    Some(String::from_utf8_lossy(bytes.get(range.unwrap_or(0..bytes.len()))?).into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    const NOTICES: &str = "[some output was dropped from memory; full output: …]\n[status: running]";

    /// Restores a job's `text` from one spill file that holds the lines `1` to `4`.
    fn restore_job(text: &str, retained: &str, file_name: &str, range: Range<usize>) -> (String, bool) {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join(file_name);
        std::fs::write(&path, "1\n2\n3\n4\n").unwrap();
        let stream = SpilledStream { tail: retained.into(), path: path.display().to_string(), range: Some(range) };
        let output = ToolOutput { spilled_streams: vec![stream], ..ToolOutput::default() };
        let restored = restore_output(format!("{text}{NOTICES}"), output);
        (restored.text.replace(NOTICES, ""), restored.is_truncated)
    }

    #[test]
    fn only_the_spilled_stream_of_a_job_is_replaced() {
        let retained = "4\n[stderr]\n4\n";
        assert_eq!(restore_job(retained, retained, "a-stdout.log", 2..8), ("2\n3\n4\n[stderr]\n4\n".into(), false));
        assert_eq!(restore_job(retained, retained, "a-stderr.log", 4..8), ("4\n[stderr]\n3\n4\n".into(), false));
        assert_eq!(restore_job("4\n", "4\n", "a-stderr.log", 0..4), ("4\n[stderr]\n1\n2\n".into(), false));
    }

    #[test]
    fn job_output_that_was_filtered_or_cannot_be_read_is_marked_as_truncated() {
        assert_eq!(restore_job("***\n", "4\n", "a-stdout.log", 0..8), ("***\n".into(), true));
        assert_eq!(restore_job("4\n", "4\n", "a-stdout.log", 0..99), ("4\n".into(), true));
    }
}
