//! Cuts source into tokens, without comments, directives or the contents of strings.
//!
//! It is loose on purpose: one pass serves C, C++, Java, Rust and Python, takes code that does not
//! compile, and costs a small share of what a parser would.

/// Stands for every string literal.
pub const STRING: &str = "\"";

/// A file is read no further than this.
const MOST_TOKENS: usize = 50_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// C, C++, Java, and any language that is not known.
    Braces,
    Rust,
    Python,
}

impl Syntax {
    pub fn of(file: &str) -> Self {
        match file.rsplit_once('.') {
            Some((_, ending)) if ending.eq_ignore_ascii_case("py") => Self::Python,
            Some((_, ending)) if ending.eq_ignore_ascii_case("rs") => Self::Rust,
            _ => Self::Braces,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub text: &'a str,
    /// Counted from 1.
    pub line: usize,
}

/// Whether a token is a name or a keyword.
pub fn is_word(text: &str) -> bool {
    text.bytes().next().is_some_and(|first| in_word(first) && !first.is_ascii_digit())
}

fn in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

/// The tokens of `text`. Qualifiers such as `std::` are left out, and Python's statements end in `;`.
pub fn tokens(text: &str, syntax: Syntax) -> Vec<Token<'_>> {
    let mut found: Vec<Token<'_>> = Vec::with_capacity((text.len() / 4).min(MOST_TOKENS));
    let (mut rest, mut line, mut brackets) = (text, 1, 0_usize);
    while !rest.is_empty() && found.len() < MOST_TOKENS {
        let (length, token) = next(rest, syntax);
        let last = found.last().map(|last| last.text);
        match token {
            Some("\n") if brackets == 0 && !matches!(last, None | Some(";" | ":")) => {
                found.push(Token { text: ";", line });
            }
            Some("::") if syntax != Syntax::Python => drop(found.pop_if(|last| is_word(last.text))),
            Some(STRING) if last == Some(STRING) => {}
            None | Some("\n") => {}
            Some(text) => {
                match text {
                    "(" | "[" | "{" => brackets += 1,
                    ")" | "]" | "}" => brackets = brackets.saturating_sub(1),
                    _ => {}
                }
                found.push(Token { text, line });
            }
        }
        line += rest.as_bytes()[..length].iter().filter(|byte| **byte == b'\n').count();
        rest = &rest[length..];
    }
    found
}

/// The length of what `rest` starts with, and its token if it has one.
fn next(rest: &str, syntax: Syntax) -> (usize, Option<&str>) {
    let python = syntax == Syntax::Python;
    let whole = |length: usize| (length, Some(&rest[..length]));
    match rest.as_bytes() {
        [b'\n', ..] if python => whole(1),
        [b'\\', b'\n', ..] => (2, None),
        [..=b' ', after @ ..] => (1 + after.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count(), None),
        [b'/', b'*', ..] if !python => (past(rest, 2, "*/"), None),
        [b'/', b'/', ..] if !python => (line_length(rest), None),
        [b'#', ..] if python => (line_length(rest), None),
        [b'#', b'[' | b'!', ..] if syntax == Syntax::Rust => (past(rest, 2, "]"), None),
        [b'#', ..] => (directive_length(rest), None),
        [b'"', b'"', b'"', ..] => (past(rest, 3, "\"\"\""), Some(STRING)),
        [b'\'', b'\'', b'\'', ..] if python => (past(rest, 3, "'''"), Some(STRING)),
        [b'"', ..] => (quoted_length(rest, syntax == Syntax::Rust), Some(STRING)),
        [b'\'', ..] if python => (quoted_length(rest, false), Some(STRING)),
        // A lifetime or a label.
        [b'\'', ..=b'[' | b']'..0x80, third, ..] if syntax == Syntax::Rust && *third != b'\'' => (1, None),
        [b'\'', ..] => whole(quoted_length(rest, false)),
        [b'0'..=b'9', ..] => whole(rest.bytes().take_while(|byte| in_word(*byte) || *byte == b'\'').count()),
        [first, ..] if in_word(*first) => {
            let (word, after) = rest.split_at(rest.bytes().take_while(|byte| in_word(*byte)).count());
            match raw_string_length(word, after, syntax) {
                Some(length) => (word.len() + length, Some(STRING)),
                // A prefix, as in `f"…"` or `L"…"`.
                None if word.len() <= 2 && after.starts_with(['"', '\'']) => (word.len(), None),
                None => whole(word.len()),
            }
        }
        [first @ (b'<' | b'>' | b'+' | b'-' | b'&' | b'|' | b':'), second, ..] if first == second => whole(2),
        [b'<' | b'>' | b'+' | b'-' | b'*' | b'/' | b'%' | b'=' | b'!', b'=', ..] | [b'-', b'>', ..] => whole(2),
        _ => whole(1),
    }
}

/// Just past the first `end` at or after `from`.
fn past(rest: &str, from: usize, end: &str) -> usize {
    rest[from..].find(end).map_or(rest.len(), |at| from + at + end.len())
}

fn line_length(rest: &str) -> usize {
    rest.find('\n').unwrap_or(rest.len())
}

/// A directive ends at a comment too, since that may close on a later line.
fn directive_length(rest: &str) -> usize {
    let ends = |at: &usize| match rest.as_bytes()[at - 1..] {
        [before, b'\n', ..] => before != b'\\',
        [_, b'/', b'*' | b'/', ..] => true,
        _ => false,
    };
    (1..rest.len()).find(ends).unwrap_or(rest.len())
}

/// An open quote ends with its line, so that one slip does not swallow the file.
fn quoted_length(rest: &str, spans_lines: bool) -> usize {
    let bytes = rest.as_bytes();
    let mut at = 1;
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'\\' => at += 2,
            b'\n' if !spans_lines => return at,
            _ if byte == bytes[0] => return at + 1,
            _ => at += 1,
        }
    }
    rest.len()
}

/// The length of `"tag(…)tag"` after C++'s `R`, or of `#"…"#` after Rust's `r`.
fn raw_string_length(prefix: &str, after: &str, syntax: Syntax) -> Option<usize> {
    match (syntax, prefix) {
        (Syntax::Braces, "R" | "LR" | "uR" | "UR" | "u8R") if after.starts_with('"') => {
            let open = after.bytes().take(18).position(|byte| byte == b'(')?;
            Some(past(after, open, &format!("){}\"", &after[1..open])))
        }
        (Syntax::Rust, "r" | "br") => {
            let hashes = after.bytes().take_while(|byte| *byte == b'#').count();
            after[hashes..].starts_with('"').then(|| past(after, hashes + 1, &format!("\"{}", &after[..hashes])))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::Syntax::*;
    use super::*;

    fn read(text: &str, syntax: Syntax) -> String {
        tokens(text, syntax).iter().map(|token| token.text).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn comments_directives_and_strings_hide_no_code() {
        let text = "#define A \\\n 1 /* it's\n on */ a /* \" */ = \"//\\\"\" \"x\"; // '\nb = R\"x()\")x\" + '\"';";
        assert_eq!(read(text, Braces), "a = \" ; b = \" + '\"' ;");
        assert_eq!(tokens(text, Braces).last().unwrap().line, 4);
    }

    #[test]
    fn a_lifetime_opens_no_quote() {
        let text = "#[test] fn f(a: &'a str) { g('é', '\\'', r#\"\"\"#) }";
        assert_eq!(read(text, Rust), "fn f ( a : & a str ) { g ( 'é' , '\\'' , \" ) }");
    }

    #[test]
    fn a_python_statement_ends_with_its_line_unless_a_bracket_is_open() {
        let text = "if a // 2:  # it's\n\n  b = g(f'{a}',\n    '''x\n''')\n";
        assert_eq!(read(text, Python), "if a / / 2 : b = g ( \" , \" ) ;");
    }
}
