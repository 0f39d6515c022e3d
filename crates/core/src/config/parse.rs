//! Parses a configuration row, with errors that name the key.

use std::ops::RangeInclusive;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::json::parse_json;
use crate::{ConfigProblem, Error, Result};

pub type Row = Map<String, Value>;

pub fn parse_row(json: &str) -> Result<Row> {
    parse_json(json)
        .and_then(serde_json::from_value)
        .map_err(|error| Error::invalid_config("config", ConfigProblem::Malformed(error.to_string())))
}

pub fn serialize_row(config: &impl Serialize) -> Result<Row> {
    serde_json::to_value(config).and_then(serde_json::from_value).map_err(Error::internal)
}

pub fn deserialize_row<T: DeserializeOwned>(row: Row) -> Result<T> {
    serde_path_to_error::deserialize(Value::Object(row))
        .map_err(|error| Error::invalid_config(error.path(), ConfigProblem::Malformed(error.inner().to_string())))
}

pub fn check_range(key: &str, value: usize, range: RangeInclusive<usize>) -> Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(Error::invalid_config(key, ConfigProblem::OutOfRange { value, min: *range.start(), max: *range.end() }))
}
