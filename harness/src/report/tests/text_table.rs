//! Tables as CSV, Markdown and LaTeX.

use std::fs;
use std::process::Command;

use tempfile::TempDir;

use crate::report::made_up::run;
use crate::report::text_table::{Cell, ColumnKind, TextTable};
use crate::report::{self, latex};

const MARKUP: &str = r"[a]|\input{b}_ $c$ & <i>#1 100% ~^ -- λ";

fn table() -> TextTable {
    let time = Cell { text: "1.50".to_owned(), detail: "1.40 to 1.60".to_owned() };
    TextTable {
        title: "Times".to_owned(),
        note: "* Noise-limited.".to_owned(),
        headings: ["name", "gi_ms"].map(str::to_owned).into(),
        rows: vec![
            vec![MARKUP.into(), time],
            vec!["=A1,\"b\"".into(), "-".into()],
            vec!["*x".into(), (-2).into()],
        ],
    }
}

#[test]
fn csv_keeps_numbers_and_disarms_formulas() {
    let expected =
        format!("name,gi_ms,gi_ms detail\n{MARKUP},1.50,1.40 to 1.60\n\"'=A1,\"\"b\"\"\",,\n*x,-2,\n");
    assert_eq!(table().csv(), expected);
}

#[test]
fn a_count_with_its_thousands_set_apart_is_a_number() {
    let rows = vec![vec!["1,2".into(), "52,100".into()], vec!["007".into(), "999".into()]];
    let counts = TextTable { rows, ..table() };
    assert_eq!(counts.csv(), "name,gi_ms\n\"1,2\",52100\n007,999\n");
    assert_eq!(counts.kinds(), [ColumnKind::Words, ColumnKind::Numbers]);
}

#[test]
fn markdown_escapes_markup_and_aligns_numbers() {
    let expected = r#"**Times**

| name | gi_ms |
| --- | ---: |
| \[a\]\|\\input{b}\_ \$c\$ \& \<i\>\#1 100% \~^ -- λ | 1.50 (1.40 to 1.60) |
| =A1,"b" | - |
| \*x | -2 |

\* Noise-limited.
"#;
    assert_eq!(table().markdown(), expected);
}

#[test]
fn latex_escapes_markup_and_splits_a_long_table() {
    let tex = latex::table(&table());
    let row = r"{[}a]\textbar{}\textbackslash{}input\{b\}\_ \$c\$ \& \textless{}i\textgreater{}\#1 100\% ";
    assert!(tex.contains(row) && tex.contains("{lr}") && tex.contains("\n{*}x & -2 \\\\"), "{tex}");
    let long = latex::table(&TextTable { rows: vec![table().rows[2].clone(); 81], ..table() });
    assert_eq!((long.matches(r"\begin{table}").count(), long.matches("{*}x").count()), (3, 81));
}

#[test]
fn pdflatex_typesets_tables_and_charts() {
    let folder = TempDir::new().unwrap();
    let run_in_folder = |program: &str, argument: &str| {
        Command::new(program).arg(argument).current_dir(folder.path()).output()
    };
    if run_in_folder("pdflatex", "--version").is_err() {
        return super::say_skipped("typesetting, which needs pdflatex");
    }
    report::write(&run(&["scene=a_b&c rays=1"]), folder.path()).unwrap();
    table().write(folder.path(), "markup").unwrap();
    let paper = r"\nonstopmode\documentclass{article}\usepackage{booktabs,graphicx}\graphicspath{{charts/}}
        \begin{document}\input{markup}\input{tables/radiosity}\input{charts/gi_error-gi_ms}\end{document}";
    fs::write(folder.path().join("paper.tex"), paper).unwrap();
    let output = run_in_folder("pdflatex", "paper.tex").unwrap();
    let log = String::from_utf8_lossy(&output.stdout);
    assert!(
        output.status.success() && !log.contains("Overfull") && log.contains("gi_error-gi_ms.pdf"),
        "{log}"
    );
}
