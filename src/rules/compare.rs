//! How a transcript is compared with its snapshot.
use schemars::JsonSchema;
use serde::Deserialize;
/// How a transcript is compared with its snapshot.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
pub struct Comparison {}
impl Comparison {
    pub fn check(&self, _: &super::yaml::Document) -> crate::data::error::Result<()> {
        Ok(())
    }
}
