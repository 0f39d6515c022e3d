//! Names of files that exist to hold credentials. Any part of one may be a secret that no rule recognises.

use crate::shell::get_file_name;
use crate::word_set::WordSet;

static FILE_NAMES: WordSet = WordSet::new(
    ".netrc _netrc .npmrc .pypirc .pgpass pgpass.conf .my.cnf .git-credentials .htpasswd .credentials.yaml
     .credentials.json .vault-token .s3cfg .dockercfg",
);
const KEY_NAME_PREFIXES: [&str; 4] = ["id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"];
const PATH_SUFFIXES: [&str; 11] = [
    ".pem",
    ".key",
    ".p8",
    ".p12",
    ".pfx",
    ".ppk",
    ".aws/credentials",
    ".kube/config",
    ".docker/config.json",
    ".cargo/credentials.toml",
    "gh/hosts.yml",
];
/// Extensions of templates, public keys and source code.
static PUBLIC_EXTENSIONS: WordSet =
    WordSet::new("example sample template tpl dist defaults schema pub c go java js mjs cjs md py rb rs ts");

/// Whether `path` names a dotenv file: `.env`, `.env.local`, `prod.env`, `.envrc` or `.dev.vars`, but no template.
pub fn is_env_file(path: &str) -> bool {
    let name = get_file_name(path).to_ascii_lowercase();
    let has_env_name = [".envrc", ".flaskenv", ".dev.vars"].contains(&name.as_str())
        || [".env.", ".env-", ".env_"].iter().any(|prefix| name.starts_with(prefix))
        || name.ends_with(".env");
    has_env_name && !is_public_file(&name)
}

pub fn is_secret_file(path: &str) -> bool {
    let path = path.to_ascii_lowercase().replace('\\', "/");
    let name = get_file_name(&path);
    let has_secret_name = FILE_NAMES.contains(name)
        || KEY_NAME_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        || PATH_SUFFIXES.iter().any(|suffix| path.ends_with(suffix));
    has_secret_name && !is_public_file(name) || is_env_file(name)
}

fn is_public_file(name: &str) -> bool {
    let is_env_template = ["example.env", "sample.env", "template.env"].iter().any(|suffix| name.ends_with(suffix));
    is_env_template || name.rsplit_once('.').is_some_and(|(_, extension)| PUBLIC_EXTENSIONS.contains(extension))
}
