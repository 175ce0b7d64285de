//! Matches one stretch of output against expected parts, wildcards included.

use std::ops::Range;

use crate::rules::snapshot::Part;

/// Which differences are let through.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tolerance {
    /// None at all, not even in spacing.
    pub exact: bool,
    pub case: bool,
    pub punctuation: bool,
    pub numbers: Option<f64>,
}

/// The byte at which each side stops agreeing. `expected` counts in the parts as they are shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parting {
    pub expected: usize,
    pub actual: usize,
}

/// The words of a text: numbers, runs of letters, and runs of one other character. Spacing only
/// parts them, so `Total:5` equals `Total: 5`, while `1 2` is not `12`.
pub fn words(text: &[u8], tolerance: Tolerance) -> Vec<Range<usize>> {
    if tolerance.exact {
        return (0..text.len()).map(|at| at..at + 1).collect();
    }
    let is_letter = |byte: u8| byte.is_ascii_alphabetic() || !byte.is_ascii();
    let digit_at = |at: usize| text.get(at).is_some_and(u8::is_ascii_digit);
    let run = |from: usize, belongs: &dyn Fn(u8) -> bool| {
        from + text[from..].iter().take_while(|byte| belongs(**byte)).count()
    };
    let mut found = Vec::new();
    let mut at = 0;
    while let Some(&first) = text.get(at) {
        let signed = first == b'-'
            && digit_at(at + 1)
            && (at == 0 || !(text[at - 1].is_ascii_alphanumeric() || text[at - 1] == b'-'));
        let end = if signed || first.is_ascii_digit() {
            let mut end = run(at + 1, &|byte| byte.is_ascii_digit());
            if text.get(end) == Some(&b'.') && digit_at(end + 1) {
                end = run(end + 1, &|byte| byte.is_ascii_digit());
            }
            if matches!(text.get(end..end + 2), Some([b'e' | b'E', b'+' | b'-'])) && digit_at(end + 2) {
                end = run(end + 2, &|byte| byte.is_ascii_digit());
            }
            end
        } else if is_letter(first) {
            run(at, &is_letter)
        } else {
            run(at, &|byte| byte == first)
        };
        let ignored =
            first.is_ascii_whitespace() || (tolerance.punctuation && !signed && b".,:;!?'\"".contains(&first));
        if !ignored {
            found.push(at..end);
        }
        at = end;
    }
    found
}

fn alike(expected: &[u8], actual: &[u8], tolerance: Tolerance) -> bool {
    let number = |word: &[u8]| {
        str::from_utf8(word).ok().filter(|_| word.last().is_some_and(u8::is_ascii_digit))?.parse::<f64>().ok()
    };
    let lower = |word: &[u8]| str::from_utf8(word).ok().map(str::to_lowercase);
    expected == actual
        || (tolerance.case && lower(expected).is_some_and(|word| Some(word) == lower(actual)))
        || tolerance.numbers.is_some_and(|most| {
            number(expected).zip(number(actual)).is_some_and(|(a, b)| (a - b).abs() <= most * (1.0 + 1e-9))
        })
}

/// Every word of the output that the match so far could have reached, in order.
struct Matcher<'a> {
    actual: &'a [u8],
    words: Vec<Range<usize>>,
    tolerance: Tolerance,
    reached: Vec<usize>,
    /// Where the last `Somewhere` ended, which may be inside a word.
    found_to: usize,
}

impl Matcher<'_> {
    fn byte(&self, word: usize) -> usize {
        self.words.get(word).map_or(self.actual.len(), |range| range.start)
    }

    fn after_word(&self, from: &[usize], expected: &[u8]) -> Vec<usize> {
        let fits = |at: &&usize| {
            self.words.get(**at).is_some_and(|word| alike(expected, &self.actual[word.clone()], self.tolerance))
        };
        from.iter().filter(fits).map(|at| at + 1).collect()
    }

    fn after_choice(&self, text: &[u8]) -> Vec<usize> {
        words(text, self.tolerance)
            .into_iter()
            .fold(self.reached.clone(), |from, word| self.after_word(&from, &text[word]))
    }

    fn within_line(&self) -> Vec<usize> {
        let mut all: Vec<usize> = Vec::new();
        for &from in &self.reached {
            if all.last().is_some_and(|last| *last > from) {
                continue;
            }
            let start = self.byte(from);
            let end = start + self.actual[start..].iter().take_while(|byte| **byte != b'\n').count();
            all.extend(from..=self.words.partition_point(|word| word.end <= end).max(from));
        }
        all
    }

    /// Moves on, or says at which byte of the output nothing fits.
    fn advance(&mut self, mut next: Vec<usize>) -> Result<(), usize> {
        if next.is_empty() {
            return Err(self.byte(self.reached[0]));
        }
        next.sort_unstable();
        next.dedup();
        self.reached = next;
        Ok(())
    }

    /// The error gives the byte of the part, and of the output.
    fn take(&mut self, part: &Part) -> Result<(), (usize, usize)> {
        let next = match part {
            Part::Text(text) => {
                let mut each = words(text, self.tolerance).into_iter();
                return each.try_for_each(|word| {
                    self.advance(self.after_word(&self.reached, &text[word.clone()])).map_err(|at| (word.start, at))
                });
            }
            Part::InLine => self.within_line(),
            Part::Anything => (self.reached[0]..=self.words.len()).collect(),
            Part::Either(choices) => choices.iter().flat_map(|choice| self.after_choice(choice.as_bytes())).collect(),
            Part::Somewhere(bytes) => {
                let from = if self.found_to == 0 { self.byte(self.reached[0]) } else { self.found_to };
                let found = self.actual[from..].windows(bytes.len()).position(|window| window == bytes);
                self.found_to = from + found.ok_or((0, from))? + bytes.len();
                vec![self.words.partition_point(|word| word.start < self.found_to)]
            }
        };
        self.advance(next).map_err(|at| (0, at))
    }
}

/// Where `actual` stops fitting `parts`, unless it fits them whole.
pub fn parting(parts: &[Part], actual: &[u8], tolerance: Tolerance) -> Option<Parting> {
    let mut matcher = Matcher { actual, words: words(actual, tolerance), tolerance, reached: vec![0], found_to: 0 };
    let mut shown = 0;
    for part in parts {
        if let Err((expected, actual)) = matcher.take(part) {
            return Some(Parting { expected: shown + expected, actual });
        }
        shown += part.shown().len();
    }
    let furthest = matcher.reached[matcher.reached.len() - 1];
    (furthest < matcher.words.len()).then(|| Parting { expected: shown, actual: matcher.byte(furthest) })
}

/// The byte after the first match of `parts` anywhere in `actual`.
pub fn search(parts: &[Part], actual: &[u8], tolerance: Tolerance) -> Option<usize> {
    let mut matcher = Matcher { actual, words: words(actual, tolerance), tolerance, reached: vec![0], found_to: 0 };
    [Part::Anything].iter().chain(parts).try_for_each(|part| matcher.take(part)).ok()?;
    Some(matcher.reached[0].checked_sub(1).map_or(0, |last| matcher.words[last].end))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::snapshot::parse_pattern;

    fn fits(expected: &str, actual: &str, tolerance: Tolerance) -> bool {
        parting(&parse_pattern(expected).unwrap(), actual.as_bytes(), tolerance).is_none()
    }

    #[test]
    fn the_amount_of_spacing_is_ignored_but_not_what_it_parts() {
        let plain = Tolerance::default();
        assert!(fits("Total: 5\n", "\r\nTotal:5", plain));
        assert!(!fits("1 2", "12", plain));
        assert!(!fits("*\n**\n", "***\n", plain));
        assert!(!fits("x: -5", "x: 5", Tolerance { punctuation: true, ..plain }));
        assert!(!fits("Total: 5\n", "Total: 5", Tolerance { exact: true, ..plain }));
    }

    #[test]
    fn case_and_small_errors_pass_only_when_asked_for() {
        let loose = Tolerance { case: true, numbers: Some(0.01), ..Tolerance::default() };
        assert!(fits("Été 3.14 1e-05", "éTÉ 3.15 0", loose));
        assert!(!fits("3.14", "3.16", loose));
        assert!(!fits("3.14", "3.140", Tolerance::default()));
    }

    #[test]
    fn each_wildcard_reaches_as_far_as_it_says() {
        for tolerance in [Tolerance::default(), Tolerance { exact: true, ..Tolerance::default() }] {
            assert!(fits("Took {{*}} ms\nBye", "Took about 3 ms\nBye", tolerance));
            assert!(!fits("Took {{*}}\nBye", "Took 3\nmore\nBye", tolerance));
            assert!(fits("Took {{...}}\nBye", "Took 3\nmore\nBye", tolerance));
            assert!(fits("{{Hi|Good day}}, Al", "Good day, Al", tolerance));
            assert!(!fits("{{Hi|Good day}}, Al", "Good, Al", tolerance));
        }
    }
}
