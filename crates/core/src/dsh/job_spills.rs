//! Finds the temporary files in which dsh keeps the output that it dropped from a background job's result.

use std::collections::HashMap;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use crate::log::SpilledStream;

/// Follows the tail of a background job's output, if the job wrote more between two reads than dsh retains.
pub(super) const JOB_SPILL_NOTICE: &str = "[some output was dropped from memory; full output: ";

static SPILL_FILE_NAME: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = format!(r"^dsh-subprocess-{}-[0-9]+-[0-9a-f]+-std(out|err)\.log$", std::process::id());
    Regex::new(&pattern).expect("a valid pattern")
});

/// The number of bytes of each spill file that one session's log already has, by path.
#[derive(Default)]
pub struct JobSpills(HashMap<String, usize>);

impl JobSpills {
    /// The streams that `job_output` names, each with the bytes that its file has gained. It must be called as soon as
    /// the result exists, because the job may still be writing. `temporary_directory` is the host's.
    pub fn take_new_streams(&mut self, job_output: &str, temporary_directory: &Path) -> Vec<SpilledStream> {
        let Some((tail, notice)) = job_output.rsplit_once(JOB_SPILL_NOTICE) else { return Vec::new() };
        let path_list = notice.lines().next().unwrap_or_default().trim_end_matches(']');
        let mut streams = Vec::new();
        for path in path_list.split_inclusive(".log, ").map(|path| path.trim_end_matches(", ")) {
            // The paths are only in the text, which the job can imitate.
            if !is_spill_file(Path::new(path), temporary_directory) {
                continue;
            }
            let size = std::fs::metadata(path).map_or(0, |metadata| metadata.len() as usize);
            if size == 0 {
                return Vec::new();
            }
            let start = self.0.insert(path.into(), size).unwrap_or(0);
            streams.push(SpilledStream { tail: tail.into(), path: path.into(), range: Some(start..size) });
        }
        streams
    }
}

fn is_spill_file(path: &Path, temporary_directory: &Path) -> bool {
    let has_spill_name = path.file_name().is_some_and(|name| SPILL_FILE_NAME.is_match(&name.to_string_lossy()));
    // The parent's name is checked to exist, since `..` would lead out of the directory.
    let parent = path.parent().filter(|parent| parent.file_name().is_some());
    has_spill_name && parent.and_then(Path::parent) == Some(temporary_directory)
}

#[test]
fn only_the_new_bytes_of_this_process_s_spill_files_are_listed() {
    let directory = tempfile::tempdir().unwrap();
    std::fs::create_dir(directory.path().join("a, b")).unwrap();
    let own_id = std::process::id();
    let paths = [(own_id, "stdout"), (own_id + 1, "stdout"), (own_id, "stderr")].map(|(process_id, stream)| {
        let path = directory.path().join("a, b").join(format!("dsh-subprocess-{process_id}-1-af-{stream}.log"));
        std::fs::write(&path, "12").unwrap();
        path.display().to_string()
    });
    let output = format!("tail\n{JOB_SPILL_NOTICE}{}]\n[status: running]", paths.join(", "));
    let mut spills = JobSpills::default();
    let mut take_ranges = |temporary_directory: &Path| {
        let streams = spills.take_new_streams(&output, temporary_directory);
        streams.into_iter().filter_map(|stream| stream.range).collect::<Vec<_>>()
    };
    assert!(take_ranges(&directory.path().join("other")).is_empty());
    assert_eq!(take_ranges(directory.path()), [0..2, 0..2]);
    std::fs::write(&paths[0], "12345").unwrap();
    assert_eq!(take_ranges(directory.path()), [2..5, 2..2]);
}
