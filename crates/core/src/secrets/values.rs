//! Decides whether the value given to a secret's name is a credential.

use super::entropy::{
    compute_randomness, has_digit, has_letter, has_letter_and_digit, has_lowercase, has_mixed_case, is_generated,
};
use super::names::NameClass;
use super::slices::{split_alphanumeric, split_words};
use crate::word_set::WordSet;

/// How certain the syntax makes it that a value is literal data.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Context {
    /// Merely near the name, in a sentence.
    Adjacent,
    /// Assigned to the name, in prose or in source code, where a bare word is English or a variable.
    Expression,
    /// Quoted, or the whole value of a configuration line or a flag.
    Literal,
    /// The value of an environment variable.
    Environment,
}

/// Keywords, type names, states and the default passwords of well-known software.
static COMMON_VALUES: WordSet = WordSet::new(
    "true false null none nil undefined yes no on off always never auto default optional required enabled disabled empty
     unset unknown hidden masked omit omitted include ignore inherit prompt interactive string str text varchar char bytes
     boolean bool number integer object unchanged changed invalid valid missing correct incorrect wrong expired encrypted
     hashed plain plaintext random generated value values input result config options params settings args kwargs data
     todo tbd secure strong weak same blank external internal environment keychain keyring vault bitwarden lastpass
     1password keepass keepassxc postgres postgresql mysql mariadb redis mongo mongodb rabbitmq guest admin root user
     username test testing demo sample minioadmin minio elastic neo4j grafana oracle tiger changeit vagrant raspberry
     docker airflow keycloak android anonymous foo bar baz foobar local localhost development production staging basic
     bearer contrasena kennwort senha wachtwoord files compat systemd requisite sufficient whatever something anything",
);
/// Parts of the names of algorithms, encodings and standards, with their digits removed.
static TECHNICAL_WORDS: WordSet = WordSet::new(
    "aes sha md hs rs es ps rsa ecdsa eddsa ed hmac pbkdf argon argonid argoni bcrypt scrypt gcm cbc chacha xchacha poly
     oauth oidc saml jwt jwe tls ssl utf pkcs rfc iso fips nist cve secpk secpr sm wpa fido scram ascii uuid uuidv
     base baseurl int uint float varchar char bit bits byte bytes chars characters digits min days hours python",
);
static SECRET_WORDS: WordSet = WordSet::new(
    "password passwords passwd passphrase pass passe pwd pw secret secrets token tokens key apikey credential credentials
     creds auth test fake mock mypassword mysecret mysecretpassword somepassword testpass testpassword passwort",
);
/// Words of sentences and UI strings, which a passphrase of random words lacks.
static SENTENCE_WORDS: WordSet = WordSet::new(
    "the a an is are be must should not no at least in from see ask use enter please too or and of to for with this that
     required invalid optional same as set stored via by your",
);
static OBJECT_NAMES: WordSet = WordSet::new(
    "self this config cfg conf settings options opts args env process os request req form var vars local data params ctx
     props state user module values",
);

pub fn is_secret_value(value: &str, class: NameClass, context: Context) -> bool {
    let needs_generated_value = class < NameClass::Password && context == Context::Adjacent
        || class == NameClass::Ambiguous && context < Context::Environment;
    if needs_generated_value && !is_generated(value) {
        return false;
    }
    if value.len() < 4 || !value.is_ascii() || is_placeholder(value) || is_reference(value) {
        return false;
    }
    if is_generated(value) && !is_technical_term(value) {
        return true;
    }
    if COMMON_VALUES.contains(value) || is_technical_term(value) {
        return false;
    }
    match (class, context) {
        (NameClass::Password, _) => is_password(value, context),
        (NameClass::Token, Context::Environment) => {
            value.len() >= 8 && has_letter(value) && is_password(value, context)
        }
        (NameClass::Token, Context::Literal | Context::Expression) | (NameClass::Ambiguous, Context::Environment) => {
            value.len() >= 8 && is_short_token(value, context)
        }
        _ => false,
    }
}

fn is_password(value: &str, context: Context) -> bool {
    if value.contains(char::is_whitespace) {
        let is_passphrase = value.split(' ').count() >= 3 && !has_mixed_case(value) || is_complex(value);
        return context >= Context::Literal
            && !is_sentence(value)
            && !has_secret_word(value)
            && (is_passphrase || context == Context::Environment);
    }
    if context == Context::Adjacent {
        return is_complex(value) && !is_code(value);
    }
    if !has_letter(value) {
        return value.len() >= 6 && has_digit(value);
    }
    if context < Context::Literal && is_code(value) {
        return false;
    }
    if has_symbol(value) || is_complex(value) {
        return value.len() >= 5;
    }
    if has_secret_word(value) {
        return value.bytes().filter(u8::is_ascii_digit).count() >= 3;
    }
    if has_digit(value) {
        return value.len() >= 6;
    }
    let is_variable_name = value.contains('_') && !has_lowercase(value);
    value.len() >= 6 && !is_variable_name && (context >= Context::Literal || is_random_word(value))
}

pub fn is_sentence(value: &str) -> bool {
    split_alphanumeric(value).any(|word| SENTENCE_WORDS.contains(word))
}

/// Whether `value` is a key that is too short or too regular for `is_generated`, as opposed to a resource name.
fn is_short_token(value: &str, context: Context) -> bool {
    if value.contains(char::is_whitespace) || context < Context::Literal && is_code(value) {
        return false;
    }
    let has_long_number = split_words(value).any(|word| word.len() >= 3 && has_digit(word));
    let is_single_part = split_alphanumeric(value).count() == 1;
    is_complex(value) || has_letter_and_digit(value) && (is_random_word(value) || has_long_number && is_single_part)
}

fn is_random_word(value: &str) -> bool {
    split_alphanumeric(value).any(|part| part.len() >= 8 && compute_randomness(part) >= 50)
}

/// Whether `value` mixes character classes as a password does and an identifier does not.
pub fn is_complex(value: &str) -> bool {
    if value.len() < 6 || !has_letter_and_digit(value) {
        return false;
    }
    let digit_count = value.bytes().filter(u8::is_ascii_digit).count();
    has_symbol(value) || has_mixed_case(value) && (digit_count >= 2 || compute_randomness(value) >= 40)
}

fn has_symbol(value: &str) -> bool {
    value.contains(['!', '@', '#', '$', '%', '^', '&', '*', '+', '~'])
}

fn has_secret_word(value: &str) -> bool {
    split_words(value).any(|word| SECRET_WORDS.contains(word))
}

/// Whether an unquoted `value` is a variable, a field access, a type or an operator expression.
fn is_code(value: &str) -> bool {
    let value = value.trim_start_matches(['&', '*', '!', '@', ':']).trim_end_matches(['!', '?']);
    if value.contains("::") || value.contains("->") || value.contains("?.") {
        return true;
    }
    let is_identifier_path = value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.".contains(&byte));
    if !is_identifier_path || is_random_word(value) {
        return false;
    }
    let has_long_number = split_words(value).any(|word| word.len() >= 2 && has_digit(word));
    value.split_once('.').is_some_and(|(object, _)| OBJECT_NAMES.contains(object))
        || !has_long_number && (value.contains(['.', '_']) || has_secret_word(value) || !has_digit(value))
}

/// Whether `value` is a masked or made-up example.
pub fn is_masked(value: &str) -> bool {
    const FRAGMENTS: [&str; 13] = [
        "example",
        "xxxx",
        "***",
        "...",
        "changeme",
        "change-me",
        "change_me",
        "placeholder",
        "dummy",
        "redacted",
        "replace",
        "00000000",
        "aaaaaaaa",
    ];
    let lowercase = value.to_ascii_lowercase();
    FRAGMENTS.iter().any(|fragment| lowercase.contains(fragment))
        || lowercase.starts_with("your")
        || split_alphanumeric(&lowercase).any(|word| ["your", "here", "xxx"].contains(&word))
}

/// Whether `value` stands for a secret: a variable, a template expression or a mask.
pub fn is_placeholder(value: &str) -> bool {
    const DELIMITERS: [(&str, &str); 7] =
        [("<", ">"), ("{", "}"), ("[", "]"), ("(", ")"), ("%", "%"), ("__", "__"), ("@", "@")];
    is_variable_reference(value)
        || ["{{", "${", "$(", "#{", "%(", "%s", "<%"]
            .iter()
            .any(|opening| value.contains(opening) && !is_complex_without(value, opening))
        || DELIMITERS.iter().any(|(open, close)| value.starts_with(open) && value.ends_with(close))
        || is_masked(value)
}

/// Whether `opening` occurs by chance in a generated password: it is not the start, and nothing closes it.
fn is_complex_without(value: &str, opening: &str) -> bool {
    !value.starts_with(opening) && !value.contains(['}', ')', '>']) && is_complex(value)
}

fn is_variable_reference(value: &str) -> bool {
    let Some(name) = value.strip_prefix('$') else {
        return false;
    };
    let is_name = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_:.$/->".contains(&byte));
    is_name && !(has_mixed_case(name) && has_digit(name.trim_end_matches(|character: char| character.is_ascii_digit())))
}

/// Whether `value` locates a secret: a path, a URL, an e-mail address, or a reference to a secret store.
pub fn is_reference(value: &str) -> bool {
    const PREFIXES: [&str; 12] =
        ["~/", "./", "../", "arn:", "env:", "file:", "vault:", "ssm:", "ENC[", "ENC(", "process.env", "os.environ"];
    static EXTENSIONS: WordSet = WordSet::new(
        "json yaml yml toml txt md env pem key crt p12 pfx jks conf ini xml properties py js ts rs go sh html php java rb
         com org net io cn dev local internal kdbx gpg",
    );
    let is_path = value.contains(['/', '\\'])
        && !has_symbol(value)
        && compute_randomness(value) < 35
        && (value.starts_with('/') || value.contains(":\\") || !is_complex(value));
    let is_account_address = value.strip_prefix("0x").is_some_and(|digits| digits.len() == 40);
    let is_dsh_session_id = value
        .strip_prefix("session-")
        .is_some_and(|id| id.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-'));
    is_path
        || is_dsh_session_id
        || is_account_address
        || value.contains("://")
        || PREFIXES.iter().any(|prefix| value.starts_with(prefix))
        || value
            .rsplit_once('.')
            .is_some_and(|(_, suffix)| EXTENSIONS.contains(suffix.split(':').next().unwrap_or(suffix)))
}

/// Whether `value` is a version, a date, a quantity, a ticket number, or the name of an algorithm or a standard.
pub fn is_technical_term(value: &str) -> bool {
    let number = value.trim_start_matches(['^', '~', '>', '<', '=', 'v', '#']);
    let is_numeric = number.bytes().all(|byte| byte.is_ascii_digit() || b".-:/+,TZx".contains(&byte));
    if is_numeric && (number.len() < value.len() || number.contains(['.', '-', ':', '/'])) {
        return true;
    }
    let is_version = number.starts_with(|character: char| character.is_ascii_digit())
        && number.splitn(3, '.').take(2).all(|part| part.parse::<u16>().is_ok())
        && number.contains('.');
    let is_ticket = value.split_once('-').is_some_and(|(project, number)| {
        project.bytes().all(|byte| byte.is_ascii_uppercase()) && number.parse::<u16>().is_ok()
    });
    if is_version || is_ticket {
        return true;
    }
    if value.contains(['!', '@', '#', '$', '%', '^', '&', '*']) {
        return false;
    }
    let mut has_technical_part = false;
    for part in split_alphanumeric(value) {
        let letters: String = part.chars().filter(char::is_ascii_alphabetic).collect();
        if TECHNICAL_WORDS.contains(&letters) && part.len() - letters.len() <= 5 {
            has_technical_part = true;
        } else if part.len() > 5 && has_digit(part) {
            return is_technical_identifier(value);
        }
    }
    has_technical_part && !is_random_word(value)
}

/// Whether `value` is a camelCase name around a technical word, such as `Pbkdf2PasswordEncoder`.
fn is_technical_identifier(value: &str) -> bool {
    split_words(value).any(|word| word.len() >= 3 && TECHNICAL_WORDS.contains(word))
        && compute_randomness(value) < 40
        && !value.ends_with(|character: char| character.is_ascii_digit())
        || ["sha256", "sha512", "base64"].iter().any(|name| value.to_ascii_lowercase().ends_with(name))
}

/// Whether `value` is long and is neither a common word nor a reference, as a passphrase of plain words is.
pub fn is_long_literal(value: &str) -> bool {
    value.len() >= 12
        && !(is_placeholder(value) || is_reference(value) || is_technical_term(value) || COMMON_VALUES.contains(value))
}

/// Whether `value` could be a secret whatever its name, and is distinctive enough to be redacted wherever it occurs.
pub fn is_possible_secret(value: &str) -> bool {
    if value.len() < 8 || value.contains(char::is_whitespace) || is_placeholder(value) || is_reference(value) {
        return false;
    }
    let is_address = value.rsplit_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_ok());
    let is_email_address = value.split_once('@').is_some_and(|(_, domain)| {
        domain
            .rsplit_once('.')
            .is_some_and(|(_, suffix)| suffix.len() >= 2 && suffix.bytes().all(|byte| byte.is_ascii_lowercase()))
    });
    if is_address || is_email_address || is_technical_term(value) || COMMON_VALUES.contains(value) {
        return false;
    }
    let is_slug = value.contains(['-', '_', '.', '/', ',', ':']) && !has_symbol(value);
    is_generated(value)
        || is_random_word(value)
        || is_complex(value) && (!is_slug || compute_randomness(value) >= 35)
        || has_symbol(value) && has_letter(value)
        || !is_slug && has_letter_and_digit(value) && value.len() >= 10
}
