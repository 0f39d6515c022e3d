//! Parsers of text that read no stored file.

use jiff::Timestamp;
use proptest::prelude::*;

use super::mutation::generate_text;
use crate::notes::NotePath;
use crate::prompt::MissingFileFinder;
use crate::search::error_signature::ErrorSignature;
use crate::search::shell::{collect_file_accesses, masks_exit_code};
use crate::search::shell_job::Job;
use crate::search::{TimeRange, strip_control_sequences};
use crate::secrets::{self, KnownSecrets};
use crate::shell::{list_file_arguments, list_printing_commands, list_written_content, parse_script};

const SCRIPTS: &[&str] = &[
    "cd app && CI=1 uv run pytest -k 'a b' tests/a.py::test_b 2>&1 | tail -n 5",
    "cat > .env <<-'EOF'\nMAIL_AUTH=Zk81mmQp02x\nEOF\nexport $(grep -v '#' .env | xargs); echo \"$(printenv API_TOKEN)\"",
    "ssh host \"sh -c 'sed -i s/a/b/ x.txt; jq --arg a b . < in.json'\" || (./bin/test \\\n --all >> out.log) # done",
];
const ERROR_OUTPUTS: &[&str] = &[
    "Traceback (most recent call last):\n  File \"a.py\", line 1\nModuleNotFoundError: No module named 'yaml_x'\n",
    "\x1b[31msrc/a.c:12:3: error: unknown type name 'u8'\x1b[0m\nmake: *** [all] Error 2",
    "bash: line 1: pytest: command not found\n错误：端口8080已被占用\nError: ENOENT: no such file, open 'C:\\a\\db.json'",
];
const CREDENTIAL_TEXTS: &[&str] = &[
    "DB_PASSWORD_PROD=Kq7xw2!pz\n\"clientSecret\": \"a81Kd02mZx7Qp4Lr\",\n<password>Kq7xw2!pz</password>",
    "the admin password is `Kq7xw2!pz`. Use Kq7xw2pz as the password. 数据库密码是“Kq7xw2pz”，账号 admin / Kq7xw2!pz",
    "curl -u ci:Kq7xw2pz 'https://ci:Kq7xw2pz@host/hook/a81Kd02mZx7Qp4Lr?sig=a81Kd02mZx7Qp4Lr' | mysql -pKq7xw2pz",
    "echo Kq7xw2pz | sudo -S net user ci Kq7xw2pz; sqlplus hr/Kq7xw2pz@db; htpasswd -b f ci Kq7xw2pz",
    "| user | password |\n|---|---|\n| ci | Kq7xw2!pz |\n- name: API_TOKEN\n  value: |\n    a81Kd02mZx7Qp4Lr",
    "-----BEGIN PRIVATE KEY-----\nTm90IGEga2V5LCBqdXN0IGEgc2FtcGxlIGZvciB0aGUgbXV0YXRpb24gdGVzdHMu\n-----END PRIVATE KEY-----",
    "Cookie: sid=a81Kd02mZx7Qp4Lr; a=b\n\x1b[1mAuthorization\x1b[0m: Basic Y2k6S3E3eHcycHo=\ndb:5432:app:ci:Kq7xw2pz",
    "login(\"ci\", \"Kq7xw2!pz\"); define('API_KEY', 'a81Kd02mZx7Qp4Lr'); CREATE USER ci IDENTIFIED BY 'Kq7xw2pz'",
];
const TIMES: &[&str] = &["yesterday", "7d", "2 hours ago", "P1Y2M", "9999-12-31", "2026-03-02T09:30:00+08:00"];
const NOTE_PATHS: &[&str] = &["/memories/repo/testing/redis.md", "/memories/session/计划.md", "/memories/a%20b/c.md"];
const NOTES: &[&str] = &["Run `scripts/deploy.sh:12`, see [x](./docs/a.md) 和 **src/main.rs**, then `setup.py`."];

proptest! {
    #![proptest_config(crate::testing::create_seeded_config(300))]

    #[test]
    fn every_part_of_a_parsed_script_is_from_the_script(script in generate_text(SCRIPTS)) {
        let commands = parse_script(&script);
        let mut words = list_written_content(&commands, |_| true);
        words.extend(list_printing_commands(&commands).flat_map(list_file_arguments));
        prop_assert!(words.iter().all(|word| script.substr_range(word).is_some()));
        let mut changed_files = Vec::new();
        collect_file_accesses(&script, &mut Vec::new(), &mut changed_files);
        prop_assert!(changed_files.iter().all(|path| script.contains(path)));
        let jobs = Job::parse_all(&script);
        prop_assert!(!jobs.is_empty() || !masks_exit_code(&script));
        for job in jobs {
            prop_assert!(job.includes_job(&job) && job.get_key().starts_with(&job.runner));
            prop_assert!(job.text.len() < 256 && !job.text.contains('\n'));
        }
    }

    #[test]
    fn an_error_signature_is_one_short_line(output in generate_text(ERROR_OUTPUTS)) {
        if let Some(signature) = ErrorSignature::from_output(&strip_control_sequences(&output)) {
            prop_assert!(signature.line.len() < 512 && !signature.line.contains(char::is_control));
            prop_assert!(signature.list_subjects().all(|subject| signature.line.contains(subject)));
        }
    }

    #[test]
    fn redaction_leaves_no_match(text in generate_text(CREDENTIAL_TEXTS), script in generate_text(SCRIPTS)) {
        prop_assert_eq!(secrets::find_first_added("", &secrets::redact(&text)), None);
        prop_assert_eq!(secrets::redact_file(".env", &text).matches('\n').count(), text.matches('\n').count());
        let output = secrets::redact_command_output(&secrets::redact_command(&script), &text);
        let learned_values = secrets::list_contextual_values(&script, &text, 8);
        let known = KnownSecrets::new([("API_TOKEN", "a81Kd02mZx7Qp4Lr")], [&text]).with_values(&learned_values);
        prop_assert!(!known.redact(&output).contains("a81Kd02mZx7Qp4Lr"));
    }

    #[test]
    fn a_time_argument_is_rejected_or_names_a_period(text in generate_text(TIMES)) {
        match TimeRange::parse(Some(&text), Some(&text)) {
            Ok(range) => prop_assert!(range.since < range.until),
            Err(error) => prop_assert!(error.to_string().contains("since")),
        }
    }

    #[test]
    fn an_accepted_note_path_stays_in_its_scope(text in generate_text(NOTE_PATHS)) {
        if let Ok(path) = NotePath::parse(&text) {
            let mut components = std::path::Path::new(path.relative_path()).components();
            prop_assert!(components.all(|component| matches!(component, std::path::Component::Normal(_))));
            prop_assert!(!path.relative_path().contains(['\0', '\n', '\\']));
            prop_assert_eq!(NotePath::parse(&path.to_string()).unwrap(), path);
        }
    }

    #[test]
    fn a_remark_about_missing_files_is_one_short_line(text in generate_text(NOTES)) {
        let work_tree = tempfile::tempdir().unwrap();
        if let Some(remark) = MissingFileFinder::new(work_tree.path()).format_remark(&text, || Some(Timestamp::UNIX_EPOCH)) {
            prop_assert!(remark.len() < 1200 && !remark.contains(char::is_control));
        }
    }
}

#[test]
fn a_very_long_path_is_not_quoted_in_a_remark() {
    let work_tree = tempfile::tempdir().unwrap();
    let finder = MissingFileFinder::new(work_tree.path());
    let format_remark =
        |depth| finder.format_remark(&format!("docs/{}a.md", "a/".repeat(depth)), || Some(Timestamp::UNIX_EPOCH));
    assert_eq!((format_remark(2).is_some(), format_remark(1_000)), (true, None));
}

#[test]
fn a_multibyte_character_at_any_offset_is_accepted() {
    for sample in [SCRIPTS, ERROR_OUTPUTS, CREDENTIAL_TEXTS].concat() {
        for (offset, _) in sample.char_indices() {
            let truncated = format!("{}税", &sample[..offset]);
            for text in [format!("{truncated}{}", &sample[offset..]), truncated] {
                assert_eq!(secrets::find_first_added("", &secrets::redact(&text)), None, "{text}");
                assert!(Job::parse_all(&text).iter().all(|job| job.includes_job(job)), "{text}");
                assert!(ErrorSignature::from_output(&text).is_none_or(|error| !error.line.is_empty()), "{text}");
            }
        }
    }
}
