//! Recognizes sessions that repeat one job, such as a nightly check.

use std::sync::LazyLock;

use regex::Regex;

use crate::hash::hash_bytes;
use crate::word_set::WordSet;

/// Fewer sessions with one job key are listed separately.
pub const MIN_JOB_RUNS: usize = 3;
/// A request that consists of these words refers to its context, and names no job.
static CONTINUATION_WORDS: WordSet = WordSet::new(
    "a again ahead and can carry continue do from go going hello hey hi it keep last left \
    let next now off ok okay on our pick please previous proceed resume s session start step stopped task that the \
    then there this time up we were what where with work working yes yesterday you",
);
const CONTINUATION_CHARACTERS: &str = "请继续繼續接着著上次的工作任务吧好你做下去之前刚才昨天一步";

static DATE_OR_TIME: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"[0-9]{4}[-/.年][0-9]{1,2}[-/.月][0-9]{1,2}[tz0-9:.+]*|[0-9]{1,2}:[0-9]{2}(?::[0-9]{2})?";
    Regex::new(pattern).expect("a valid pattern")
});
/// The numbers in a scheduled request count its runs. In any other request they distinguish jobs: `fix issue 12`.
const SCHEDULE_WORDS: [&str; 10] =
    ["night", "daily", "weekly", "hourly", "scheduled", "cron", "每日", "每天", "每晚", "定时"];

/// Extends `job_hash`, the hash of a session's earlier requests, by `request`. It stays `None` while no request has
/// named a job.
pub fn extend_job_hash(job_hash: Option<u64>, request: &str) -> Option<u64> {
    let request = request.to_lowercase();
    let mut request = DATE_OR_TIME.replace_all(&request, " ").into_owned();
    if SCHEDULE_WORDS.iter().any(|word| request.contains(word)) {
        request.retain(|c| !c.is_ascii_digit());
    }
    let words: Vec<_> = request.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let is_continuation =
        |word: &&str| CONTINUATION_WORDS.contains(word) || word.chars().all(|c| CONTINUATION_CHARACTERS.contains(c));
    if words.iter().all(is_continuation) {
        return job_hash;
    }
    Some(hash_bytes(format!("{job_hash:?} {}", words.join(" "))))
}

/// Runs of one job have the same requests, and change the same files apart from numbers in their names.
pub fn format_job_key(job_hash: u64, changed_files: &[String]) -> String {
    let hash_path = |path: &String| hash_bytes(path.replace(|c: char| c.is_ascii_digit(), ""));
    format!("{:016x}", changed_files.iter().map(hash_path).fold(job_hash, u64::wrapping_add))
}

#[test]
fn only_requests_that_name_the_same_job_have_equal_hashes() {
    let hash_request = |request| extend_job_hash(None, request);
    assert_eq!(hash_request("Check the export of 2027-01-05"), hash_request("check the export of 2027-01-06."));
    assert_eq!(hash_request("Nightly check 7"), hash_request("Nightly check 8"));
    assert_ne!(hash_request("Fix issue 12"), hash_request("Fix issue 13"));
    for request in ["continue", "Please continue where we left off.", "请继续上次的工作"] {
        assert_eq!(hash_request(request), None);
    }
}
