//! From the paths that the instructor names to one entry for each student.

mod due;

use std::path::PathBuf;

use jiff::ZonedDateTime;

pub use due::parse_due;

use crate::data::error::{Error, Result};
use crate::data::results::LmsKey;
use crate::rules::language::Language;
use crate::rules::work::Work;

#[derive(Default)]
pub struct Options {
    /// Each folder or zip is one student's work, not a class.
    pub one_submission: bool,
    /// From [`parse_due`].
    pub due: Option<ZonedDateTime>,
    /// The `--out` folder, which is never taken as work.
    pub exclude: Option<PathBuf>,
    pub languages: Vec<Language>,
}

#[derive(Default)]
pub struct Intake {
    /// In order of id.
    pub entries: Vec<Entry>,
    /// Whatever belongs to no submission, each with the reason.
    pub set_aside: Vec<String>,
    /// What the instructor should hear before trusting the results.
    pub warnings: Vec<String>,
}

/// One student's or one group's submission.
pub struct Entry {
    pub id: String,
    pub name: Option<String>,
    pub lms: Option<LmsKey>,
    /// Why the work counts as late.
    pub late: Option<String>,
    pub notes: Vec<String>,
    /// How a replay command names it: the file's name or the folder's, never a machine path.
    pub program: String,
    /// As the user reached it, where it is loose on disk.
    pub path: Option<PathBuf>,
    /// Of the files handed in.
    pub digest: String,
    /// The program, or the sentence that asks for a person.
    pub work: Result<Work, String>,
}

pub fn gather(paths: &[PathBuf], options: &Options) -> Result<Intake> {
    let mut files = Vec::new();
    for path in paths {
        match std::fs::read_dir(path) {
            Ok(inside) => files.extend(inside.flatten().map(|each| each.path())),
            Err(_) => files
                .push(std::fs::metadata(path).map(|_| path.clone()).map_err(|cause| Error::unreadable(path, &cause))?),
        }
    }
    files.sort();
    let entry = |path: PathBuf| {
        let work = Work::read(&path, &options.languages).map_err(|cause| cause.to_string());
        Entry {
            id: path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            name: None,
            lms: None,
            late: None,
            notes: Vec::new(),
            program: path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            digest: crate::data::digest::of([std::fs::read(&path).unwrap_or_default()]),
            path: Some(path),
            work,
        }
    };
    Ok(Intake { entries: files.into_iter().map(entry).collect(), ..Intake::default() })
}
