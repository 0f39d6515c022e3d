//! Parses the failures that the host reports as JSON.

use crate::warnings::Feature;
use crate::{Error, HostProblem, Result};

pub fn parse_feature(json: &str) -> Result<Feature> {
    serde_json::from_str(json).map_err(Error::internal)
}

pub fn parse_host_error(json: &str) -> Error {
    serde_json::from_str::<HostProblem>(json).map_or_else(Error::internal, Error::Host)
}
