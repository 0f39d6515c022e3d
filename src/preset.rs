use std::path::Path;

use napi::Env;
use napi_derive::napi;
use prolong_core::dsh::preset;
use prolong_core::interface::prolong_command;
use prolong_core::render::Audience;
use prolong_core::render::user::uninstall;

use crate::engine::Engine;
use crate::task::{AsyncResult, spawn_promise};
use crate::to_napi_error;

#[napi(object)]
pub struct PresetMetadata {
    pub name: String,
    pub description: String,
    pub order: u32,
}

#[napi]
pub fn describe_preset() -> PresetMetadata {
    PresetMetadata { name: preset::NAME.into(), description: preset::DESCRIPTION.into(), order: preset::ORDER }
}

/// Derives the preset's rows from those of `standard`, for a dsh that registers presets in memory. Both are JSON.
#[napi(catch_unwind)]
pub fn derive_rows(standard_rows: String) -> napi::Result<String> {
    preset::derive_rows(&standard_rows).map_err(to_napi_error)
}

/// Writes the preset to the directory `path`, for a dsh that reads presets from directories. `standard` is YAML.
#[napi(catch_unwind, ts_return_type = "Promise<void>")]
pub fn install_preset<'env>(env: &'env Env, engine: &Engine, path: String, standard: String) -> AsyncResult<'env> {
    let data_directory = engine.0.data_directory.clone();
    spawn_promise(env, move || preset::install_preset(&data_directory, Path::new(&path), &standard))
}

#[napi(catch_unwind)]
pub fn is_prepare_uninstall_command(input: String) -> bool {
    prolong_command::is_prepare_uninstall_command(&input)
}

/// `patch_path` is the file to which a preset row was added, if this dsh needs one.
#[napi(catch_unwind)]
pub fn format_prepared_uninstall(patch_path: Option<String>, locale: Option<String>) -> String {
    uninstall::format_prepared_uninstall(patch_path.as_deref(), Audience::from_locale(&locale.unwrap_or_default()))
}
