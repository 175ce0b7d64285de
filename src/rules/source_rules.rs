//! The checks on a submission's source that an assignment file can ask for, and their thresholds.

use schemars::JsonSchema;
use serde::Deserialize;

/// A fact about C or C++ source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum SourceCheck {
    /// A function takes the input, returns `bool` and does no input or output.
    ValidityFunction,
    /// That function's result is used.
    ValidityUsed,
    /// The count of digits in place comes from a function that takes both codes and does no input or output.
    InPlaceFunction,
    /// Likewise for the count of digits out of place. One function may give both.
    OutOfPlaceFunction,
    /// No variables at file scope. Constants are fine.
    NoGlobals,
    /// Every function has a comment block above its definition or its prototype.
    CommentBlocks,
    /// Nesting is shown consistently.
    Indentation,
    /// Function bodies carry comments that explain.
    InlineComments,
    /// Variable names say what they hold.
    Names,
}

/// Thresholds of the source checks.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SourceRules {}
