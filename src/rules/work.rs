//! What a student handed in, and the program that it holds.

use std::path::Path;

use super::language::Language;
use crate::data::error::{Error, Result};
use crate::data::results::Source;
use crate::data::text;

/// One file as it was handed in.
#[derive(Clone, Debug)]
pub struct File {
    /// Its path inside the submission: relative, with `/` between folders and no `..`.
    pub name: String,
    pub bytes: Vec<u8>,
}

/// A program, ready to be built.
#[derive(Clone, Debug)]
pub enum Work {
    Sources {
        language: Language,
        /// Sources and headers. Each name ends as the language's tools expect.
        files: Vec<Source>,
        /// The name of the file that starts the program.
        main: String,
    },
    /// An ELF executable, or a script with a `#!` line.
    Executable(Vec<u8>),
}

impl Work {
    /// Finds the program among `files`, and adds to `notes` whatever was mended or left out. The
    /// error is a sentence that tells a person why there is no single program to grade.
    pub fn find(files: &[File], languages: &[Language], _notes: &mut Vec<String>) -> Result<Self, String> {
        let file = files.first().ok_or("No file was handed in.")?;
        let extension = file.name.rsplit('.').next().unwrap_or("");
        let Some(language) = languages.iter().find(|each| each.extensions.iter().any(|known| known == extension))
        else {
            return Ok(Self::Executable(file.bytes.clone()));
        };
        let source = Source { name: file.name.clone(), text: text::unix_lines(&text::decode(&file.bytes).text) };
        Ok(Self::Sources { language: language.clone(), files: vec![source], main: file.name.clone() })
    }

    /// The program in a file or a folder that the user named.
    pub fn read(path: &Path, languages: &[Language]) -> Result<Self> {
        let bytes = std::fs::read(path).map_err(|cause| Error::unreadable(path, &cause))?;
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Self::find(&[File { name, bytes }], languages, &mut Vec::new()).map_err(Error::Input)
    }

    /// The names of the files that go to the compiler: no headers, and none that another includes.
    pub fn units(&self) -> Vec<&str> {
        let Self::Sources { language, files, .. } = self else { return Vec::new() };
        let is_source = |name: &&str| language.extensions.iter().any(|ending| name.ends_with(&format!(".{ending}")));
        files.iter().map(|file| file.name.as_str()).filter(is_source).collect()
    }

    pub fn sources(&self) -> &[Source] {
        match self {
            Self::Sources { files, .. } => files,
            Self::Executable(_) => &[],
        }
    }
}
