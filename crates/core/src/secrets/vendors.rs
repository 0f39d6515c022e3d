//! Token formats that identify their vendor.

use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};

use super::Secret;
use super::entropy::{compute_randomness, has_letter_and_digit, has_mixed_case, is_hexadecimal};
use super::slices::{get_text_after, is_truncation_point};
use super::values::is_masked;

/// The characters of a token after its prefix, besides ASCII letters and digits.
const ALPHANUMERIC: &str = "";
const URL_SAFE: &str = "_-";
const DOTTED: &str = "_-.";
const BASE64: &str = "_-+/=";
const MIN_TRUNCATED_BODY_BYTES: usize = 4;
/// Only this much of a body is classified, which bounds the work for a rejected prefix.
const SAMPLE_BYTES: usize = 96;

/// Kind, prefixes, punctuation of the body, and minimum length of the body.
const PREFIXED_FORMATS: &[(&str, &[&str], &str, usize)] = &[
    ("API key", &["sk-", "sk_", "ak-", "rk-"], URL_SAFE, 20),
    ("API key", &["xai-", "pplx-", "nvapi-", "tvly-", "csk-", "tgp_v1_", "lsv2_", "pcsk_", "jina_"], URL_SAFE, 20),
    ("API key", &["gsk_", "r8_", "fw_", "fc-", "rpa_", "e2b_", "esecret_", "sbp_", "rnd_", "pnu_"], ALPHANUMERIC, 24),
    ("API key", &["sb_secret_", "lin_api_", "lin_oauth_", "PMAK-", "NRAK-", "NRII-", "xkeysib-"], URL_SAFE, 20),
    ("API key", &["xsmtpsib-", "duffel_live_", "duffel_test_", "shippo_live_", "shippo_test_"], URL_SAFE, 20),
    ("API key", &["FLWSECK-", "FLWSECK_TEST-", "sq0atp-", "sq0csp-", "AGE-SECRET-KEY-1", "tskey-"], URL_SAFE, 20),
    ("API key", &["rdme_", "p8e-", "EZAK", "EZTK", "AKCp", "cmVmdGtu", "CLOJARS_", "waka_"], ALPHANUMERIC, 32),
    ("access token", &["dop_v1_", "doo_v1_", "dor_v1_", "dckr_pat_", "dckr_oat_", "pul-", "nfp_"], URL_SAFE, 20),
    ("access token", &["figd_", "sgp_", "squ_", "sqp_", "sqa_", "bkua_", "CCIPAT_", "HRKU-", "fo1_"], URL_SAFE, 20),
    ("access token", &["sha256~", "fio-u-", "tfp_", "AVNS_", "vcp_", "CFPAT-", "phx_", "glsa_"], URL_SAFE, 18),
    ("access token", &["dp.pt.", "dp.st.", "dp.sa.", "dp.ct.", "dt0c01.", "pscale_", "sl.", "sk.eyJ"], DOTTED, 32),
    ("access token", &["sntrys_", "sntryu_", "glc_", "ops_eyJ", "eyJrIjoi", "fm1r_", "fm1a_", "fm2_"], BASE64, 32),
    (
        "access token",
        &["ntn_", "secret_", "dapi", "rubygems_", "shpat_", "shpca_", "shppa_", "shpss_"],
        ALPHANUMERIC,
        32,
    ),
    ("access token", &["EAAA", "EAAB", "EAAC", "EAAG", "EAAM"], ALPHANUMERIC, 60),
    ("access token", &["pat-na1-", "pat-na2-", "pat-eu1-"], URL_SAFE, 36),
    ("Alibaba Cloud key", &["LTAI"], ALPHANUMERIC, 12),
    ("Atlassian token", &["ATATT3", "ATCTT3", "ATBB"], BASE64, 24),
    ("AWS key", &["AKIA", "ASIA", "ABIA", "ACCA"], ALPHANUMERIC, 16),
    ("AWS key", &["ABSK", "bedrock-api-key-", "IQoJb3JpZ2lu", "FwoGZXIvYXdz"], BASE64, 40),
    ("Baidu Cloud key", &["bce-v3/", "ALTAK"], BASE64, 20),
    ("Cargo token", &["cio"], ALPHANUMERIC, 32),
    ("GitHub token", &["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"], "_", 16),
    ("GitLab token", &["glpat-", "glrt-", "gldt-", "glptt-", "glcbt-", "glft-", "glffct-", "glimt-"], DOTTED, 16),
    ("GitLab token", &["glagent-", "gloas-", "glsoat-", "GR1348941"], DOTTED, 16),
    ("Google key", &["AIza", "GOCSPX-", "1//0"], URL_SAFE, 24),
    ("Google key", &["ya29."], DOTTED, 24),
    ("Hugging Face token", &["hf_", "api_org_"], ALPHANUMERIC, 24),
    ("JWT", &["eyJhbGci", "eyJ0eXAi", "eyJraWQi"], DOTTED, 40),
    ("npm token", &["npm_"], ALPHANUMERIC, 24),
    ("NuGet key", &["oy2"], ALPHANUMERIC, 43),
    ("PyPI token", &["pypi-Ag"], URL_SAFE, 24),
    ("SendGrid key", &["SG."], DOTTED, 40),
    ("Slack token", &["xoxa-", "xoxb-", "xoxc-", "xoxd-", "xoxe-", "xoxp-", "xoxr-", "xoxs-", "xapp-"], URL_SAFE, 16),
    ("Stripe key", &["sk_live_", "sk_test_", "rk_live_", "rk_test_", "whsec_"], BASE64, 16),
    ("Tencent Cloud key", &["AKID"], ALPHANUMERIC, 24),
    ("Vault token", &["hvs.", "hvb.", "hvr."], URL_SAFE, 20),
    ("Volcengine key", &["AKLT", "AKTP"], URL_SAFE, 24),
];

/// Formats that are identified by their structure. Each pattern has no capture group.
const STRUCTURED_FORMATS: [(&str, &str); 11] = [
    ("JWT", r"eyJ[\w-]{8,}\.eyJ[\w-]{8,}(?:\.[\w-]*)?"),
    ("Zhipu key", r"\b[0-9a-f]{32}\.[A-Za-z0-9]{16}\b"),
    ("Telegram token", r"\d{8,10}:AA[\w-]{20,}"),
    ("Discord token", r"\b[MNO][A-Za-z0-9]{22,27}\.[\w-]{6}\.[\w-]{27,}"),
    ("Azure secret", r"[\w~.]{3}\dQ~[\w~.-]{31,34}"),
    ("Terraform token", r"\b[A-Za-z0-9]{14}\.atlasv1\.[\w=-]{40,}"),
    ("Airtable token", r"\bpat[A-Za-z0-9]{14}\.[0-9a-f]{64}"),
    ("Mailchimp key", r"\b[0-9a-f]{32}-us\d{1,2}\b"),
    ("Mailgun key", r"\bkey-[0-9a-f]{32}\b"),
    ("Twilio key", r"\b(?:SK|AC[0-9a-f]{32}:)[0-9a-f]{32}\b"),
    ("ServerChan key", r"\bSCT\d{4,7}T[A-Za-z0-9]{20,}"),
];
const MIN_STRUCTURED_BYTES: usize = 31;

static STRUCTURED_PATTERN: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = STRUCTURED_FORMATS.map(|(_, pattern)| format!("({pattern})")).join("|");
    RegexBuilder::new(&pattern).unicode(false).build().expect("STRUCTURED_FORMATS holds valid patterns")
});

struct PrefixedFormat {
    kind: &'static str,
    prefix: &'static str,
    punctuation: &'static str,
    min_body_bytes: usize,
}

/// The formats for each first byte, longest prefix first.
static FORMATS_BY_FIRST_BYTE: LazyLock<[Vec<PrefixedFormat>; 128]> = LazyLock::new(|| {
    let mut index = [const { Vec::new() }; 128];
    for &(kind, prefixes, punctuation, min_body_bytes) in PREFIXED_FORMATS {
        for prefix in prefixes {
            index[usize::from(prefix.as_bytes()[0])].push(PrefixedFormat { kind, prefix, punctuation, min_body_bytes });
        }
    }
    for formats in &mut index {
        formats.sort_by_key(|format| std::cmp::Reverse(format.prefix.len()));
    }
    index
});

/// Matches a prefixed token at byte offset `start`, including one that is cut off.
pub fn match_prefixed_token(text: &str, start: usize) -> Option<Secret> {
    let formats = FORMATS_BY_FIRST_BYTE.get(usize::from(text.as_bytes()[start]))?;
    let format = formats.iter().find(|format| text[start..].starts_with(format.prefix))?;
    let body_start = start + format.prefix.len();
    let sample = format.read_body(get_text_after(text, body_start, SAMPLE_BYTES));
    let is_token = if sample.len() >= format.min_body_bytes {
        compute_randomness(sample) >= 35 || is_hexadecimal(sample)
    } else {
        sample.len() >= MIN_TRUNCATED_BODY_BYTES
            && is_truncation_point(&text[body_start + sample.len()..])
            && (has_letter_and_digit(sample) || has_mixed_case(sample))
            && compute_randomness(sample) >= 40
    };
    if !is_token || is_masked(sample) {
        return None;
    }
    Some(Secret { kind: format.kind, span: start..body_start + format.read_body(&text[body_start..]).len() })
}

impl PrefixedFormat {
    fn read_body<'a>(&self, text: &'a str) -> &'a str {
        let end =
            text.find(|character: char| !character.is_ascii_alphanumeric() && !self.punctuation.contains(character));
        text[..end.unwrap_or(text.len())].trim_end_matches('.')
    }
}

/// Finds structured tokens in `word`, which starts at byte offset `word_start` of the scanned text.
pub fn find_structured_tokens(word: &str, word_start: usize, secrets: &mut Vec<Secret>) {
    if word.len() < MIN_STRUCTURED_BYTES || !STRUCTURED_PATTERN.is_match(word.as_bytes()) {
        return;
    }
    for captures in STRUCTURED_PATTERN.captures_iter(word.as_bytes()) {
        for (group, (kind, _)) in captures.iter().skip(1).zip(STRUCTURED_FORMATS) {
            if let Some(token) = group
                && compute_randomness(&word[token.range()]) >= 35
                && !is_masked(&word[token.range()])
            {
                secrets.push(Secret { kind, span: word_start + token.start()..word_start + token.end() });
            }
        }
    }
}
