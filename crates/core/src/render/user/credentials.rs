//! The kinds of credentials. A kind is stored in English, as part of a redaction marker.

use crate::render::{Audience, Language};

const CHINESE_KINDS: [(&str, &str); 20] = [
    ("access token", "访问令牌"),
    ("authorization token", "认证令牌"),
    ("cookie", "Cookie"),
    ("known secret", "已知的密钥"),
    ("password", "密码"),
    ("password hash", "密码哈希"),
    ("private key", "私钥"),
    ("random string", "随机字符串"),
    ("secret file", "密钥文件的内容"),
    ("secret setting", "敏感配置项"),
    ("secret variable", "敏感环境变量"),
    ("seed phrase", "助记词"),
    ("text", "已被清除的文本"),
    ("URL password", "URL 中的密码"),
    ("URL signature", "URL 中的签名"),
    ("URL token", "URL 中的令牌"),
    ("Alibaba Cloud key", "阿里云密钥"),
    ("Baidu Cloud key", "百度云密钥"),
    ("Tencent Cloud key", "腾讯云密钥"),
    ("Volcengine key", "火山引擎密钥"),
];
/// For the other kinds, which are a vendor's name and one of these nouns.
const CHINESE_NOUNS: [(&str, &str); 3] = [(" key", "密钥"), (" secret", "密钥"), (" token", "令牌")];

pub fn format_credential_kind(kind: &str, audience: Audience) -> String {
    if audience.language == Language::English {
        return kind.into();
    }
    if let Some((_, translation)) = CHINESE_KINDS.iter().find(|(english, _)| *english == kind) {
        return (*translation).into();
    }
    for (noun, translation) in CHINESE_NOUNS {
        if let Some(vendor) = kind.strip_suffix(noun) {
            return format!("{vendor} {translation}");
        }
    }
    kind.into()
}

#[test]
fn a_kind_is_translated_except_for_a_foreign_vendor() {
    for (kind, expected) in [("private key", "私钥"), ("GitHub token", "GitHub 令牌"), ("JWT", "JWT")] {
        assert_eq!(format_credential_kind(kind, Audience::from_locale("zh")), expected);
        assert_eq!(format_credential_kind(kind, Audience::from_locale("en")), kind);
    }
}
