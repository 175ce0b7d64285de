//! The judge's sentences, in which backticks set off a name from the source.

use askama::Template;

#[derive(Template)]
#[template(
    source = "{% for part in parts %}{% if loop.index % 2 == 0 %}<code>{{ part }}</code>{% else %}{{ part }}{% endif %}{% endfor %}",
    ext = "html"
)]
pub struct Prose<'a> {
    /// Plain text and code by turns.
    parts: Vec<&'a str>,
}

/// Backticks that do not pair up are a program's own, and are shown as they are.
pub fn prose(text: &str) -> Prose<'_> {
    let parts: Vec<&str> = text.split('`').collect();
    let paired = parts.len() % 2 == 1 && parts.iter().skip(1).step_by(2).all(|code| !code.is_empty());
    Prose { parts: if paired { parts } else { vec![text] } }
}

#[cfg(test)]
mod tests {
    use super::prose;

    #[test]
    fn only_paired_backticks_make_code_and_it_stays_text() {
        assert_eq!(prose("Use `a<b` here.").to_string(), "Use <code>a&#60;b</code> here.");
        for text in ["a ` b", "``quoted"] {
            assert_eq!(prose(text).to_string(), text);
        }
    }
}
