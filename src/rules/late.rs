//! What an assignment does about late work.

use schemars::JsonSchema;
use serde::Deserialize;

/// What lateness costs.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
pub struct LatePolicy(String);
