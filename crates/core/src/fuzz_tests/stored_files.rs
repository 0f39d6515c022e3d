//! Logs, history records, index files, archives and git's configuration.

use std::fs;
use std::io::{Read, Write};
use std::path::Path;

use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::json;

use super::fixture::{Fixture, list_files, run_recall};
use super::mutation::{Mutation, generate_mutations, generate_text, mutate_bytes, mutate_json};
use crate::archive::ExistingFile;
use crate::erasure::EraseMode;
use crate::hash::hash_bytes;
use crate::hints::CaseStore;
use crate::interface::memory_command;
use crate::project::{SessionKey, list_origins};
use crate::render::Audience;
use crate::search::error_signature::ErrorSignature;
use crate::search::{ProjectIndex, Searcher};
use crate::service::archive::{export_archive, restore_archive};
use crate::service::redact::redact_text;
use crate::task::CancellationToken;

const MAIN_LOG: &str = "sessions/session-main/log.txt";
const GIT_CONFIGS: &[&str] = &[
    "[core]\n\tbare = false\n[remote \"origin\"]\n\turl = \"ssh://git@[::1]:22/acme/shop.git\" ; comment\n",
    "[remote.origin] url = https://ci@host:8443/acme/shop/?a=b\n",
];

fn mutate_file(path: &Path, mutations: &[Mutation]) {
    fs::write(path, mutate_bytes(&fs::read(path).unwrap(), mutations)).unwrap();
}

/// Mutates the payload of an index file and recomputes its checksums.
fn mutate_payload(path: &Path, mutations: &[Mutation]) {
    let bytes = fs::read(path).unwrap();
    let mut mutated = Vec::new();
    if path.extension().is_some_and(|extension| extension == "segment") {
        let id = u64::from_str_radix(path.file_stem().unwrap().to_str().unwrap(), 16).unwrap();
        let original: Vec<u8> = bytes.chunks(1024).flat_map(|page| &page[..page.len() - 4]).copied().collect();
        let mut payload = mutate_bytes(&original, mutations);
        payload.resize(original.len(), 0);
        for (page_index, page) in (0..).zip(payload.chunks(1020)) {
            mutated.extend(page);
            mutated.extend(((xxhash_rust::xxh3::xxh3_64(page) ^ id.wrapping_add(page_index)) as u32).to_le_bytes());
        }
    } else {
        mutated = mutate_bytes(&bytes[..bytes.len().saturating_sub(8)], mutations);
        mutated.extend(hash_bytes(&mutated).to_le_bytes());
    }
    fs::write(path, mutated).unwrap();
}

fn open_index(fixture: &Fixture) -> std::sync::Arc<ProjectIndex> {
    let workspace = fixture.open_project();
    Searcher::default().open_project(&workspace.engine.data_directory, workspace.project.as_ref().unwrap(), "log.txt")
}

/// Reads the logs through the segments, the digests and the hint cache, and brings each of them up to date.
fn read_through_caches(fixture: &Fixture) -> Vec<String> {
    let workspace = fixture.open_project();
    let calls = [
        json!({ "query": "checkout ECONNRESET memcached" }),
        json!({ "query": "\"checkout tests\"" }),
        json!({}),
        json!({ "session": "session-main" }),
        json!({ "session": "session-main", "line_range": [1, 400] }),
    ];
    let mut replies = Vec::from(calls.map(|arguments| run_recall(&workspace, &arguments)));
    let index = open_index(fixture);
    index.update_index(&CancellationToken::default()).unwrap();
    let logs = index.list_logs().unwrap();
    let store = CaseStore::open(workspace.project.unwrap());
    store.update_cases(&logs);
    let signature = ErrorSignature::from_output("Error: connect ECONNRESET 127.0.0.1:6390").unwrap();
    replies.push(store.find_cases(&index, signature.hash, &SessionKey::from_id("other")).unwrap().len().to_string());
    replies
}

#[test]
fn a_log_that_an_editor_saved_again_gives_the_same_results() {
    let fixture = Fixture::create_with_home();
    let path = fixture.get_project_path(MAIN_LOG);
    let log = fs::read_to_string(&path).unwrap();
    let expected = read_through_caches(&fixture);
    for resaved in [format!("\u{feff}{log}"), log.replace('\n', "\r\n"), log.replace("#end\n", "#end \r\n")] {
        fs::write(&path, &resaved).unwrap();
        let actual = read_through_caches(&fixture);
        assert_eq!((&actual[0], &actual[3]), (&expected[0], &expected[3]));

        let archive_path = fixture.get_path("archive.tar.gz");
        export_archive(&fixture.open_workspace(), &archive_path, ExistingFile::Replace, &|_| {}).unwrap();
        let target = Fixture::create_empty();
        restore_archive(&target.open_workspace(), &archive_path, &|_| {}).unwrap();
        let restored = fs::read_to_string(target.get_project_path(MAIN_LOG)).unwrap();
        assert!(restored.lines().skip(1).eq(log.lines().skip(1)), "{restored}");
    }
}

proptest! {
    #![proptest_config(crate::testing::create_seeded_config(16))]

    #[test]
    fn a_damaged_log_is_searched_and_redacted(mutations in generate_mutations()) {
        let fixture = Fixture::create_with_home();
        let path = fixture.get_project_path(MAIN_LOG);
        mutate_file(&path, &mutations);
        let replies = read_through_caches(&fixture);
        prop_assert!(replies[0].contains("Try memcached instead"), "{}", replies[0]);
        redact_text(&fixture.open_project(), "redis-server", EraseMode::Apply).unwrap();
        prop_assert!(!String::from_utf8_lossy(&fs::read(path).unwrap()).contains("redis-server"));
    }

    #[test]
    fn an_index_file_with_a_valid_checksum_and_a_wrong_payload_causes_no_panic(
        file: Index,
        mutations in generate_mutations(),
    ) {
        let fixture = Fixture::create_with_home();
        let expected = read_through_caches(&fixture);
        let mut paths = list_files(&fixture.get_project_path("index"));
        paths.retain(|path| fs::metadata(path).is_ok_and(|metadata| metadata.len() > 0));
        mutate_payload(file.get(&paths).as_path(), &mutations);
        prop_assert_eq!(&read_through_caches(&fixture)[4], &expected[4]);
    }

    #[test]
    fn a_damaged_history_record_affects_no_other_note(file: Index, field: Index, mutations in generate_mutations()) {
        let fixture = Fixture::create_with_home();
        let mut paths = list_files(&fixture.get_project_path("history/repo"));
        paths.retain(|path| !path.ends_with("lock"));
        // The records of the first release have no checksum.
        let path = file.get(&paths);
        let record = fs::read_to_string(path).unwrap();
        let (header, texts) = record.split_once('\n').unwrap();
        let mut header = serde_json::from_str(header).unwrap();
        mutate_json(&mut header, field, &mutations);
        let user_notes = list_files(&fixture.get_path("home/memories"));
        for bytes in [mutate_bytes(record.as_bytes(), &mutations), format!("{header}\n{texts}").into()] {
            fs::write(path, bytes).unwrap();
            let workspace = fixture.open_project();
            prop_assert!(!memory_command::run_command(&workspace, "history", Audience::from_locale("en")).is_error);
            for input in ["undo repo/testing/redis.md", "undo repo/draft.md", "redo"] {
                memory_command::run_command(&workspace, input, Audience::from_locale("en"));
            }
        }
        prop_assert_eq!(list_files(&fixture.get_path("home/memories")), user_notes);
    }

    #[test]
    fn an_archive_with_a_damaged_entry_is_restored_or_writes_nothing(file: Index, mutations in generate_mutations()) {
        let source = Fixture::create_with_home();
        let path = source.get_path("archive.tar.gz");
        export_archive(&source.open_workspace(), &path, ExistingFile::Keep, &|_| {}).unwrap();
        let mut tar_bytes = Vec::new();
        flate2::read::GzDecoder::new(fs::File::open(&path).unwrap()).read_to_end(&mut tar_bytes).unwrap();
        let damaged_index = file.index(tar::Archive::new(&tar_bytes[..]).entries().unwrap().count());
        let mut builder = tar::Builder::new(Vec::new());
        for (index, entry) in tar::Archive::new(&tar_bytes[..]).entries().unwrap().enumerate() {
            let (mut entry, mut bytes) = (entry.unwrap(), Vec::new());
            entry.read_to_end(&mut bytes).unwrap();
            let bytes = mutate_bytes(&bytes, if index == damaged_index { &mutations } else { &[] });
            let mut header = entry.header().clone();
            header.set_size(bytes.len() as u64);
            builder.append_data(&mut header, entry.path().unwrap(), &bytes[..]).unwrap();
        }
        let mut encoder = flate2::write::GzEncoder::new(fs::File::create(&path).unwrap(), flate2::Compression::none());
        encoder.write_all(&builder.into_inner().unwrap()).unwrap();
        encoder.finish().unwrap();

        let target = Fixture::create_empty();
        let result = restore_archive(&target.open_workspace(), &path, &|_| {});
        prop_assert_eq!(target.get_path("home/memories/style.md").exists(), result.is_ok(), "{:?}", result.err());
    }

    #[test]
    fn any_git_config_gives_a_stable_project(config in generate_text(GIT_CONFIGS)) {
        let fixture = Fixture::create_empty();
        fixture.write_file("shop/.git/HEAD", "ref: refs/heads/main\n");
        fixture.write_file("shop/.git/config", config);
        let register_project = || fixture.open_workspace().register_project(&fixture.get_path("shop")).unwrap().project;
        let project = register_project().unwrap();
        let origins = list_origins(&fixture.open_workspace().engine.data_directory, &project).unwrap();
        prop_assert!(origins.iter().all(|origin| !origin.is_empty()));
        prop_assert_eq!(register_project().unwrap().name, project.name);
    }
}
