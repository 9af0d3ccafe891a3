//! Tables and charts as floats, for a paper's `\input`.

use super::text;
use super::text_table::{Cell, ColumnKind, TextTable};

/// The width of a column of prose, before the table is scaled to fit the line.
const PROSE_WIDTH: &str = "14em";
/// A float cannot break across pages.
const ROWS_PER_PAGE: usize = 40;
/// Shrinks its argument to the line, and never enlarges it.
const FITTED: &str = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}";

pub fn table(table: &TextTable) -> String {
    let kinds = table.kinds();
    let columns: String =
        kinds.iter().map(|&kind| if kind == ColumnKind::Numbers { 'r' } else { 'l' }).collect();
    let cell = |(Cell { text, detail }, &kind): (&Cell, _)| {
        let words = match detail.as_str() {
            "" => escaped(text),
            _ => format!("{} {{\\scriptsize ({})}}", escaped(text), escaped(detail)),
        };
        match kind {
            ColumnKind::Prose => format!("\\parbox[t]{{{PROSE_WIDTH}}}{{\\raggedright {words}\\strut}}"),
            _ => words,
        }
    };
    let line = |cells: Vec<String>| format!("{} \\\\\n", cells.join(" & "));
    let headings = line(table.headings.iter().map(|heading| escaped(heading)).collect());
    let float = |(index, rows): (usize, &[Vec<Cell>])| {
        format!(
            "\\begin{{table}}\n\\centering\\small\n{}\\smallskip\n{FITTED}{{%\n\\begin{{tabular}}{{{columns}}}\n\
             \\toprule\n{headings}\\midrule\n{}\\bottomrule\n\\end{{tabular}}}}\n\
             \\par\\smallskip{{\\raggedright\\scriptsize {}\\par}}\n\\end{{table}}\n",
            caption(&table.title, if index == 0 { "" } else { "Continued." }),
            rows.iter().map(|row| line(row.iter().zip(&kinds).map(cell).collect())).collect::<String>(),
            escaped(&table.note),
        )
    };
    let pages = table.rows.chunks(ROWS_PER_PAGE).chain(table.rows.is_empty().then_some(&[][..]));
    let floats: Vec<String> = pages.enumerate().map(float).collect();
    format!("% Needs \\usepackage{{booktabs,graphicx}}.\n{}", floats.join("\\clearpage\n"))
}

/// Includes `NAME.pdf` without its title and notes, which become the caption. Margins are in PostScript points.
pub fn figure(name: &str, title: &str, notes: &str, [top, bottom]: [f32; 2]) -> String {
    format!(
        "% Needs \\usepackage{{graphicx}}, and this folder in \\graphicspath.\n\\begin{{figure}}\n\\centering\n\
         \\includegraphics[width=\\linewidth, height=0.75\\textheight, keepaspectratio, \
         trim=0 {bottom:.1} 0 {top:.1}, clip]{{{name}.pdf}}\n{}\n\\end{{figure}}\n",
        caption(title, notes)
    )
}

fn caption(title: &str, notes: &str) -> String {
    let parts: Vec<&str> =
        [title.trim_end_matches('.'), notes].into_iter().filter(|part| !part.is_empty()).collect();
    format!("\\caption{{{}}}", escaped(&parts.join(". ")))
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
