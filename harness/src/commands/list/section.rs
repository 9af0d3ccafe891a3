//! A part of a reference, as Markdown and for the terminal.

use crate::report::text::left_aligned;

pub struct Section {
    title: String,
    text: String,
    main: Listing,
    /// Each with its caption.
    pub further: Vec<(String, Listing)>,
}

/// A table. The first cell of each row is a name.
pub struct Listing {
    headings: Vec<&'static str>,
    rows: Vec<Vec<String>>,
}

impl Listing {
    pub fn new<const N: usize>(
        headings: [&'static str; N],
        rows: impl IntoIterator<Item = [impl Into<String>; N]>,
    ) -> Self {
        Self {
            headings: headings.into(),
            rows: rows.into_iter().map(|row| row.map(Into::into).into()).collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    fn markdown(&self) -> String {
        let row = |cells: &Vec<String>| {
            let rest = cells[1..].iter().map(|cell| format!(" {} |", cell.replace('|', "\\|")));
            format!("| `{}` |{}\n", cells[0], String::from_iter(rest))
        };
        let rule = "---|".repeat(self.headings.len());
        format!(
            "\n| {} |\n|{rule}\n{}",
            self.headings.join(" | "),
            String::from_iter(self.rows.iter().map(row))
        )
    }
}

impl Section {
    pub fn new(title: &str, text: &str, main: Listing) -> Self {
        Self { title: title.to_owned(), text: text.to_owned(), main, further: Vec::new() }
    }

    pub fn markdown(&self) -> String {
        let mut text = format!("\n## {}\n", self.title);
        text.extend((!self.text.is_empty()).then(|| format!("\n{}\n", self.text)));
        text.extend((!self.main.is_empty()).then(|| self.main.markdown()));
        text.extend(
            self.further.iter().map(|(caption, listing)| format!("\n{caption}\n{}", listing.markdown())),
        );
        text
    }

    pub fn plain(&self) -> String {
        let heading = format!("{}\n  {}", self.title, self.text);
        let mut text = format!("\n{}\n{}", heading.trim_end(), left_aligned("  ", &self.main.rows));
        text.extend(
            self.further
                .iter()
                .map(|(caption, it)| format!("  {caption}\n{}", left_aligned("    ", &it.rows))),
        );
        text
    }
}
