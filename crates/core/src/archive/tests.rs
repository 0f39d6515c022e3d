//! Archives that no export writes. `__test__/cli/archive.test.js` covers the merge.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use proptest::prelude::*;

use super::*;
use crate::config::{LogConfig, StorageLocation};
use crate::project::DataDirectory;

const MANIFEST: (&str, &str) = ("prolong-archive.json", r#"{"format":1,"version":"1.0.0"}"#);
const NOTE: (&str, &str) = ("memories/style.md", "Use tabs.\n");

/// Sets the path without tar's own checks.
fn create_header(path: &str, entry_type: tar::EntryType, length: u64) -> tar::Header {
    let mut header = tar::Header::new_gnu();
    header.as_old_mut().name[..path.len()].copy_from_slice(path.as_bytes());
    header.set_entry_type(entry_type);
    header.set_size(length);
    header.set_cksum();
    header
}

fn create_tar(files: &[(&str, &str)]) -> tar::Builder<Vec<u8>> {
    let mut builder = tar::Builder::new(Vec::new());
    for (path, text) in files {
        builder.append(&create_header(path, tar::EntryType::Regular, text.len() as u64), text.as_bytes()).unwrap();
    }
    builder
}

fn compress_tar(builder: tar::Builder<Vec<u8>>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(&builder.into_inner().unwrap()).unwrap();
    encoder.finish().unwrap()
}

/// Returns the restored note, or the error of a restore that has written nothing.
fn restore_bytes(archive: &[u8]) -> Result<String, String> {
    let directory = tempfile::tempdir().unwrap();
    let (path, home) = (directory.path().join("archive"), directory.path().join("home"));
    std::fs::write(&path, archive).unwrap();
    let request =
        RestoreRequest { path: &path, log_config: &LogConfig::default(), repo_location: StorageLocation::Home };
    match restore_archive(&DataDirectory::new(home.clone(), None), &request, &|_| {}) {
        Ok(_) => Ok(std::fs::read_to_string(home.join(NOTE.0)).unwrap()),
        Err(error) => {
            assert_eq!(std::fs::read_dir(directory.path()).unwrap().count(), 1, "{error}");
            Err(error.to_string())
        }
    }
}

fn assert_rejected(builder: tar::Builder<Vec<u8>>, expected: &str) {
    let message = restore_bytes(&compress_tar(builder)).unwrap_err();
    assert!(message.contains(expected), "{message}");
}

#[test]
fn only_the_paths_of_the_layout_are_accepted() {
    for path in [
        "../escaped.md",
        "memories/../../escaped.md",
        r"memories/..\..\escaped.md",
        "/memories/absolute.md",
        "memories/.git/config",
        "profiles/web/cordis.patch.yml",
        "prolong/settings/coding-kit.json",
        "prolong/projects/../sessions/a/log.txt",
    ] {
        assert_rejected(create_tar(&[MANIFEST, NOTE, (path, "text")]), "is not a path that an export writes");
    }
    let record = r#"{"project":"shop-1","notesOf":"../..","parent":null,"subagent":true}"#;
    assert_rejected(create_tar(&[MANIFEST, NOTE, ("prolong/state/a/session.json", record)]), "invalid session key");
}

#[test]
fn links_and_oversized_entries_are_rejected_from_their_headers() {
    for (entry_type, length, expected) in [
        (tar::EntryType::Symlink, 0, "is a link"),
        (tar::EntryType::Link, 0, "is a link"),
        (tar::EntryType::Regular, 1 << 40, "is larger than 2M"),
    ] {
        let mut builder = create_tar(&[MANIFEST, NOTE]);
        builder.append(&create_header("memories/a.md", entry_type, length), std::io::empty()).unwrap();
        assert_rejected(builder, expected);
    }
    let mut builder = create_tar(&[MANIFEST]);
    let name = vec![b'a'; 2 << 20];
    builder.append(&create_header("././@LongLink", tar::EntryType::GNULongName, name.len() as u64), &name[..]).unwrap();
    assert_rejected(builder, "header is too long");
}

#[test]
fn the_manifest_and_the_logs_are_checked() {
    assert_rejected(create_tar(&[NOTE]), "no prolong-archive.json");
    assert_rejected(create_tar(&[(MANIFEST.0, r#"{"format":2,"version":"9.0.0"}"#), NOTE]), "upgrade to release 9.0.0");
    let log = ("prolong/projects/shop-1/sessions/a/log.txt", "not a log\n");
    assert_rejected(create_tar(&[MANIFEST, NOTE, log]), "is not a log of format 1");
}

proptest! {
    #![proptest_config(crate::testing::create_seeded_config(100))]

    #[test]
    fn a_damaged_archive_is_rejected_or_restored_intact(index: prop::sample::Index, mask in 1..=255u8) {
        let mut archive = compress_tar(create_tar(&[MANIFEST, NOTE]));
        let offset = index.index(archive.len());
        prop_assert!(restore_bytes(&archive[..offset]).is_err());
        archive[offset] ^= mask;
        // The checksum does not cover gzip's own header.
        prop_assert!(restore_bytes(&archive).ok().is_none_or(|text| text == NOTE.1));
    }
}
