//! An error that is part of a successful result, such as the reason that one file was skipped.

use std::cmp::Ordering;
use std::sync::Arc;
use std::{fmt, io};

use serde::{Deserialize, Serialize};

use super::Error;

/// Keeps the typed error, so that it can be rendered in any language. It is compared and serialized as its message.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(type = "string"))]
#[serde(from = "String", into = "String")]
pub struct Cause(pub Arc<Error>);

impl From<Error> for Cause {
    fn from(error: Error) -> Self {
        Self(error.into())
    }
}

impl From<String> for Cause {
    fn from(message: String) -> Self {
        Error::Io(io::Error::other(message)).into()
    }
}

impl From<Cause> for String {
    fn from(cause: Cause) -> Self {
        cause.to_string()
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl Ord for Cause {
    fn cmp(&self, other: &Self) -> Ordering {
        self.to_string().cmp(&other.to_string())
    }
}

impl PartialOrd for Cause {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Cause {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Cause {}
