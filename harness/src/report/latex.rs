//! A table as LaTeX, for `\input` in a document that loads `booktabs` and `adjustbox`.

use super::text;
use super::text_table::{Cell, ColumnKind, TextTable};

/// The width of a column of prose, before the table is scaled to fit the line.
const PROSE_WIDTH: &str = "14em";

pub fn table(table: &TextTable) -> String {
    let column = |kind| match kind {
        ColumnKind::Numbers => "r".to_owned(),
        ColumnKind::Words => "l".to_owned(),
        ColumnKind::Prose => format!("p{{{PROSE_WIDTH}}}"),
    };
    let cell = |Cell { text, detail }: &Cell| match detail.as_str() {
        "" => escaped(text),
        _ => format!("{} {{\\scriptsize ({})}}", escaped(text), escaped(detail)),
    };
    let line = |cells: Vec<String>| format!("{} \\\\\n", cells.join(" & "));
    let title = table.title.trim_end_matches('.');
    let caption: Vec<&str> = [title, &table.note].into_iter().filter(|part| !part.is_empty()).collect();
    format!(
        "% Needs \\usepackage{{booktabs,adjustbox}}.\n\\begin{{table}}\n\\centering\n\\caption{{{}}}\n\
         \\begin{{adjustbox}}{{max width=\\linewidth, max totalheight=0.85\\textheight}}\n\
         \\begin{{tabular}}{{{}}}\n\\toprule\n{}\\midrule\n{}\\bottomrule\n\\end{{tabular}}\n\
         \\end{{adjustbox}}\n\\end{{table}}\n",
        escaped(&caption.join(". ")),
        table.kinds().into_iter().map(column).collect::<String>(),
        line(table.headings.iter().map(|heading| escaped(heading)).collect()),
        table.rows.iter().map(|row| line(row.iter().map(cell).collect())).collect::<String>(),
    )
}

fn escaped(raw: &str) -> String {
    let mut out = String::new();
    for letter in text::printable(raw).chars() {
        match letter {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => out.extend(['\\', letter]),
            // At the start of a row, these would be options of the `\\` before them.
            '[' | '*' if out.trim().is_empty() => out.extend(['{', letter, '}']),
            // Two hyphens would join into a dash.
            '-' if out.ends_with('-') => out += "{}-",
            _ => match command(letter) {
                Some(command) => out += command,
                None => out.push(letter),
            },
        }
    }
    out
}

/// For letters that are markup, and the symbols of our own texts that pdfLaTeX does not read.
fn command(letter: char) -> Option<&'static str> {
    Some(match letter {
        '\\' => r"\textbackslash{}",
        '^' => r"\textasciicircum{}",
        '~' => r"\textasciitilde{}",
        '<' => r"\textless{}",
        '>' => r"\textgreater{}",
        '|' => r"\textbar{}",
        '`' => r"\textasciigrave{}",
        'α' => r"$\alpha$",
        'λ' => r"$\lambda$",
        'σ' => r"$\sigma$",
        'τ' => r"$\tau$",
        '≈' => r"$\approx$",
        '≤' => r"$\le$",
        '≥' => r"$\ge$",
        '−' => "$-$",
        _ => return None,
    })
}
