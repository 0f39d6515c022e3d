//! Normalizes the URL of a git remote, so that every way to address one repository gives the same string.

use std::path::Path;

/// These hosts ignore the letter case of a repository's path.
const CASE_INSENSITIVE_HOSTS: [&str; 4] = ["github.com", "gitlab.com", "bitbucket.org", "gitee.com"];

/// Drops the scheme, the credentials, a default port and `.git`. A relative path is resolved against `root`.
pub fn normalize_origin(url: &str, root: &Path) -> Option<String> {
    if let Some(path) = url.strip_prefix("file://") {
        return normalize_local_path(path, root);
    }
    let (authority, path, default_port) = match url.split_once("://") {
        Some((scheme, remainder)) => {
            let (authority, path) = remainder.split_once('/')?;
            (authority, path.split(['?', '#']).next()?, get_default_port(scheme))
        }
        // Git's scp-like syntax. A single letter before the colon is a Windows drive.
        None => match url.split_once(':').filter(|(authority, _)| authority.len() > 1 && !authority.contains('/')) {
            Some((authority, path)) => (authority, path, None),
            None => return normalize_local_path(url, root),
        },
    };
    let mut host = authority.rsplit('@').next()?.to_lowercase();
    if let Some((name, port)) = host.rsplit_once(':').filter(|_| !host.ends_with(']')) {
        // Anything but a number is part of a malformed password, which must not be stored.
        let port: Option<u16> = if port.is_empty() { default_port } else { Some(port.parse().ok()?) };
        if port == default_port {
            host = name.into();
        }
    }
    let path = strip_git_suffix(path).trim_start_matches('/');
    let path = if CASE_INSENSITIVE_HOSTS.contains(&host.as_str()) { path.to_lowercase() } else { path.into() };
    (!path.is_empty()).then(|| format!("{host}/{path}"))
}

fn get_default_port(scheme: &str) -> Option<u16> {
    match scheme.to_ascii_lowercase().as_str() {
        "ssh" | "git+ssh" | "ssh+git" => Some(22),
        "http" => Some(80),
        "https" => Some(443),
        "git" => Some(9418),
        _ => None,
    }
}

fn normalize_local_path(path: &str, root: &Path) -> Option<String> {
    let absolute_path = root.join(path);
    let absolute_path = dunce::canonicalize(&absolute_path).unwrap_or(absolute_path);
    (!path.is_empty()).then(|| format!("file:{}", strip_git_suffix(&absolute_path.to_string_lossy())))
}

fn strip_git_suffix(path: &str) -> &str {
    let path = path.trim_end_matches(['/', '\\']);
    path.strip_suffix(".git").unwrap_or(path).trim_end_matches(['/', '\\'])
}

#[test]
fn equivalent_urls_have_one_form_and_others_stay_distinct() {
    let normalize_url = |url| normalize_origin(url, Path::new("/work/shop"));
    for url in [
        "ssh://git@host:22/acme/shop.git",
        "git@host:acme/shop.git",
        "host:/acme/shop/",
        "HTTPS://user:p@ss@Host:443/acme/shop.git/",
        "http://host/acme/shop?token=x",
        "git://host:9418/acme/shop",
    ] {
        assert_eq!(normalize_url(url).as_deref(), Some("host/acme/shop"), "{url}");
    }
    assert_eq!(normalize_url("https://host:8443/acme/shop").unwrap(), "host:8443/acme/shop");
    assert_eq!(normalize_url("https://host/8443/acme/shop").unwrap(), "host/8443/acme/shop");
    assert_eq!(normalize_url("ssh://[::1]:22/shop").unwrap(), "[::1]/shop");
    assert_eq!(normalize_url("git@github.com:Acme/Shop.git").unwrap(), "github.com/acme/shop");
    assert_eq!(normalize_url("file:///srv/shop.git"), normalize_url("/srv/shop/.git"));
    assert_eq!(["", "https://user:pa/ss@host/shop", "https://host/"].map(normalize_url), [None, None, None]);
}
