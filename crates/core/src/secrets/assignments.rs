//! Values that are assigned to a secret's name in configuration, source code and HTTP headers.

use super::Secret;
use super::entropy::{has_digit, has_lowercase, has_mixed_case, is_generated, is_uuid};
use super::literals::{MAX_SAMPLE_BYTES, MAX_VALUE_BYTES, read_argument, read_quoted, read_word, trim_word};
use super::names::NameClass;
use super::slices::{
    ends_with_ignore_case, get_line_after, get_line_before, get_span, get_text_after, push_secret,
    strip_prefix_ignore_case,
};
use super::values::{Context, is_complex, is_placeholder, is_secret_value};
use crate::word_set::WordSet;

const KIND: &str = "secret setting";
const BLANKS: [char; 2] = [' ', '\t'];
static AUTHORIZATION_SCHEMES: WordSet =
    WordSet::new("bearer basic token bot apikey api-key key ssws oauth negotiate ntlm");

/// Reads an unquoted value that other text follows. Returns `None` for a call, a subscript or a generic type.
fn read_inline_value(source: &str) -> Option<&str> {
    let word = trim_word(read_word(source));
    // `&` and `,` separate parameters only if another assignment follows.
    let separates = |index: usize| word[index..].starts_with(';') || word[index..].contains('=') || !is_complex(word);
    let end = word.match_indices(['&', ',', ';']).map(|(index, _)| index).find(|&index| separates(index));
    let value = &word[..end.unwrap_or(word.len())];
    let is_expression =
        value.split_once(['(', '[', '<', '{']).is_some_and(|(callee, _)| !is_complex(callee) && !is_generated(value));
    (!is_expression).then_some(value)
}

/// Finds the value that is assigned to `name`, a subslice of `text`. Returns whether it is a secret.
pub fn find_assigned_secret(text: &str, name: &str, class: NameClass, secrets: &mut Vec<Secret>) -> bool {
    let span = get_span(text, name);
    let assignment = Assignment { text, name, class, before: &text[..span.start], after: &text[span.end..] };
    if ends_with_ignore_case(name, "cookie") {
        let previous_count = secrets.len();
        assignment.find_cookie_secrets(secrets);
        if secrets.len() > previous_count {
            return true;
        }
    }
    let Some(value) = assignment.find_secret() else {
        return false;
    };
    let mut span = get_span(text, value);
    if secrets.last().is_some_and(|last| last.span.start <= span.start && span.end <= last.span.end) {
        return true;
    }
    if value.len() >= MAX_SAMPLE_BYTES - 1 {
        let is_token_byte = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/=_-.%~".contains(byte);
        span.end += text[span.end..].bytes().take_while(is_token_byte).count();
    }
    let is_authorization = ends_with_ignore_case(name, "authorization") || name.eq_ignore_ascii_case("bearer");
    secrets.push(Secret { kind: if is_authorization { "authorization token" } else { KIND }, span });
    true
}

struct Assignment<'a> {
    text: &'a str,
    name: &'a str,
    class: NameClass,
    before: &'a str,
    after: &'a str,
}

impl<'a> Assignment<'a> {
    fn find_secret(&self) -> Option<&'a str> {
        let closing_bytes = self.after.bytes().take(4).take_while(|byte| b"\"'`\\]*".contains(byte)).count();
        let rest = skip_blanks(&self.after[closing_bytes..]);
        if let Some(source) = strip_operator(rest) {
            return self.read_operand(source);
        }
        if let Some(source) = strip_value_label(rest) {
            return self.check_argument(source, self.get_literal_context());
        }
        match rest.as_bytes().first()? {
            b'>' if self.before.ends_with(['<', ':']) => self.read_element_content(&rest[1..]),
            b'(' if closing_bytes == 0 => self.read_call_argument(&rest[1..]),
            b',' if closing_bytes > 0 => self.read_second_argument(&rest[1..]),
            b'|' => self.read_table_cell(&rest[1..]),
            _ if closing_bytes == 0 && rest.len() < self.after.len() => self.read_directive_argument(rest),
            _ => None,
        }
    }

    fn check_value(&self, value: &'a str, context: Context) -> Option<&'a str> {
        let is_identifier = self.class == NameClass::Ambiguous && is_uuid(value) && !self.accepts_uuid();
        let repeats_name = value.eq_ignore_ascii_case(self.name);
        (!is_identifier && !repeats_name && is_secret_value(value, self.class, context)).then_some(value)
    }

    fn accepts_uuid(&self) -> bool {
        self.before.ends_with(['?', '&']) || self.is_environment_name() && self.name.ends_with("KEY")
    }

    fn check_argument(&self, source: &'a str, context: Context) -> Option<&'a str> {
        self.check_value(read_argument(source).text, context)
    }

    fn is_environment_name(&self) -> bool {
        self.name.is_ascii() && !has_lowercase(self.name) && self.name.len() > 4
    }

    fn get_literal_context(&self) -> Context {
        if self.is_environment_name() { Context::Environment } else { Context::Literal }
    }

    /// Whether only indentation, list and comment markers, or a `path:line:` prefix precede the name.
    fn starts_line(&self) -> bool {
        let prefix = get_line_before(self.text, self.before.len(), 120);
        let prefix = prefix.trim_end_matches([' ', '\t', '-', '*', '+', '#', '>', '`']);
        let is_location = prefix.ends_with(':') && !prefix.contains(' ');
        is_location
            || ["", "export", "set"].contains(&prefix.trim_start_matches(|character: char| !character.is_alphabetic()))
    }

    /// Whether the name follows another `name=value` and a space, as in a libpq connection string.
    fn follows_parameter(&self) -> bool {
        let before = get_line_before(self.text, self.before.len(), 120).strip_suffix(' ').unwrap_or_default();
        let parameter = before.rsplit(' ').next().and_then(|word| word.split_once('='));
        parameter.is_some_and(|(name, value)| !name.is_empty() && value.ends_with(char::is_alphanumeric))
    }

    /// Reads what follows an assignment operator.
    fn read_operand(&self, source: &'a str) -> Option<&'a str> {
        let operator = &self.after[..self.after.len() - source.len()];
        let source = skip_blanks(source.strip_prefix("**").filter(|rest| !rest.starts_with('*')).unwrap_or(source));
        if let Some(value) = read_quoted(source) {
            return self.read_credentials(value).or_else(|| self.check_value(value, self.get_literal_context()));
        }
        let line = get_line_after(source, 0, MAX_SAMPLE_BYTES).trim_end();
        if line.len() <= 2 && line.bytes().all(|byte| b">|-+\\([".contains(&byte)) {
            return self.read_next_line(source, line);
        }
        if let Some(arguments) = source.strip_prefix(['(', '[']) {
            return self.read_call_argument(arguments);
        }
        if let Some(credentials) = self.read_credentials(line) {
            return Some(credentials);
        }
        let is_shell_assignment = operator == "=" && !line.starts_with('=');
        let line_value = line.split_once(" #").map_or(line, |(value, _)| value.trim_end());
        let is_single_word = line_value.bytes().all(|byte| byte.is_ascii_graphic() && !b"\"'`".contains(&byte));
        if is_single_word
            && !line_value.ends_with([',', ';', ')', ']', '{', '(', '\\'])
            && !line_value.contains(";")
            && self.starts_line()
        {
            if is_shell_assignment && self.is_environment_name() {
                return self.check_value(line_value, Context::Environment);
            }
            // A lowercase word is data in YAML and properties files, but a variable after ` = ` in an indented block.
            let is_word = line_value.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-');
            let is_statement =
                operator.contains('=') && self.before.ends_with(BLANKS) || self.name.starts_with("self.");
            if is_word && !is_statement || is_complex(line_value) && !line_value.contains(['(', '[', '<', '.']) {
                return self.check_value(line_value, self.get_literal_context());
            }
        }
        let value = read_inline_value(source)?;
        let is_parameter =
            self.name.starts_with('-') || self.before.ends_with([';', '?', '&']) || self.follows_parameter();
        let context = match is_shell_assignment {
            true if self.is_environment_name() => Context::Environment,
            true if is_parameter => Context::Literal,
            _ => Context::Expression,
        };
        self.check_value(value, context)
    }

    /// Reads the credentials after an HTTP authorization scheme.
    fn read_credentials(&self, header_value: &'a str) -> Option<&'a str> {
        let (scheme, rest) = header_value.split_once(' ')?;
        if !AUTHORIZATION_SCHEMES.contains(scheme) {
            return None;
        }
        let value = trim_word(read_word(rest));
        let is_base64 = scheme.eq_ignore_ascii_case("basic")
            && value.len() >= 8
            && value.len().is_multiple_of(4)
            && has_mixed_case(&value[1..])
            && !is_placeholder(value);
        (is_base64 || is_secret_value(value, NameClass::Token, Context::Expression)).then_some(value)
    }

    /// Reads a YAML block scalar, or a value that is alone on the line after its name.
    fn read_next_line(&self, source: &'a str, indicator: &str) -> Option<&'a str> {
        let mut lines = get_text_after(source, 0, MAX_SAMPLE_BYTES * 2).lines().skip(1);
        let line = lines.find(|line| !line.trim().is_empty() && !line.starts_with("```"))?.trim();
        let value = read_argument(line.strip_prefix("- ").unwrap_or(line));
        let is_alone = line.ends_with(value.text) && !value.text.trim_end_matches('=').contains(['=', '(', ':', '[']);
        let context = if indicator.starts_with(['>', '|']) { Context::Literal } else { Context::Adjacent };
        self.check_value(value.text, context).filter(|_| value.is_quoted || is_alone)
    }

    fn read_element_content(&self, source: &'a str) -> Option<&'a str> {
        let content = get_text_after(source, 0, MAX_VALUE_BYTES);
        let value = read_quoted(content).or_else(|| Some(content.split_once("</")?.0.trim()))?;
        self.check_value(value, Context::Literal).filter(|value| !value.contains('<'))
    }

    /// Reads `setPassword("value")`, and the second string of `login("user", "value")` or `auth=("user", "value")`.
    fn read_call_argument(&self, arguments: &'a str) -> Option<&'a str> {
        let first = read_quoted(arguments)?;
        let rest = self.text.get(get_span(self.text, first).end + 1..)?;
        if let Some(second) = rest.strip_prefix(',').map(skip_blanks).and_then(read_quoted)
            && is_secret_value(second, NameClass::Password, Context::Adjacent)
        {
            return Some(second);
        }
        self.check_value(first, Context::Adjacent)
    }

    /// Reads `define("NAME", "value")`, as opposed to a list of names.
    fn read_second_argument(&self, source: &'a str) -> Option<&'a str> {
        let value = read_quoted(skip_blanks(source))?;
        let is_call = self.before.trim_end_matches(['"', '\'']).ends_with('(');
        let is_setting = is_call && self.is_environment_name() && has_lowercase(value) && has_digit(value);
        self.check_value(value, if is_setting { Context::Literal } else { Context::Adjacent })
    }

    fn read_table_cell(&self, source: &'a str) -> Option<&'a str> {
        let (cell, _) = get_line_after(source, 0, MAX_SAMPLE_BYTES).split_once('|')?;
        self.check_value(cell.trim().trim_matches('`'), Context::Expression)
    }

    /// Reads a value after whitespace: a flag's argument, a Dockerfile `ENV`, netrc, `requirepass`, or SQL `PASSWORD`.
    fn read_directive_argument(&self, source: &'a str) -> Option<&'a str> {
        if self.class == NameClass::Ambiguous && !self.name.starts_with('-') {
            return None;
        }
        // A network device's configuration has the encryption type before the value: `enable secret 0 VALUE`.
        if ["secret", "password"].contains(&self.name)
            && let [b'0'..=b'9', b' ', ..] = source.as_bytes()
        {
            let value = get_line_after(source, 2, MAX_SAMPLE_BYTES).trim_end();
            return is_secret_value(value, NameClass::Password, Context::Adjacent).then_some(value);
        }
        let value = read_argument(source);
        if value.text.starts_with('-') && !is_generated(value.text) {
            return None;
        }
        if self.name.starts_with('-') {
            // `pass:` is the literal form of an OpenSSL pass phrase argument. Uppercase is a usage text's metavariable.
            let text = value.text.strip_prefix("pass:").unwrap_or(value.text);
            let is_word = !value.is_quoted && text.len() < 10 || !has_lowercase(text);
            return self.check_value(text, if is_word { Context::Expression } else { Context::Literal });
        }
        let line_before = get_line_before(self.text, self.before.len(), 120);
        if ["ENV ", "setx ", "setenv ", "#define "].iter().any(|keyword| line_before.ends_with(keyword)) {
            return self.check_value(value.text, Context::Environment);
        }
        let is_netrc = line_before.contains("login ") && line_before.contains("machine ");
        let is_sql =
            source.starts_with('\'') && (self.name == "PASSWORD" || ends_with_ignore_case(line_before, "with "));
        if is_netrc || is_sql {
            return self.check_value(value.text, Context::Literal);
        }
        let ends_line = || {
            get_line_after(source, 0, MAX_SAMPLE_BYTES).trim_end_matches([' ', ';', '"', '\'']).ends_with(value.text)
        };
        let is_directive = (self.starts_line() || line_before.ends_with("set ")) && ends_line();
        let is_keyword = self.name.eq_ignore_ascii_case("requirepass") || self.name == "masterauth";
        match (is_directive, is_keyword) {
            (true, true) => self.check_value(value.text, Context::Literal),
            (false, false) => None,
            _ => self.check_value(value.text, Context::Expression),
        }
    }

    /// Finds the generated values in a `Cookie` header or a `--cookie` argument.
    fn find_cookie_secrets(&self, secrets: &mut Vec<Secret>) {
        let header = get_line_after(self.after, 0, MAX_VALUE_BYTES);
        // A later header on the same line is scanned from its own name.
        let is_next_header = |cookie: &&str| cookie.contains("ookie") || cookie.contains("OOKIE");
        for cookie in header.split([';', ' ']).take_while(|cookie| !is_next_header(cookie)).take(128) {
            if let Some((_, value)) = cookie.split_once('=') {
                let value = read_argument(value).text;
                if is_secret_value(value, NameClass::Ambiguous, Context::Literal) {
                    push_secret(secrets, "cookie", self.text, value);
                }
            }
        }
    }
}

fn skip_blanks(source: &str) -> &str {
    &source[source.bytes().take(64).take_while(|byte| b" \t".contains(byte)).count()..]
}

/// Strips an assignment operator, with the type annotation before it if there is one.
fn strip_operator(source: &str) -> Option<&str> {
    const OPERATORS: [&str; 10] = [":=", "=>", "?=", "===", "==", "=", "：", "＝", "||", "??"];
    const TYPES: [&str; 7] = ["&str", "&'static str", "str", "string", "String", "SecretStr", "Optional[str]"];
    let annotation = skip_blanks(source.strip_prefix(':').unwrap_or(source));
    let typed = TYPES.iter().find_map(|name| skip_blanks(annotation.strip_prefix(name)?).strip_prefix('='));
    typed
        .or_else(|| OPERATORS.iter().find_map(|operator| source.strip_prefix(operator)))
        .or_else(|| source.strip_prefix(':').filter(|rest| !rest.starts_with([':', '/'])))
}

/// Strips the label of the value in a name-value pair: `value:`, `value=`, `--value`, `default =` or `<string>`.
fn strip_value_label(source: &str) -> Option<&str> {
    const LABELS: [&str; 6] = ["value", "ParameterValue", "default", "string>", "body", "secret-string"];
    let source = source.strip_prefix("</key>").or_else(|| source.strip_prefix("</name>")).unwrap_or(source);
    let gap_bytes = source.bytes().take(80).take_while(|byte| b" \t\r\n,\"'<>{-\\".contains(byte)).count();
    let (gap, labelled) = source.split_at(gap_bytes);
    let rest = LABELS.iter().find_map(|label| strip_prefix_ignore_case(labelled, label))?;
    if gap.ends_with('<') {
        return Some(rest.strip_prefix('>').unwrap_or(rest));
    }
    if gap.ends_with("--") {
        return rest.strip_prefix([' ', '=']);
    }
    // Without a gap the label is a word of the same sentence or statement, except for an XML attribute.
    let operand = skip_blanks(rest.trim_start_matches(['"', '\\'])).strip_prefix([':', '='])?;
    Some(skip_blanks(operand)).filter(|operand| !gap.is_empty() || operand.starts_with(['"', '\'']))
}
