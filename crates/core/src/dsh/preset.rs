//! The `coding-kit` preset: the running dsh's `standard`, with this plugin's row as its persona.

use std::ops::Range;
use std::path::Path;

use serde_json::{Value, json};

use crate::fs::{Directory, DirectoryPath, ignore_not_found, write_atomically};
use crate::hash::hash_to_hex;
use crate::project::DataDirectory;
use crate::{Error, Result};

/// dsh does not translate a preset's name or description, so each is in both languages.
pub const NAME: &str = "Coding Kit 编码助手模式";
pub const DESCRIPTION: &str = "Standard mode with a careful engineering prompt. 标准模式，加上严谨的工程提示词。";
pub const ORDER: u32 = 5;

const COMPOSITION_FILE: &str = "agent.cordis.yml";
const METADATA_FILE: &str = "preset.yml";
const MAX_FILE_BYTES: u64 = 4 << 20;
const CHECKSUM_PREFIX: &str = "# dsh-prolong-kit ";
const HEADER_COMMENT: &str =
    "# Follows dsh's `standard` until you edit it. Delete this directory to get the shipped preset back.\n";
/// The preset outlives an uninstall, and a row that names a missing package would make its sessions unresumable.
const PERSONA_CONDITION: &str = "!globalThis[Symbol.for('dsh-prolong-kit')]";
const PERSONA_PACKAGE: &str = "dsh-prolong-kit/persona";

/// Replaces the persona row in the JSON array `standard_rows`.
pub fn derive_rows(standard_rows: &str) -> Result<String> {
    let mut rows: Vec<Value> = serde_json::from_str(standard_rows).map_err(Error::internal)?;
    // dsh's loader represents a `!!js` value this way.
    let persona_row =
        json!({ "id": "persona", "name": PERSONA_PACKAGE, "disabled": { "__jsExpr": PERSONA_CONDITION } });
    match rows.iter_mut().find(|row| row["id"] == "persona") {
        Some(row) => *row = persona_row,
        None => rows.push(persona_row),
    }
    Ok(Value::from(rows).to_string())
}

fn format_persona_row() -> String {
    format!("- id: persona\n  name: {PERSONA_PACKAGE}\n  disabled: !!js \"{PERSONA_CONDITION}\"\n")
}

/// Replaces the persona row in the YAML text `standard`. Comments and `!!js` values stay as dsh wrote them.
fn derive_composition(standard: &str) -> String {
    let lines: Vec<_> = standard.trim_start_matches('\u{feff}').lines().collect();
    let persona_lines = find_persona_row(&lines).unwrap_or(lines.len()..lines.len());
    let join_lines = |lines: &[&str]| lines.iter().flat_map(|line| [line, "\n"]).collect::<String>();
    [join_lines(&lines[..persona_lines.start]), format_persona_row(), join_lines(&lines[persona_lines.end..])].concat()
}

fn find_persona_row(lines: &[&str]) -> Option<Range<usize>> {
    let is_persona_id = |line: &&str| {
        let id = line.strip_prefix("- id:").or_else(|| line.strip_prefix("  id:"));
        id.and_then(|id| id.split('#').next()).is_some_and(|id| id.trim().trim_matches(['"', '\'']) == "persona")
    };
    let id_index = lines.iter().position(is_persona_id)?;
    let start = lines[..=id_index].iter().rposition(|line| line.starts_with('-')).unwrap_or(id_index);
    let mut end = id_index + 1;
    for (index, line) in lines.iter().enumerate().skip(end).take_while(|(_, line)| !line.starts_with('-')) {
        if line.starts_with(' ') {
            end = index + 1;
        }
    }
    Some(start..end)
}

/// Writes the preset to the directory `path`. A file that the user edited is not overwritten.
pub fn install_preset(data_directory: &DataDirectory, path: &Path, standard: &str) -> Result<()> {
    let directory = DirectoryPath::from_trusted(path).open_or_create()?;
    if read_normalized(&directory, COMPOSITION_FILE)?.is_some_and(|content| !has_valid_checksum(&content)) {
        return Ok(());
    }
    let metadata = format!("name: {NAME}\ndescription: {DESCRIPTION}\norder: {ORDER}\n");
    for (name, text) in [(METADATA_FILE, metadata), (COMPOSITION_FILE, derive_composition(standard))] {
        let expected = prepend_checksum(&format!("{HEADER_COMMENT}{text}"));
        let actual = read_normalized(&directory, name)?;
        if actual.is_none_or(|actual| actual != expected && has_valid_checksum(&actual)) {
            let _lock = data_directory.lock_records()?;
            write_atomically(&directory, name, expected.as_bytes(), None)?;
        }
    }
    Ok(())
}

/// The checksum is in the file itself, so a crash cannot separate the two.
fn prepend_checksum(text: &str) -> String {
    format!("{CHECKSUM_PREFIX}{}\n{text}", hash_to_hex(text.trim_end()))
}

fn has_valid_checksum(content: &str) -> bool {
    content.split_once('\n').is_some_and(|(_, text)| prepend_checksum(text) == content)
}

/// A BOM or CRLF line endings do not count as an edit. A symlink does.
fn read_normalized(directory: &Directory, name: &str) -> Result<Option<String>> {
    if directory.read_metadata(name)?.is_some_and(|metadata| metadata.is_symlink()) {
        return Ok(Some(String::new()));
    }
    let bytes = ignore_not_found(directory.read_file(name, MAX_FILE_BYTES))?;
    Ok(bytes.map(|bytes| encoding_rs::UTF_8.decode_with_bom_removal(&bytes).0.replace("\r\n", "\n")))
}

#[cfg(test)]
mod tests {
    use super::*;

    const STANDARD: &str = "# Top\n- id: persona\n  config:\n    text: >-\n      Hi.\n\n      There.\n\n# Shell\n- id: bash\n  disabled: !!js a\n";

    #[test]
    fn only_the_persona_row_changes() {
        let persona_row = format_persona_row();
        assert_eq!(
            derive_composition(STANDARD),
            format!("# Top\n{persona_row}\n# Shell\n- id: bash\n  disabled: !!js a\n")
        );
        assert_eq!(derive_composition("- name: x\r\n  id: 'persona'\r\n- id: b"), format!("{persona_row}- id: b\n"));
        assert_eq!(
            derive_composition("- id: b\n  config:\n    - id: persona\n"),
            format!("- id: b\n  config:\n    - id: persona\n{persona_row}")
        );
    }

    #[test]
    fn the_persona_row_is_replaced_in_place_or_appended() {
        let derive = |rows: Value| serde_json::from_str::<Value>(&derive_rows(&rows.to_string()).unwrap()).unwrap();
        let shell_row = json!({ "id": "bash", "disabled": { "__jsExpr": "a" } });
        let replaced = derive(json!([{ "id": "persona", "config": { "text": "Hi." } }, shell_row]));
        assert_eq!(replaced[0]["name"], PERSONA_PACKAGE);
        assert!(replaced[0].get("config").is_none());
        assert_eq!(derive(json!([shell_row])), json!([replaced[1], replaced[0]]));
        assert_eq!(replaced[1], shell_row);
    }

    #[test]
    fn an_unedited_copy_follows_upgrades_and_an_edited_one_stays() {
        let temporary_directory = tempfile::tempdir().unwrap();
        let file = temporary_directory.path().join("kit").join(COMPOSITION_FILE);
        let install_with_row = |row: &str| {
            install_preset(
                &DataDirectory::new(temporary_directory.path().into(), None),
                file.parent().unwrap(),
                &format!("{STANDARD}- id: {row}\n"),
            )
            .unwrap();
            std::fs::read_to_string(&file).unwrap()
        };
        let resaved = format!("\u{feff}{}", install_with_row("one").trim_end().replace('\n', "\r\n"));
        std::fs::write(&file, resaved).unwrap();
        let edited = install_with_row("two").replace("id: bash", "id: mine");
        assert!(edited.ends_with("- id: two\n"));
        std::fs::write(&file, &edited).unwrap();
        assert_eq!(install_with_row("three"), edited);
        std::fs::remove_dir_all(file.parent().unwrap()).unwrap();
        assert!(install_with_row("four").ends_with("- id: four\n"));
    }
}
