//! Fits sentences to a terminal, which would otherwise break them within words and lose the indent.

use anstream::adapter::strip_str;
use unicode_width::UnicodeWidthStr;

/// Longer lines are hard to read, however wide the window.
const WIDEST: usize = 110;

/// `text` with its long lines broken between words, to fit so many columns.
pub fn fold(text: &str, columns: usize) -> String {
    text.split('\n').map(|line| fold_line(line, columns.min(WIDEST))).collect::<Vec<_>>().join("\n")
}

fn fold_line(line: &str, columns: usize) -> String {
    let words = line.trim_start_matches(' ');
    // Quoted output and code keep their columns, and a command must survive being copied.
    if words.contains("| ") || words.contains('^') || words.starts_with("Replay: ") {
        return line.to_owned();
    }
    let margin = &line[..line.len() - words.len()];
    let (mut folded, mut used) = (margin.to_owned(), margin.len());
    for (at, word) in words.split(' ').enumerate() {
        let width = strip_str(word).to_string().width();
        if at > 0 && width > 0 && used + 1 + width > columns {
            // A row of a table hangs, so that it is not taken for the next row.
            let margin = if margin.is_empty() { "    " } else { margin };
            folded.extend(["\n", margin]);
            used = margin.len();
        } else if at > 0 {
            folded.push(' ');
            used += 1;
        }
        folded += word;
        used += width;
    }
    folded
}

#[cfg(test)]
mod tests {
    use super::fold;

    #[test]
    fn sentences_keep_their_indent_and_colours_take_no_room() {
        assert_eq!(fold("  one \x1b[1mtwo\x1b[0m three\n", 9), "  one \x1b[1mtwo\x1b[0m\n  three\n");
        assert_eq!(fold("ann  lost: win\n", 10), "ann  lost:\n    win\n");
    }

    #[test]
    fn transcripts_and_commands_are_never_broken() {
        let text = "  | Your guess was 123\n      ^^^^^     ^^^\n  Replay: keypeg replay --input r\n";
        assert_eq!(fold(text, 9), text);
    }
}
