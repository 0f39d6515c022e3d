//! Every credential here is generated at run time, so that no scanner reports the repository.

use proptest::prelude::*;

use super::*;

const BASE62: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
const NO_ENVIRONMENT: [(&str, &str); 0] = [];

fn generate_string(alphabet: &str, length: usize) -> String {
    let mut random = fastrand::Rng::with_seed(length as u64);
    (0..length).map(|_| char::from(alphabet.as_bytes()[random.usize(..alphabet.len())])).collect()
}

fn generate_token(length: usize) -> String {
    generate_string(BASE62, length)
}

fn generate_hex(length: usize) -> String {
    generate_string("0123456789abcdef", length)
}

fn generate_password() -> String {
    format!("Kq7{}4x", generate_token(6))
}

/// Asserts that `secret`, and nothing else, is replaced where each of `templates` has `§`.
fn assert_redacted(secret: &str, templates: &[&str]) {
    for template in templates {
        let (before, after) = template.split_once('§').unwrap();
        let redacted = redact(&template.replace('§', secret)).into_owned();
        let replaced = redacted.strip_prefix(before).and_then(|rest| rest.strip_suffix(after));
        let is_marker = replaced.is_some_and(|replaced| find_markers(replaced).next() == Some(0..replaced.len()));
        assert!(is_marker, "{template:?} with {secret:?} became {redacted:?}");
    }
}

#[test]
fn a_vendor_token_is_named_by_its_kind() {
    for (prefix, length, kind) in [
        ("sk-", 32, "API key"),
        ("sk-ant-api03-", 93, "API key"),
        ("ghp_", 36, "GitHub token"),
        ("glrt-", 20, "GitLab token"),
        ("npm_", 36, "npm token"),
        ("LTAI", 20, "Alibaba Cloud key"),
        ("hvs.", 90, "Vault token"),
        ("7123456789:AA", 33, "Telegram token"),
    ] {
        for (before, after) in [("use ", " here"), ("密钥", "。"), ("\\n", "\\n"), ("\x1b[32m", "\x1b[0m")] {
            let text = format!("{before}{prefix}{}{after}", generate_token(length));
            assert_eq!(redact(&text), format!("{before}[REDACTED {kind}]{after}"));
            assert_eq!(redact_certain(&text), redact(&text));
        }
    }
}

#[test]
fn a_long_password_argument_is_redacted_to_its_end() {
    let password = format!("{}!", generate_password()).repeat(80);
    assert_redacted(&password, &["mysql -p§ shop", "db:5432:shop:app:§\n", "net user app § /add"]);
}

#[test]
fn a_truncated_control_sequence_does_not_hide_the_next_word() {
    assert_redacted(&format!("ghp_{}", generate_token(20)), &["\x1b[3... §", "\x1b[ §"]);
}

#[test]
fn a_truncated_token_is_redacted() {
    assert_redacted(&format!("ghp_{}", &generate_token(36)[..12]), &["push with §", "push with §… and more"]);
}

#[test]
fn a_password_is_redacted_in_configuration_and_code() {
    assert_redacted(
        &generate_password(),
        &[
            "DB_PASSWORD_PROD=§\nDB_HOST=db",
            "./.env:3:DB_PASSWORD=§",
            "  password: §\r\n",
            "ENV DB_PASSWORD §\n",
            "<password>§</password>",
            "<property name=\"password\" value=\"§\"/>",
            "Uid=app;Pwd=§;",
            "DriverManager.getConnection(url, \"root\", \"§\");",
            "mysqli_connect('db', 'app', '§', 'shop')",
            "enable secret 0 §\n",
            "username ops privilege 15 password 0 §",
            "define('DB_PASSWORD', '§');",
            "{\\\"password\\\":\\\"§\\\"}",
            "- name: DB_PASSWORD\n  value: §\n",
            "requirepass §",
            "db.internal:5432:shop:app:§",
            "CREATE USER 'app'@'%' IDENTIFIED BY '§';",
            "\x1b[34;1m\"password\"\x1b[0m: \x1b[0;32m\"§\"\x1b[0m",
            "\x1b[01;31m\x1b[KPASSWORD\x1b[m\x1b[K=§",
        ],
    );
}

#[test]
fn a_password_is_redacted_in_urls_and_command_lines() {
    assert_redacted(
        &generate_password(),
        &[
            "postgres://app:§@db:5432/shop",
            "smtp://ops@corp.test:§@mail.corp.test:587",
            "root:§@tcp(127.0.0.1:3306)/shop",
            "jdbc:mysql://db/shop?user=root&password=§&useSSL=false",
            "curl -s \\\n  -u admin:§ localhost",
            "mysqldump -u root -p§ shop",
            "redis-cli -h cache -a § ping",
            "login --password § --user a",
            "echo \"§\" | docker login --username ci --password-stdin",
            "ConvertTo-SecureString \"§\" -AsPlainText",
        ],
    );
}

#[test]
fn a_password_is_redacted_in_prose() {
    assert_redacted(
        &generate_password(),
        &[
            "the admin password is §.",
            "**Password:** §",
            "pw is § for the jump host",
            "use § as the password",
            "| user | password |\n|---|---|\n| admin | § |",
            "数据库密码是§，帮我连一下",
            "用户名 root 密码 §",
            "資料庫密碼：§",
            "パスワード: §",
        ],
    );
    assert_redacted("sunflower", &["host=db password=§ user=app"]);
    let phrase = ["ripple", "ozone", "lunar", "cabin"].repeat(3).join(" ");
    assert_redacted(&phrase, &["mnemonic: §", "SEED_PHRASE=\"§\"", "助记词：§"]);
}

#[test]
fn a_generated_value_is_redacted_next_to_a_name() {
    for value in [generate_hex(32), generate_token(40)] {
        assert_redacted(
            &value,
            &[
                "CRM_SERVICE_KEY=§",
                "os.environ[\"API_KEY\"] = \"§\"",
                "curl -H 'Authorization: Bearer §' localhost",
                "Cookie: sessionid=§; theme=dark",
                "token: >-\n  §",
                "https://im.invalid/bot/v2/hook/§",
                "https://§@git.test/shop",
                "访问令牌：§",
            ],
        );
    }
}

#[test]
fn ordinary_code_and_prose_are_unchanged() {
    for text in [
        "commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
        "id 550e8400-e29b-41d4-a716-446655440000",
        "arn:aws:kms:us-east-1:123456789012:key/715b9c1b-b911-1a6e-861d-cfeb2d085e43",
        "token = next_token()",
        "API_KEY=$API_KEY",
        "API_KEY=${{ secrets.API_KEY }}",
        "password = self.cleaned_data['password1']",
        "password=self.new_password2",
        "password: string",
        "function save(token: OAuth2Token, apiKey: crate::__u32)",
        "if token == other_token2:",
        "SECRET_KEY = os.environ[\"SECRET_KEY\"]",
        "api_key: <your key>",
        "TOKEN=/run/secrets/token1",
        "cache_key = 'user_12345678'",
        "max_token: 12345678",
        "postgres://user:password@localhost:5432/db",
        "amqp://guest:guest@localhost:5672",
        "for name in ('API_KEY', 'S3_BUCKET', 'PASSWORD', 'username'):",
        "fields = ['password', 'address1']",
        "usage: login [--password PASSWORD] --token --verbose2",
        "API_TOKEN=next_token2()",
        "PWD=/home/a1/shop",
        "curl -u \"$USER:$PASSWORD\" localhost && docker run -u 1000:1000",
        "mysql -u root -p shop; mkdir -pv data",
        "docker run --name mysql8 -p3306:3306 mysql:8",
        "Token: HS256-signed JWT",
        "密钥：AES-256-GCM",
        "First pass: `greeting='hi'`.",
        "The password is case-sensitive.",
        "ssh://git@host:22/repo.git",
        "Send a Bearer token with each request",
        "task-0123456789abcdef0123456789abcdef",
        "sk-xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx",
        &format!("A key starts with {} on its own line.", format_boundary("BEGIN")),
    ] {
        assert_eq!(redact(text), text);
    }
}

fn format_boundary(side: &str) -> String {
    format!("-----{side} RSA PRIVATE KEY-----")
}

#[test]
fn a_private_key_is_redacted_in_every_layout() {
    let row = generate_token(64);
    let lines = [&format_boundary("BEGIN"), &*row, &row, &row, "k2Lx9Qw=", &format_boundary("END")];
    let add_numbers =
        |lines: &[&str]| lines.iter().zip(1..).map(|(line, number)| format!("{number}: {line}\n")).collect::<String>();
    let escaped = lines.join("\\n");
    for key in [lines.join("\r\n"), escaped, add_numbers(&lines), add_numbers(&lines[..5]), add_numbers(&lines[2..])] {
        let redacted = redact_certain(&format!("before\n{key}\nafter")).into_owned();
        assert!(redacted.starts_with("before\n") && redacted.ends_with("\nafter"), "{redacted}");
        assert_eq!(redact_file("a.md", &key).lines().count(), key.lines().count());
        assert!(!redacted.contains(&row[..8]) && !redacted.contains("k2Lx"), "{redacted}");
    }
}

#[test]
fn the_certain_rules_ignore_names() {
    let text = format!("password: {}\nAPI_KEY={}", generate_password(), generate_token(40));
    assert_eq!(redact_certain(&text), text);
}

#[test]
fn only_a_new_credential_counts_as_added() {
    let note = format!("key sk-{}\n", generate_hex(32));
    assert_eq!(find_first_added(&note, &format!("# Keys\n{note}")), None);
    assert_eq!(find_first_added(&note, "key removed\n"), None);
    assert_eq!(find_first_added(&note[..8], &note).map(|secret| secret.kind), Some("API key"));
}

#[test]
fn secret_files_are_recognised_by_name() {
    for path in [".env", "api/.ENV.local", "C:\\me\\.ssh\\id_ed25519", "prod.env", "tls/key.pem", "~/.aws/credentials"]
    {
        assert!(is_secret_file(path), "{path}");
    }
    for path in [".env.example", "id_rsa.pub", "src/environment.ts", "monkey", "id_rsa_parser.rs", ".env.d.ts"] {
        assert!(!is_secret_file(path), "{path}");
    }
    assert_eq!(redact_file("secrets.env", "MAIL_AUTH=plum-fig\nPORT=80"), "MAIL_AUTH=[REDACTED secret file]\nPORT=80");
}

#[test]
fn a_command_with_other_output_does_not_print_only_secret_files() {
    for command in [
        "cat .env",
        "cd api && sed -n 2,9p 'key.pem'",
        "sudo /bin/tail -n3 ~/.npmrc | sort",
        "LANG=C cat .env*",
        "grep -A 2 -e PORT .env",
        "jq -e .a .credentials.json",
        "sh -c 'cat < .env'",
    ] {
        assert!(prints_only_secret_files(command), "{command}");
    }
    for command in [
        "ls -l .env",
        "grep .env .gitignore",
        "cat a > .env",
        "echo cat .env",
        "grep -A 3 self.key a.py",
        "export $(cat .env | xargs) && npm test",
        "sed -i s/1/2/ .env && npm test",
        "cat .env; npm test",
        "cat > a.py <<EOF\nhead = node.key\nEOF\npython a.py",
    ] {
        assert!(!prints_only_secret_files(command), "{command}");
    }
}

#[test]
fn a_compound_command_keeps_its_other_output() {
    let test_output = "> shop@1.0.0 test\nshop@1.0.0\ntests: 12\n12 passing";
    let output = format!("PORT=80\nMAIL_AUTH=plum-fig\n{test_output}");
    let expected = format!("PORT=80\nMAIL_AUTH=[REDACTED secret file]\n{test_output}");
    assert_eq!(redact_command_output("cat .env; npm test", &output), expected);
}

#[test]
fn a_printed_variable_with_a_secret_name_is_redacted() {
    for command in ["echo \"$CRM_API_TOKEN\"", "printenv CRM_API_TOKEN", "sh -c 'echo ${CRM_API_TOKEN}'"] {
        assert_eq!(redact_command_output(command, "plum fig\n"), "[REDACTED secret variable]\n");
    }
    assert_eq!(redact_command_output("echo is $DB_PASS; ls", "is plum\nsrc"), "is [REDACTED secret variable]\nsrc");
    assert_eq!(redact_command_output("echo $HOME", "/home/a"), "/home/a");
}

#[test]
fn a_value_that_is_written_to_a_secret_file_is_redacted() {
    let redacted = redact_command("cat > .env <<EOF\nPORT=80\nMAIL_AUTH=plum-fig\nEOF");
    assert_eq!(redacted, "cat > .env <<EOF\nPORT=80\nMAIL_AUTH=[REDACTED secret file]\nEOF");
}

#[test]
fn only_known_values_that_could_be_secrets_are_redacted() {
    let password = generate_password();
    let env_file = format!(
        "\u{feff}MAIL_AUTH=plum-orchard-velvet\r\nexport URL='mysql://app:{password}@db'\nPOSTGRES_PASSWORD=postgres\n\
         SECRET=test\nREGION=us-east-1\nADMIN=ops@corp.test\nAUTH_FLOW=client_credentials\nAPI_KEY=changeme-please"
    );
    let known = KnownSecrets::new([("CRM_TOKEN", "fig-meadow-lantern"), ("LANG", "en_US.UTF-8")], [env_file]);
    for value in ["plum-orchard-velvet", &password, "fig-meadow-lantern"] {
        assert_eq!(known.redact(&format!("< {value} >")), "< [REDACTED known secret] >");
    }
    let ordinary = "postgres test us-east-1 ops@corp.test client_credentials changeme-please en_US.UTF-8";
    assert_eq!(known.redact(ordinary), ordinary);
    assert!(!format!("{known:?}").contains("plum"));
}

/// Concatenations of the fragments that trigger the rules.
fn generate_text() -> impl Strategy<Value = String> {
    let fragments = "密码：§password=§token: §Bearer §://a:§@§\"§'§\\§🦊§a1B2c3D4§ §\n§|§,§ -p§mysql§\x1b[0m§\x1b[§ghp_§…§\
                     [REDACTED text]§ is §cat .env§<<EOF§echo $API_KEY§;§>§(§:5432:§| sudo§ phrase§IDENTIFIED BY §sig=§é§key";
    let fragments: Vec<_> = fragments.split('§').collect();
    prop::collection::vec(prop::sample::select(fragments), 0..16).prop_map(|fragments| fragments.concat())
}

proptest! {
    #![proptest_config(crate::testing::create_seeded_config(1000))]

    #[test]
    fn redaction_accepts_any_text_and_is_idempotent(text in generate_text(), output in generate_text()) {
        let redacted = redact(&text);
        prop_assert_eq!(&redact(&redacted), &redacted);
        prop_assert_eq!(find_first_added("", &redacted), None);
        let command = redact_command(&text);
        let output = redact_command_output(&command, &output);
        let known = KnownSecrets::new(NO_ENVIRONMENT, [&text]);
        let redacted_output = known.redact(&output);
        prop_assert_eq!(&known.redact(&redacted_output), &redacted_output);
    }

    #[test]
    fn a_digest_finds_its_text_anywhere(before in generate_text(), text in "[x-z*王]{3,8}Z", after in generate_text()) {
        let mut digests = TextDigestSet::default();
        digests.insert_digest(TextDigest::new(&text).unwrap());
        let before = before.replace('\x1b', "");
        let source = format!("{before}{text}{after}");
        prop_assert_eq!(digests.redact(&source), format!("{before}[REDACTED text]{after}"));
    }
}

#[test]
fn a_secret_after_a_truncated_control_sequence_is_redacted() {
    let known = KnownSecrets::new([("A_TOKEN", "mango-plum-velvet"), ("B_TOKEN", "81Kd02mZx7")], [""]);
    let mut digests = TextDigestSet::default();
    digests.insert_digest(TextDigest::new("Ms Quillfeather").unwrap());
    let github_token = ["ghp", &"7kQx2Zr9aB".repeat(4)[..36]].join("_");
    let aws_key = ["AKIA", "Q7X2ZR9AB4KD02MZ"].concat();
    for prefix in ["\x1b", "\x1b[", "\x1b[31", "\x1b[1;", "\x1b[0m\x1b[", "\x1b8", "\x1b[2J", "\x1b(B"] {
        for (text, fragment) in [
            (github_token.as_str(), "7kQx2Zr9"),
            (&aws_key, "Q7X2ZR9A"),
            ("password=Zq7xw2!pz", "7xw2"),
            ("mango-plum-velvet", "plum"),
            ("81Kd02mZx7", "Zx7"),
            ("Ms Quillfeather", "Quill"),
        ] {
            let redact = |text: &str| known.redact(&digests.redact(text)).into_owned();
            let redacted = redact(&format!("done {prefix}{text}\n"));
            assert!(!redacted.contains(fragment), "{redacted:?}");
            assert_eq!(redact(&redacted), redacted);
        }
    }
    let progress = "\x1b[?25l\x1b[1Gtoken: \x1b[01;31m\x1b[Knull\x1b[m\x1b[K\n\x1b[1APassword: \x1b[?25h\n";
    assert_eq!(known.redact(progress), progress);
}

#[test]
fn the_id_of_a_dsh_session_is_no_secret() {
    let text = "session: session-98fe3a27-5b1c-4e0d-a7f2-3c9d81b6e54a\nquery: tax";
    assert_eq!(redact(text), text);
}
