//! Classifies the name of a setting, variable, flag or header by the kind of secret that it holds.

use super::entropy::has_digit;
use super::slices::{ends_with_ignore_case, split_words};
use crate::word_set::WordSet;

/// Ordered by how little evidence the value itself must give.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum NameClass {
    /// Often holds something else (`key`, `auth`, `session`), so the value must look generated.
    Ambiguous,
    /// Holds a value that is usually generated (`api_key`, `token`).
    Token,
    /// Holds a value that a user chose, which can be short or a plain word.
    Password,
}

static PASSWORD_WORDS: WordSet = WordSet::new(
    "pass pwd pw pswd psk pin passwords requirepass masterauth sshpass storepass keypass srcstorepass deststorepass
     dbpass dbpwd rootpw bindpw userpass userpwd adminpass adminpwd rootpass passin passout",
);
static TOKEN_WORDS: WordSet = WordSet::new(
    "credential credentials cred creds bearer authorization apikey appkey secretkey accesskey privatekey privkey authkey
     masterkey sendkey presharedkey authcode",
);
static AMBIGUOUS_WORDS: WordSet = WordSet::new(
    "keys tokens secrets auth sk pat salt pepper session sessionid sessid jsessionid phpsessid sid cookie jwt login totp",
);
/// Before `key`, these make the name a token's.
static KEY_QUALIFIERS: WordSet = WordSet::new(
    "api app application secret access private auth signing sign encryption encrypt master account service client
     license licence subscription admin jwt hmac aes shared deploy webhook server role write ingest session wifi",
);
/// Before a secret's word, these name something public, or a value that is no credential.
static PUBLIC_QUALIFIERS: WordSet = WordSet::new(
    "public pub publishable cache primary foreign sort partition idempotency row object host site gpg dedup lookup routing
     eos bos pad unk sep cls mask page next continuation cancellation pagination sync existing first second third last final single forward backward render design",
);
/// Before `password`, these name a flag, an action or a UI element.
static ACTION_QUALIFIERS: WordSet = WordSet::new(
    "require requires reset change forgot forgotten show hide has is use enable disable allow min max check validate
     invalid wrong ask no skip enter empty missing",
);
/// After a secret's word, these name a property of the secret and not its value.
static METADATA_SUFFIXES: WordSet = WordSet::new(
    "file files path dir directory name names id ids url uri endpoint host port user username email length len size count
     type kind format algorithm alg method mode policy ttl expiry expires expiration timeout lifetime age at date time
     version prefix suffix pattern regex field label placeholder hint prompt message error text title description ref arn
     env var header param hash hasher hashers digest fingerprint encoder enabled required limit usage provider backend
     stdin command cmd helper store location alias class input reset rotation strength scope issuer audience index",
);
/// After a secret's word, these select an environment or an encoding and leave the class unchanged.
static VARIANT_SUFFIXES: WordSet = WordSet::new(
    "prod production dev development staging stage test qa uat live local old new current previous primary secondary
     admin root db value plain plaintext raw b base hex v ro rw confirm confirmation",
);

pub fn classify_name(name: &str) -> Option<NameClass> {
    let mut class = None;
    let mut previous_word = "";
    let mut names_action = false;
    for word in split_words(name).filter(|word| !has_digit(word)) {
        if let Some(word_class) = classify_word(word, previous_word) {
            if PUBLIC_QUALIFIERS.contains(previous_word) {
                class = None;
            } else if names_action && word_class == NameClass::Password {
                class = Some(NameClass::Token);
            } else if class.is_none_or(|class| class < word_class) {
                class = Some(word_class);
            }
        } else if class.is_none() {
            names_action |= ACTION_QUALIFIERS.contains(word);
        } else if METADATA_SUFFIXES.contains(word) {
            class = None;
        } else if class == Some(NameClass::Password) && !VARIANT_SUFFIXES.contains(word) {
            class = Some(NameClass::Token);
        }
        previous_word = word;
    }
    // Without a qualifier these words are ordinary: a test's result, a compiler's stage, a dependency's version.
    match class {
        Some(_) if ["PASS", "Pin", "pin"].contains(&name) => Some(NameClass::Token),
        class => class,
    }
}

fn classify_word(word: &str, previous_word: &str) -> Option<NameClass> {
    let has_suffix = |suffixes: &[&str]| suffixes.iter().any(|suffix| ends_with_ignore_case(word, suffix));
    if word.eq_ignore_ascii_case("key") {
        Some(if KEY_QUALIFIERS.contains(previous_word) { NameClass::Token } else { NameClass::Ambiguous })
    } else if has_suffix(&["password", "passwort", "passwd", "passphrase", "passcode"]) || PASSWORD_WORDS.contains(word)
    {
        Some(NameClass::Password)
    } else if has_suffix(&["secret", "token", "apikey"]) || TOKEN_WORDS.contains(word) {
        Some(NameClass::Token)
    } else {
        AMBIGUOUS_WORDS.contains(word).then_some(NameClass::Ambiguous)
    }
}

pub fn is_metadata_word(word: &str) -> bool {
    METADATA_SUFFIXES.contains(word)
}

pub fn is_public_qualifier(word: &str) -> bool {
    PUBLIC_QUALIFIERS.contains(word)
}

/// Names in Simplified and Traditional Chinese, and words for "password" in other languages.
pub const NON_ASCII_NAMES: [(&str, NameClass); 22] = [
    ("密码", NameClass::Password),
    ("密碼", NameClass::Password),
    ("口令", NameClass::Password),
    ("授权码", NameClass::Password),
    ("授權碼", NameClass::Password),
    ("パスワード", NameClass::Password),
    ("비밀번호", NameClass::Password),
    ("contraseña", NameClass::Password),
    ("Contraseña", NameClass::Password),
    ("пароль", NameClass::Password),
    ("Пароль", NameClass::Password),
    ("密钥", NameClass::Token),
    ("密鑰", NameClass::Token),
    ("秘钥", NameClass::Token),
    ("私钥", NameClass::Token),
    ("金鑰", NameClass::Token),
    ("令牌", NameClass::Token),
    ("權杖", NameClass::Token),
    ("凭证", NameClass::Token),
    ("凭据", NameClass::Token),
    ("账号", NameClass::Ambiguous),
    ("帳號", NameClass::Ambiguous),
];

/// Classifies a label of several words in any language, such as a table's column heading.
pub fn classify_label(label: &str) -> Option<NameClass> {
    let non_ascii_name = NON_ASCII_NAMES.iter().find(|(name, _)| label.ends_with(name));
    non_ascii_name.map(|&(_, class)| class).or_else(|| classify_name(label))
}
