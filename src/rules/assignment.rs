//! The assignment file: the game or the scripts, the limits and the rubric.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use schemars::JsonSchema;
use serde::Deserialize;

use super::compare::Comparison;
use super::folder::{ASSIGNMENT_FILE, Folder};
use super::language::{self, Language};
use super::late::LatePolicy;
use super::limits::Limits;
use super::mastermind::{Game, GameCheck};
use super::script;
use super::source_rules::{SourceCheck, SourceRules};
use super::yaml::Document;
use crate::data::error::{Result, nearest};
use crate::data::points::Points;
use crate::data::results::Verdict;

/// The newest version of the assignment file that this release reads.
const FORMAT: u32 = 1;

/// A keypeg assignment file.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AssignmentFile {
    /// The version of this format, which is 1.
    #[serde(default)]
    pub format: Option<u32>,
    /// A short name, which the results carry.
    pub name: String,
    /// The heading of reports.
    #[serde(default)]
    pub title: Option<String>,
    /// What the items' points must add up to. `keypeg verify` checks it.
    #[serde(default)]
    pub total: Option<Points>,
    /// A file or folder with a correct program, from which snapshots are recorded.
    #[serde(default)]
    pub solution: Option<String>,
    /// Files that every student was given. Similarity ignores their code.
    #[serde(default)]
    pub starter: Vec<String>,
    /// The rules, where the assignment is a game of Mastermind.
    #[serde(default)]
    pub game: Option<Game>,
    /// How transcripts are compared, unless a script says otherwise.
    #[serde(default)]
    pub compare: Comparison,
    /// The handout says how to draw random numbers, so another way is wrong and needs no review.
    #[serde(default)]
    pub random_method_dictated: bool,
    /// Limits on a running submission.
    #[serde(default)]
    pub limits: Limits,
    /// What lateness costs.
    #[serde(default)]
    pub late: LatePolicy,
    /// More languages, or other commands for built-in ones.
    #[serde(default)]
    pub languages: Vec<Language>,
    /// Thresholds of the source checks.
    #[serde(default)]
    pub source_rules: SourceRules,
    /// Sample submissions, by path, each with the verdicts that it must earn. An item that is not
    /// listed must pass.
    #[serde(default)]
    pub samples: BTreeMap<String, BTreeMap<String, Verdict>>,
    /// The rubric.
    #[serde(default)]
    pub items: Vec<RubricItem>,
}

/// One line of the rubric. Each of its checks keeps a share of the points, and the shares multiply.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RubricItem {
    /// Its name in results and overrides.
    pub id: String,
    /// What it asks for, in a few words.
    #[serde(default)]
    pub title: Option<String>,
    /// What it is worth.
    pub points: Points,
    /// Scripts whose snapshots the program must match: `win` names `scripts/win.yaml`.
    #[serde(default)]
    pub scripts: Vec<String>,
    /// A check that the Mastermind player makes.
    #[serde(default)]
    pub game: Option<GameCheck>,
    /// Checks on the source.
    #[serde(default)]
    pub source: Vec<SourceCheck>,
    /// Earlier items. If one of them earns nothing, this one is skipped.
    #[serde(default)]
    pub needs: Vec<String>,
    /// Students see its points, but not its message or its games.
    #[serde(default)]
    pub hidden: bool,
}

/// A checked assignment file and the folder that holds it.
#[derive(Clone, Debug)]
pub struct Assignment {
    pub file: AssignmentFile,
    pub folder: Folder,
    pub document: Document,
}

impl Assignment {
    /// Opens a built-in assignment by name, or any other by path.
    pub fn open(given: &Path) -> Result<Self> {
        Self::load(Folder::find(given)?)
    }

    pub fn load(folder: Folder) -> Result<Self> {
        let document = folder.document(ASSIGNMENT_FILE)?;
        Self::parse(folder, document)
    }

    /// The assignment that a folder would hold with this as its file.
    pub fn parse(folder: Folder, document: Document) -> Result<Self> {
        let assignment = Self { file: document.parse()?, folder, document };
        assignment.check_settings()?;
        assignment.check_items()?;
        Ok(assignment)
    }

    pub fn title(&self) -> &str {
        self.file.title.as_deref().unwrap_or(&self.file.name)
    }

    pub fn max_score(&self) -> Points {
        self.file.items.iter().map(|item| item.points).sum()
    }

    /// The assignment's own languages, then the built-in ones that they do not replace.
    pub fn languages(&self) -> Vec<Language> {
        let own = &self.file.languages;
        let others = language::built_in().into_iter().filter(|each| own.iter().all(|mine| mine.name != each.name));
        own.iter().cloned().chain(others).collect()
    }

    fn check_settings(&self) -> Result<()> {
        let (file, document) = (&self.file, &self.document);
        if file.format.is_some_and(|format| format > FORMAT) {
            return Err(document.mistake("format:", "this file is in a newer format", "upgrade keypeg"));
        }
        if let Some(name) = file.limits.impossible() {
            return Err(document.mistake(
                name,
                "no program can run under this limit",
                "give a number above 0, up to a million",
            ));
        }
        if let Some((key, problem, hint)) = file.game.as_ref().and_then(Game::problem).or(file.source_rules.problem()) {
            return Err(document.mistake(key, problem, hint));
        }
        file.compare.check(document)?;
        for command in file.languages.iter().flat_map(|each| each.build.iter().chain([&each.run])) {
            if shlex::split(command).is_none_or(|words| words.is_empty()) {
                return Err(document.mistake(
                    command,
                    "this is not a command",
                    "name a program, and close every quote",
                ));
            }
        }
        Ok(())
    }

    fn check_items(&self) -> Result<()> {
        let mistake = |needle: &str, message: String, hint: &str| Err(self.document.mistake(needle, &message, hint));
        let mut earlier = HashSet::new();
        for item in &self.file.items {
            let id = &item.id;
            let line = format!("id: {id}");
            if item.scripts.is_empty() && item.game.is_none() && item.source.is_empty() {
                return mistake(
                    &line,
                    format!("the item `{id}` checks nothing"),
                    "give it `scripts`, `game` or `source`",
                );
            }
            if let Some(name) = item.scripts.iter().find(|name| !script::is_name(name) || name.ends_with(".yaml")) {
                return mistake(name, format!("`{name}` is not a script's name"), "for scripts/win.yaml, write `win`");
            }
            if let Some(check) = item.game {
                let Some(game) = &self.file.game else {
                    return mistake(
                        &line,
                        format!("the item `{id}` checks a game, but the file has no `game`"),
                        "add the game's rules",
                    );
                };
                if !game.dialogue.checks().contains(&check) {
                    return mistake(
                        &line,
                        format!("the item `{id}` names a check of the other `dialogue`"),
                        "change the check or the dialogue",
                    );
                }
            }
            if let Some(unknown) = item.needs.iter().find(|need| !earlier.contains(need)) {
                let hint = nearest(unknown, &earlier)
                    .map_or("move that item above this one".to_owned(), |near| format!("did you mean `{near}`?"));
                return mistake(
                    &line,
                    format!("the item `{id}` needs `{unknown}`, which is not an earlier item"),
                    &hint,
                );
            }
            if !earlier.insert(id) {
                return mistake(&line, format!("two items have the id `{id}`"), "rename one of them");
            }
        }
        Ok(())
    }
}

#[test]
fn the_assignment_schema_is_up_to_date() {
    crate::data::schema::assert_documented::<AssignmentFile>("assignment.json");
}
