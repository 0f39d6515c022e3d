//! An index that grows with its logs, is erased in parts and is damaged finds what a new index finds.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use proptest::prelude::*;

use super::*;
use crate::log::change_table::mark_changed;
use crate::log::file::{LogExtent, create_first_section};
use crate::log::format::{Fields, Header};
use crate::project::{DataDirectory, Project, SessionKey};
use crate::task::CancellationToken;

struct Fixture {
    data_directory: DataDirectory,
    project: Project,
    searcher: Searcher,
}

impl Fixture {
    fn new(root: PathBuf) -> Self {
        let data_directory = DataDirectory::new(root, None);
        let project = data_directory.get_project("shop-1");
        project.get_sessions_path().open_or_create().unwrap();
        Self { data_directory, project, searcher: Searcher::default() }
    }

    fn open_index(&self) -> Arc<ProjectIndex> {
        self.searcher.open_project(&self.data_directory, &self.project, "log.txt")
    }

    fn update_index(&self) {
        self.open_index().update_index(&CancellationToken::default()).unwrap();
    }

    fn get_log_path(&self, session: usize) -> PathBuf {
        let directory = self.project.get_sessions_path().to_path_buf().join(create_key(session));
        fs::create_dir_all(&directory).unwrap();
        directory.join("log.txt")
    }

    /// Writes the log as another program would, without marking it as changed.
    fn write_log(&self, session: usize, sections: &[Vec<u8>]) {
        fs::write(self.get_log_path(session), sections.concat()).unwrap();
    }

    fn list_segment_files(&self) -> Vec<PathBuf> {
        let mut files = list_files(&get_cache_path(&self.project).to_path_buf());
        files.retain(|file| file.extension().is_some_and(|extension| extension == "segment"));
        files
    }

    fn search(&self, query: &str) -> SearchResults {
        let context = SearchContext {
            projects: vec![self.open_index()],
            notes: Vec::new(),
            includes_session_notes: false,
            caller: None,
            selected_session: None,
            cancellation: CancellationToken::default(),
        };
        run_search(&self.searcher, &context, &SearchRequest { limit: 20, ..SearchRequest::new(query) }).unwrap()
    }

    /// The hits and the digests, without the paths that differ between fixtures.
    fn describe_state(&self, query: &str) -> String {
        let hits: Vec<_> = self.search(query).groups.into_iter().map(|group| (group.session, group.hits)).collect();
        let mut digests = self.open_index().list_digests(&DigestFilter::default()).unwrap().digests;
        digests.iter_mut().for_each(|digest| digest.log_path.clear());
        format!("{hits:#?} {digests:#?}")
    }
}

fn create_key(session: usize) -> SessionKey {
    SessionKey::from_id(&format!("s{session}"))
}

fn list_files(directory: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(directory).into_iter().flatten().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { list_files(&path) } else { vec![path] }).collect()
}

fn create_section(seq: u32, kind: &str, fields: Fields, text: &str) -> Vec<u8> {
    let mut section = Vec::new();
    let time = jiff::Timestamp::from_second(seq.into()).unwrap();
    Header { seq: Some(seq), time, turn: 1, kind, fields }.write_section(text, &mut section);
    section
}

fn create_log(text: &str) -> Vec<Vec<u8>> {
    vec![create_first_section("", LogExtent::Complete), create_section(1, "user", Fields::default(), text)]
}

#[derive(Clone, Debug)]
enum Step {
    Append { session: usize, text: String, repeat_count: usize },
    AppendCall(usize),
    AppendResult(usize),
    AppendPartialSection(usize),
    Trim(usize),
    EditInPlace(usize),
    Forget(usize),
    Restart,
    UpdateIndex,
    DamageFile { file: prop::sample::Index, offset: prop::sample::Index, truncates: bool },
    Search(String),
}

fn generate_steps() -> impl Strategy<Value = Vec<Step>> {
    let words = "((redis|timeout|maxRetries|port|连接|池|\n) ){1,6}";
    let repeat_count = prop_oneof![4 => Just(1), 1 => Just(600)];
    let step = prop_oneof![
        10 => (0..3usize, words, repeat_count).prop_map(|(session, text, repeat_count)| Step::Append { session, text, repeat_count }),
        2 => (0..3usize).prop_map(Step::AppendCall),
        2 => (0..3usize).prop_map(Step::AppendResult),
        1 => (0..3usize).prop_map(Step::AppendPartialSection),
        1 => (0..3usize).prop_map(Step::Trim),
        1 => (0..3usize).prop_map(Step::EditInPlace),
        1 => (0..3usize).prop_map(Step::Forget),
        2 => Just(Step::Restart),
        6 => Just(Step::UpdateIndex),
        2 => any::<(prop::sample::Index, prop::sample::Index, bool)>()
            .prop_map(|(file, offset, truncates)| Step::DamageFile { file, offset, truncates }),
        5 => "redis|port timeout|retries 连接池|\"redis port\"|xxxxx".prop_map(Step::Search),
    ];
    prop::collection::vec(step, 20..50)
}

proptest! {
    #![proptest_config(crate::testing::create_seeded_config(24))]

    #[test]
    fn an_incrementally_updated_index_equals_a_new_one(steps in generate_steps()) {
        let scratch = tempfile::tempdir().unwrap();
        let mut fixture = Fixture::new(scratch.path().join("incremental"));
        let mut logs = [(); 3].map(|()| create_log("start"));
        let mut last_call_seq = 0;
        (0..).zip(&logs).for_each(|(session, sections)| fixture.write_log(session, sections));
        for (seq, step) in (2..).zip(steps) {
            let tool_fields = Fields::default().with_value("tool", "bash");
            let changed_session = match step {
                Step::Append { session, text, repeat_count } => {
                    logs[session].push(create_section(seq, "user", Fields::default(), &text.repeat(repeat_count)));
                    Some(session)
                }
                Step::AppendCall(session) => {
                    last_call_seq = seq;
                    logs[session].push(create_section(seq, "call", tool_fields, "command: make | tail"));
                    Some(session)
                }
                Step::AppendResult(session) => {
                    let fields = tool_fields.with_value("call", std::mem::take(&mut last_call_seq).to_string());
                    logs[session].push(create_section(seq, "result", fields.with_value("exit", "0"), "error: redis port"));
                    Some(session)
                }
                Step::AppendPartialSection(session) => {
                    let file = fs::OpenOptions::new().append(true).open(fixture.get_log_path(session));
                    file.into_iter().for_each(|mut file| file.write_all(b"=== #9 1970-01-01T00:00:00.000Z turn=1 user\nredis").unwrap());
                    None
                }
                Step::Trim(session) => {
                    let removed_count = logs[session].len().min(2);
                    logs[session].splice(..removed_count, [create_first_section("", LogExtent::Trimmed)]);
                    Some(session)
                }
                Step::EditInPlace(session) => {
                    for section in &mut logs[session] {
                        *section = String::from_utf8_lossy(section).replace("redis", "xxxxx").into();
                    }
                    Some(session)
                }
                Step::Forget(session) => {
                    fs::remove_file(fixture.get_log_path(session)).unwrap();
                    erase_index(&fixture.project, EraseTarget::Sessions(&[create_key(session)])).unwrap();
                    logs[session] = create_log("start");
                    Some(session)
                }
                Step::Restart => {
                    fixture.searcher = Searcher::default();
                    None
                }
                Step::UpdateIndex => {
                    fixture.update_index();
                    None
                }
                Step::DamageFile { file, offset, truncates } => {
                    let mut files = list_files(&get_cache_path(&fixture.project).to_path_buf());
                    files.sort();
                    if !files.is_empty() && let mut bytes = fs::read(file.get(&files)).unwrap() && !bytes.is_empty() {
                        let offset = offset.index(bytes.len());
                        if truncates { bytes.truncate(offset) } else { bytes[offset] ^= 0x55 }
                        fs::write(file.get(&files), bytes).unwrap();
                    }
                    None
                }
                Step::Search(query) => {
                    let expected = Fixture::new(scratch.path().join(format!("new{seq}")));
                    (0..).zip(&logs).for_each(|(session, sections)| expected.write_log(session, sections));
                    prop_assert_eq!(fixture.describe_state(&query), expected.describe_state(&query));
                    None
                }
            };
            if let Some(session) = changed_session {
                fixture.write_log(session, &logs[session]);
            }
        }
    }
}

#[test]
fn erasing_a_session_keeps_other_segments_and_removes_other_releases() {
    let scratch = tempfile::tempdir().unwrap();
    let fixture = Fixture::new(scratch.path().into());
    fixture.write_log(0, &create_log("walrus"));
    fixture.update_index();
    let first_segment = fixture.list_segment_files();
    fixture.write_log(1, &create_log(&"zebra ".repeat(3000)));
    fixture.write_log(2, &create_log("okapi"));
    let other_release = fixture.project.get_data_path().to_path_buf().join("index/v99");
    fs::create_dir_all(&other_release).unwrap();
    fixture.update_index();
    assert!(other_release.exists());
    assert_eq!(fixture.list_segment_files().len(), 2);

    fs::remove_file(fixture.get_log_path(1)).unwrap();
    erase_index(&fixture.project, EraseTarget::Sessions(&[create_key(1)])).unwrap();
    assert_eq!(fixture.list_segment_files(), first_segment);
    assert!(!other_release.exists());
    for file in list_files(scratch.path()) {
        assert!(!String::from_utf8_lossy(&fs::read(file).unwrap()).contains("zebra"));
    }
    assert_eq!(fixture.search("walrus okapi zebra").missing_words, ["zebra"]);
}

#[test]
fn an_idle_log_is_checked_if_it_is_marked_or_about_to_be_shown() {
    let scratch = tempfile::tempdir().unwrap();
    let fixture = Fixture::new(scratch.path().into());
    for session in 0..40 {
        fixture.write_log(session, &create_log(&format!("password hunter{session}")));
        let modified = std::time::UNIX_EPOCH + std::time::Duration::from_secs(100 + session as u64);
        fs::File::options().write(true).open(fixture.get_log_path(session)).unwrap().set_modified(modified).unwrap();
    }
    fixture.update_index();
    assert_eq!(fixture.search("hunter1").groups[0].title.as_deref(), Some("password hunter1"));

    fixture.write_log(0, &create_log("walrus"));
    mark_changed(&fixture.project, &create_key(0)).unwrap();
    assert_eq!(fixture.search("walrus").count_hits(), 1);
    fixture.write_log(1, &create_log("password *******"));
    assert!(!format!("{:?}", fixture.search("hunter1").groups).contains("hunter1\""));
}

#[test]
fn the_first_search_is_complete_even_if_the_index_cannot_be_stored() {
    for is_storable in [true, false] {
        let scratch = tempfile::tempdir().unwrap();
        let fixture = Fixture::new(scratch.path().into());
        if !is_storable {
            fs::write(fixture.project.get_data_path().to_path_buf().join("index"), "not a directory").unwrap();
        }
        for (session, word) in ["walrus", "ibex", "okapi"].into_iter().enumerate() {
            fixture.write_log(session, &create_log(&format!("{} {word}", ".".repeat(1 << 20))));
        }
        assert_eq!(fixture.search("walrus ibex okapi").count_hits(), 3);
        assert_eq!(fixture.list_segment_files().is_empty(), !is_storable);
    }
}

#[test]
fn a_log_with_an_invalid_header_is_reported() {
    let scratch = tempfile::tempdir().unwrap();
    let fixture = Fixture::new(scratch.path().into());
    fixture.write_log(0, &["My notes\n".into(), create_log("walrus").concat()]);
    assert!(fixture.search("walrus").log_errors[0].to_string().contains("invalid log header"));
}

/// Fragments that each parser treats specially, mixed with arbitrary characters.
fn generate_text() -> impl Strategy<Value = String> {
    let fragments = "\"|“|\n|\r|\x1b[|\x1b]0;|m|␐|_|連接|池|ﾊﾞ|ที่|e\u{301}|İ|ß|\u{202e}|camelCase|9f3c1a7b| |[pending] |[reasoning]\n|command:|sed -i |error: ";
    let fragment = prop::sample::select(fragments.split('|').collect::<Vec<_>>()).prop_map(String::from);
    let repeated = (fragment.clone(), 100..900usize).prop_map(|(fragment, count)| fragment.repeat(count));
    prop::collection::vec(prop_oneof![12 => fragment, 4 => ".{0,5}", 1 => repeated], 0..16)
        .prop_map(|parts| parts.concat())
}

proptest! {
    #![proptest_config(crate::testing::create_seeded_config(60))]

    #[test]
    fn any_log_and_query_give_results_without_control_characters(texts in prop::collection::vec(generate_text(), 6), query in generate_text()) {
        let scratch = tempfile::tempdir().unwrap();
        let fixture = Fixture::new(scratch.path().into());
        let fields = Fields::default().with_value("tool", "bash").with_value("call", "2").with_value("exit", "1");
        let mut sections = vec![create_first_section(&texts[0], LogExtent::Complete)];
        for ((seq, kind), text) in (1..).zip(["user", "call", "result", "todos", "assistant"]).zip(&texts[1..]) {
            sections.push(create_section(seq, kind, fields.clone(), text));
        }
        fixture.write_log(0, &sections);
        let index = fixture.open_index();
        let shorten = |text: &str| crate::text::truncate_text(text, SearchRequest::MAX_QUERY_BYTES).into_owned();
        let output = serde_json::json!([
            fixture.search(&shorten(&query)),
            fixture.search(&shorten(&texts[3])),
            index.read_outline(&create_key(0)).unwrap(),
            index.read_lines(&create_key(0), 1..=u32::MAX, 2000).unwrap(),
        ]);
        let output = output.to_string().replace("\\\\", "");
        prop_assert!(!output.contains('\u{202e}') && !output.contains("\\u00") && !output.contains("\\r"), "{output}");
    }
}

#[test]
fn a_listing_of_copied_logs_derives_few_digests() {
    let scratch = tempfile::tempdir().unwrap();
    let fixture = Fixture::new(scratch.path().into());
    // The oldest session is written last, and so has the newest modification time.
    for session in (0..100).rev() {
        let text = format!("task {session}\n{}", ".".repeat(9000));
        let request = create_section(session as u32, "user", Fields::default(), &text);
        fixture.write_log(session, &[create_first_section("", LogExtent::Complete), request]);
    }
    let page = fixture.open_index().list_digests(&DigestFilter { limit: 2, ..DigestFilter::default() }).unwrap();
    assert_eq!(page.digests.iter().map(|digest| digest.session.as_str()).collect::<Vec<_>>(), ["s99", "s98"]);
    assert!(list_files(&paths::get_digests_path(&fixture.project).to_path_buf()).len() < 30);
}
