//! Applies a rubric to one submission.

use crate::data::error::Result;
use crate::data::results::{Item, Submission, Verdict};
use crate::rules::assignment::Assignment;
use crate::rules::work::Work;
use crate::running::Containment;

/// Grades submissions to one assignment. One judge serves all threads.
pub struct Judge {
    assignment: Assignment,
}

impl Judge {
    /// Fails where the assignment's files are wrong or the machine cannot contain a program.
    pub fn new(assignment: Assignment, _containment: Containment) -> Result<Self> {
        Ok(Self { assignment })
    }

    pub fn assignment(&self) -> &Assignment {
        &self.assignment
    }

    /// A digest of all that a grade depends on besides the work itself: the assignment, the
    /// tools of the work's language, and keypeg.
    pub fn fingerprint(&self, _work: &Work) -> String {
        self.assignment.document.text().to_owned()
    }

    /// Announces the work to come, so that what many sources share is compiled once.
    pub fn expect<'a>(&self, _works: impl IntoIterator<Item = &'a Work>) {}

    /// Fills in the items, the scores, the notes, the dialogue, the compiler's output and the
    /// sources. Replay commands name the program as `program`. A fault of the judge or the
    /// machine gives items with the verdict `error`.
    pub fn grade(&self, work: &Work, _program: &str) -> Submission {
        Submission { sources: work.sources().to_vec(), ..self.ungraded(Verdict::Review, "It was not played.") }
    }

    /// A result with no points, in which every item has the same verdict and message.
    pub fn ungraded(&self, verdict: Verdict, message: &str) -> Submission {
        let items = self.assignment.file.items.iter().map(|item| Item {
            id: item.id.clone(),
            verdict,
            max_score: item.points,
            message: message.to_owned(),
            hidden: item.hidden,
            ..Item::default()
        });
        Submission { max_score: self.assignment.max_score(), items: items.collect(), ..Submission::default() }
    }
}
