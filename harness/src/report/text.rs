//! Numbers and users' text, as people read them.

/// A measurement to three significant digits.
pub fn rounded(value: f64) -> String {
    if value == 0.0 {
        return "0".to_owned();
    }
    let scientific = format!("{value:.2e}");
    // The exponent after rounding, so that 9.996 gives 10.0.
    match scientific.rsplit('e').next().and_then(|exponent| exponent.parse::<i32>().ok()) {
        Some(exponent @ -4..=6) => format!("{value:.*}", (2 - exponent).max(0) as usize),
        _ => scientific,
    }
}

/// One line without control characters, which would drive a terminal or make an SVG invalid.
pub fn printable(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'), " ")
}

/// At most `limit` characters. The middle goes, since paths differ at their ends.
pub fn shortened(text: &str, limit: usize) -> String {
    let letters: Vec<char> = printable(text).chars().collect();
    if letters.len() <= limit {
        return letters.into_iter().collect();
    }
    let head = limit / 3;
    let tail = limit.saturating_sub(head + 1);
    letters[..head].iter().chain(&['…']).chain(&letters[letters.len() - tail..]).collect()
}

/// The first `limit` items, and how many more there are.
pub fn listed(items: &[String], limit: usize) -> String {
    match items.len().saturating_sub(limit) {
        0 => items.join(", "),
        more => format!("{} and {more} more", items[..limit].join(", ")),
    }
}

/// "1 point", "2 points".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Text that is safe as part of a file name on every system, including those that ignore case.
pub fn slug(text: &str) -> String {
    let safe = |letter: char| if letter.is_ascii_alphanumeric() { letter.to_ascii_lowercase() } else { '_' };
    text.chars().take(40).map(safe).collect()
}

/// A title as a file's name, such as `products_f32_one_warm`.
pub fn stem(title: &str) -> String {
    let words = title.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.take(12).map(slug).collect::<Vec<_>>().join("_")
}

/// Whether a spreadsheet would run the text.
pub fn is_formula(text: &str) -> bool {
    text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@'])
}

/// One line for each remark. None without any.
pub fn lines(remarks: &[String]) -> Option<String> {
    (!remarks.is_empty()).then(|| remarks.iter().map(|remark| printable(remark) + "\n").collect())
}

/// The count in a cell such as "52,100", which sorting and spreadsheets would misread.
pub fn count_in(cell: &str) -> Option<u64> {
    cell.replace(',', "").parse().ok().filter(|&count| crate::experiment::grouped(count) == cell)
}

/// Whether a cell starts with a number, which may be marked as noise-limited, or has no value.
pub fn is_number(cell: &str) -> bool {
    cell.split(' ').next().is_some_and(|word| {
        word.trim_matches(['*', '-']).is_empty()
            || word.trim_matches('*').parse::<f64>().is_ok()
            || count_in(word).is_some()
    })
}

/// Headings and rows of cells, in columns. One that holds only numbers is aligned to the right.
pub fn aligned(rows: &[Vec<String>]) -> String {
    in_columns("", rows, |column| rows[1..].iter().all(|row| is_number(&row[column])))
}

/// Rows of text in columns, each line starting with `indent`.
pub fn left_aligned(indent: &str, rows: &[impl AsRef<[String]>]) -> String {
    in_columns(indent, rows, |_| false)
}

fn in_columns(indent: &str, rows: &[impl AsRef<[String]>], is_right: impl Fn(usize) -> bool) -> String {
    let rows = || rows.iter().map(AsRef::as_ref);
    let width = |column: usize| rows().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let columns = 0..rows().next().map_or(0, <[_]>::len);
    let layouts: Vec<(usize, bool)> = columns.map(|column| (width(column), is_right(column))).collect();
    let line = |row: &[String]| {
        let padded = |(cell, &(width, is_right)): (&String, _)| {
            if is_right { format!("{cell:>width$}") } else { format!("{cell:width$}") }
        };
        format!(
            "{indent}{}\n",
            row.iter().zip(&layouts).map(padded).collect::<Vec<_>>().join("  ").trim_end()
        )
    };
    rows().map(line).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn measurements_keep_three_digits() {
        let shown = [0.0, 0.012345, 0.3, 9.996, 1384.2, -2.5, 1.234e-7, 5e9].map(rounded);
        assert_eq!(shown, ["0", "0.0123", "0.300", "10.0", "1384", "-2.50", "1.23e-7", "5.00e9"]);
    }

    #[test]
    fn long_text_keeps_both_ends() {
        assert_eq!(shortened("scenes/éééééééééé/room.toml", 15), "scene…room.toml");
        assert_eq!(shortened("a\x1b[2J\nb", 15), "a [2J b");
    }

    #[test]
    fn formulas_are_recognised() {
        assert_eq!(["=1+1", " @A1", "-x", "\tx", "a=b"].map(is_formula), [true, true, true, true, false]);
    }
}
