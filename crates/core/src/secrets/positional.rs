//! Secrets that only their position identifies: after a program's name, in a pipe, a statement or a fixed record.

use super::Secret;
use super::entropy::{has_digit, has_letter, is_generated};
use super::flags::{MAX_COMMAND_BYTES, check_password, push_password};
use super::literals::{MAX_SAMPLE_BYTES, read_argument, read_quoted, read_word};
use super::names::NameClass;
use super::slices::{get_line_after, get_line_before, get_span, push_secret};
use super::values::{Context, is_secret_value, is_sentence};

/// Lowercase substrings at which `find_argument_secret` is called.
pub const FRAGMENTS: [&str; 14] = [
    "| chpa",
    "| sudo",
    "| docker",
    "| podman",
    "| gh ",
    "| helm",
    "net user",
    "add_user",
    "sqlplus",
    "to-securestring",
    "r community",
    "ry code",
    "nnect(",
    "nnection(",
];
/// A BIP 39 phrase has 12 to 24 words, each of 3 to 8 letters.
const MIN_PHRASE_WORDS: usize = 12;

/// Finds a password at the fragment that starts at byte `offset`.
pub fn find_argument_secret(text: &str, offset: usize, secrets: &mut Vec<Secret>) {
    let rest = get_line_after(text, offset, MAX_COMMAND_BYTES);
    let value = match rest.as_bytes()[0] {
        b'|' => find_piped_password(get_line_before(text, offset, MAX_COMMAND_BYTES), rest),
        _ if rest.starts_with("nnect") => find_connection_password(rest),
        _ => find_positional_password(rest),
    };
    push_password(secrets, text, value.unwrap_or_default());
}

/// Finds the third argument of a database driver's call, such as `getConnection(url, "user", "password")`.
fn find_connection_password(call: &str) -> Option<&str> {
    let value = read_quoted(call.splitn(3, ',').nth(2)?.trim_start())?;
    is_secret_value(value, NameClass::Password, Context::Adjacent).then_some(value)
}

/// Finds the password that `echo` pipes to a program which reads one from standard input.
fn find_piped_password<'a>(before: &'a str, consumer: &str) -> Option<&'a str> {
    const PASSWORD_READERS: [&str; 4] = ["| sudo -S", "--password-stdin", "--with-token", "secret set"];
    let (_, arguments) = before.rsplit_once("echo ")?;
    let value = read_argument(arguments.trim_start_matches("-n ").trim_start_matches("-e ")).text;
    if consumer.contains("chpasswd") {
        return check_password(value.split_once(':')?.1);
    }
    check_password(value).filter(|_| PASSWORD_READERS.iter().any(|reader| consumer.contains(reader)))
}

/// Finds the value in `net user NAME VALUE`, `rabbitmqctl add_user NAME VALUE`, `sqlplus NAME/VALUE@HOST`,
/// `ConvertTo-SecureString VALUE`, `snmp-server community VALUE` and "recovery code is VALUE".
fn find_positional_password(command: &str) -> Option<&str> {
    let mut words = command.split_whitespace();
    let mut context = Context::Expression;
    let argument = match words.next()?.to_ascii_lowercase().as_str() {
        "net" => words.nth(2)?,
        "add_user" => words.nth(1)?,
        "sqlplus" => words.find(|word| !word.starts_with('-'))?.split_once('/')?.1,
        "to-securestring" => words.find(|word| !word.starts_with('-'))?,
        "r" => {
            context = Context::Adjacent;
            words.nth(1)?
        }
        "ry" => words.skip(1).take(2).find(|word| word.len() >= 10 && word.contains('-') && has_digit(word))?,
        _ => return None,
    };
    let mut password = read_argument(&command[get_span(command, argument).start..]).text;
    if command.starts_with("sqlplus") {
        password = password.rsplit_once('@').map_or(password, |(password, _)| password);
    }
    is_secret_value(password, NameClass::Password, context).then_some(password)
}

/// Finds the words of a wallet's seed phrase. `offset` is the end of its label.
pub fn find_seed_phrase(text: &str, offset: usize, secrets: &mut Vec<Secret>) {
    let line = get_line_after(text, offset, MAX_COMMAND_BYTES);
    let line = line.strip_prefix(" is ").unwrap_or(line);
    let start = line.trim_start_matches(|character: char| !character.is_ascii_alphanumeric());
    let end = start.find(|character: char| !character.is_ascii_lowercase() && character != ' ');
    let phrase = start[..end.unwrap_or(start.len())].trim_end();
    let has_only_list_words = phrase.split(' ').all(|word| (3..=8).contains(&word.len()));
    if has_only_list_words && phrase.split(' ').count() >= MIN_PHRASE_WORDS && !is_sentence(phrase) {
        push_secret(secrets, "seed phrase", text, phrase);
    }
}

/// Finds the last field of each `host:5432:database:user:password`.
pub fn find_pgpass_passwords(text: &str, secrets: &mut Vec<Secret>) {
    for offset in memchr::memmem::find_iter(text.as_bytes(), ":5432:") {
        let entry = read_argument(&text[offset + 1..]).text;
        if let [_, _, user, password] = entry.splitn(4, ':').collect::<Vec<_>>()[..]
            && has_letter(user)
            && (is_generated(password) || is_secret_value(password, NameClass::Password, Context::Literal))
        {
            push_password(secrets, text, password);
        }
    }
}

/// Finds the password of `IDENTIFIED [WITH plugin] BY password`. `offset` is the end of `IDENTIFIED `.
pub fn find_sql_password(text: &str, offset: usize, secrets: &mut Vec<Secret>) {
    let clause = get_line_after(text, offset, MAX_SAMPLE_BYTES);
    let Some(keyword) = clause.split(' ').take(3).find(|word| word.eq_ignore_ascii_case("by")) else {
        return;
    };
    let value = read_argument(clause[get_span(clause, keyword).end..].trim_start());
    let context = match (keyword == "BY", value.is_quoted) {
        (true, true) => Context::Literal,
        (false, false) => Context::Adjacent,
        _ => Context::Expression,
    };
    if is_secret_value(value.text, NameClass::Password, context) {
        push_password(secrets, text, value.text);
    }
}

/// Finds the signature of a signed URL. `offset` is the end of a parameter name such as `X-Amz-Signature=`.
pub fn find_url_signature(text: &str, offset: usize, secrets: &mut Vec<Secret>) {
    let parameter = get_line_before(text, offset - 1, 32);
    let before = parameter.trim_end_matches(|character: char| character.is_ascii_alphabetic() || character == '-');
    if !before.ends_with(['?', '&', ';']) {
        return;
    }
    let is_value_byte = |byte: &u8| byte.is_ascii_alphanumeric() || b"%+/_-~".contains(byte);
    let length = text[offset..].bytes().take_while(is_value_byte).count();
    let value = &text[offset..offset + length];
    if is_secret_value(value, NameClass::Ambiguous, Context::Literal) {
        push_secret(secrets, "URL signature", text, value);
    }
}

/// Finds the hash of an htpasswd or shadow entry, which starts at `offset`.
pub fn find_password_hash(text: &str, offset: usize, secrets: &mut Vec<Secret>) {
    const SCHEMES: [&str; 11] =
        ["$apr1$", "$2a$", "$2b$", "$2y$", "$1$", "$5$", "$6$", "$y$", "$argon2", "{SHA}", "{SSHA}"];
    if SCHEMES.iter().any(|scheme| text[offset..].starts_with(scheme)) {
        let word = read_word(&text[offset..]);
        let hash = word.split_once(':').map_or(word, |(hash, _)| hash);
        if is_generated(hash) {
            push_secret(secrets, "password hash", text, hash);
        }
    }
}
