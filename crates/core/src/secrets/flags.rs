//! Passwords in command-line arguments that only the program's name identifies, such as `mysql -p`.

use super::Secret;
use super::literals::{MAX_VALUE_BYTES, count_word_bytes, read_argument};
use super::names::NameClass;
use super::slices::{get_line_after, get_span, push_secret};
use super::urls::is_url_password;
use super::values::{Context, is_secret_value};
use crate::word_set::WordSet;

pub const MAX_COMMAND_BYTES: usize = 300;
/// A value of this length may have been truncated by the window in which it was read.
const MIN_TRUNCATED_BYTES: usize = 200;

#[derive(Clone, Copy, PartialEq)]
enum ArgumentForm {
    /// `-pVALUE`. After a space comes another argument.
    Attached,
    /// `-p VALUE` or `-pVALUE`.
    Separate,
    /// `-u user:VALUE`, or `-U user%VALUE`.
    UserPair,
}

/// Flag, argument form, and the programs or subcommands for which the flag takes a password.
static PASSWORD_FLAGS: [(&str, ArgumentForm, WordSet); 11] = [
    (
        "-p",
        ArgumentForm::Attached,
        WordSet::new("mysql mysqldump mysqladmin mysqlimport mysqlsh mysqlcheck mariadb mariadb-dump 7z 7za rar unrar"),
    ),
    (
        "-p",
        ArgumentForm::Separate,
        WordSet::new(
            "sshpass login mongo mongosh mongodump mongorestore mongoexport mongoimport cqlsh cypher-shell beeline useradd usermod rdesktop",
        ),
    ),
    ("-P", ArgumentForm::Separate, WordSet::new("zip unzip sqlcmd bcp osql isql mosquitto_pub mosquitto_sub ipmitool")),
    ("-a", ArgumentForm::Separate, WordSet::new("redis-cli valkey-cli keydb-cli redis-benchmark")),
    (
        "-w",
        ArgumentForm::Separate,
        WordSet::new("ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami add-generic-password add-internet-password"),
    ),
    ("-k", ArgumentForm::Separate, WordSet::new("openssl")),
    ("-b", ArgumentForm::Separate, WordSet::new("secret")),
    ("-u", ArgumentForm::UserPair, WordSet::new("curl lftp")),
    ("-U", ArgumentForm::UserPair, WordSet::new("curl smbclient rpcclient")),
    ("-a", ArgumentForm::UserPair, WordSet::new("http https xh")),
    ("--user", ArgumentForm::UserPair, WordSet::new("curl etcdctl smbclient")),
];
/// Programs whose arguments name other programs and services without running them.
static UNRELATED_PROGRAMS: WordSet = WordSet::new("find mvn gradle gradlew grep rg ls mkdir cp cargo ssh --name");

/// Finds a password after the ` -` at byte `offset`.
pub fn find_flag_secret(text: &str, offset: usize, secrets: &mut Vec<Secret>) {
    let is_password_flag = matches!(
        text.as_bytes()[offset + 2..],
        [b'p' | b'P' | b'a' | b'w' | b'k' | b'b' | b'u' | b'U', ..] | [b'-', b'u', b's', ..] | [b'n' | b'c', b'b', ..]
    );
    if is_password_flag
        && let Some(value) = find_flag_password(text, offset, get_line_after(text, offset + 1, MAX_COMMAND_BYTES))
    {
        push_password(secrets, text, value);
    }
}

fn find_flag_password<'a>(text: &'a str, offset: usize, arguments: &'a str) -> Option<&'a str> {
    let command = get_command_before(text, offset);
    if command.contains("htpasswd") && arguments.split(' ').next()?.contains('b') {
        let last_argument = arguments.split(['|', ';', '>', '`']).next()?.split_whitespace().skip(2).last()?;
        return check_password(read_argument(last_argument).text);
    }
    for (flag, form, programs) in &PASSWORD_FLAGS {
        let Some(rest) = arguments.strip_prefix(flag) else {
            continue;
        };
        if *form == ArgumentForm::Attached && rest.starts_with(' ') || !runs_program(command, flag, programs) {
            continue;
        }
        let value = read_argument(rest.trim_start_matches([' ', '='])).text;
        if *form == ArgumentForm::UserPair {
            let (user, password) = value.split_once([':', '%', ','])?;
            return if password.is_empty() {
                check_token(user)
            } else {
                is_url_password(user, password).then_some(password)
            };
        }
        return check_password(value);
    }
    None
}

/// Returns the part of the simple command before `offset`, across line continuations.
fn get_command_before(text: &str, offset: usize) -> &str {
    let window = &text[text.ceil_char_boundary(offset.saturating_sub(MAX_COMMAND_BYTES))..offset];
    let is_separator = |&(index, separator): &(usize, &str)| match separator {
        "\n" => !window[..index].trim_end_matches('\r').ends_with('\\'),
        _ => window[index + 1..].starts_with(' '),
    };
    &window[window.rmatch_indices(['\n', '|', ';', '&']).find(is_separator).map_or(0, |(index, _)| index + 1)..]
}

/// Whether `command` runs one of `programs`, and `flag` is not an option of a later program.
fn runs_program(command: &str, flag: &str, programs: &WordSet) -> bool {
    let mut is_running = false;
    let mut previous_word = "";
    for word in command.split(|character: char| !character.is_ascii_graphic() || "\"'`(".contains(character)) {
        let program = word
            .rsplit_once("bin/")
            .map_or(word, |(_, program)| program)
            .trim_start_matches("./")
            .trim_end_matches(".exe");
        if programs.contains(program) {
            is_running = !UNRELATED_PROGRAMS.contains(previous_word);
        } else if UNRELATED_PROGRAMS.contains(program) || word == flag {
            is_running = false;
        }
        previous_word = word;
    }
    is_running
}

/// Records the password `value`, a subslice of `text`, with the remainder of its word if it was truncated.
pub fn push_password<'a>(secrets: &mut Vec<Secret>, text: &'a str, mut value: &'a str) {
    if value.len() >= MIN_TRUNCATED_BYTES {
        let span = get_span(text, value);
        value = &text[span.start..span.end + count_word_bytes(&text[span.end..], MAX_VALUE_BYTES)];
    }
    push_secret(secrets, "password", text, value);
}

pub fn check_password(value: &str) -> Option<&str> {
    (!value.starts_with('-') && is_secret_value(value, NameClass::Password, Context::Literal)).then_some(value)
}

fn check_token(value: &str) -> Option<&str> {
    is_secret_value(value, NameClass::Token, Context::Adjacent).then_some(value)
}
