//! Deserializes a tool's arguments. The host validates none of them against the schema.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

/// An argument that records whether it was absent or had the wrong type, so that the error can name it.
#[derive(Default)]
pub enum Argument<T> {
    #[default]
    Absent,
    Invalid,
    Valid(T),
}

impl<T> Argument<T> {
    /// Uses `fallback` if this argument is absent.
    pub fn or(self, fallback: Self) -> Self {
        if matches!(self, Self::Absent) { fallback } else { self }
    }

    pub fn into_valid(self) -> Option<T> {
        match self {
            Self::Valid(value) => Some(value),
            Self::Absent | Self::Invalid => None,
        }
    }
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for Argument<T> {
    /// Models send numbers, booleans and arrays as JSON inside a string, so that is accepted too.
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = Value::deserialize(deserializer)?;
        if value.is_null() {
            return Ok(Self::Absent);
        }
        let parsed = T::deserialize(&value).ok().or_else(|| serde_json::from_str(value.as_str()?).ok());
        Ok(parsed.map_or(Self::Invalid, Self::Valid))
    }
}

impl<T: schemars::JsonSchema> schemars::JsonSchema for Argument<T> {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        T::schema_name()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        T::json_schema(generator)
    }
}
