//! Verdicts as tables: one row for each claim, and one for each case with the points behind it.

use super::verdict::{Judged, JudgedCase, Verdict};
use super::{Across, Rule};
use crate::layout::words;
use crate::outcome::Row;
use crate::report::settings::distinct;
use crate::report::text_table::{ABSENT, Cell, TextTable};
use crate::report::{columns, text};
use crate::statistics::Estimate;

const HOW: &str = "In brackets: 95% intervals. A claim holds if its interval lies within the rule's bounds, and does \
                   not if it lies outside them. A noise-limited error or a time from a CPU supports no verdict.";

/// Each with its files' name. `context` says on what they were measured.
pub fn tables(judged: &[Judged], context: &str) -> [(&'static str, TextTable); 2] {
    let table = |title: &str, note: &str, headings: &[&str], rows| TextTable {
        title: title.to_owned(),
        note: format!("{context} {note}"),
        headings: headings.iter().map(|heading| (*heading).to_owned()).collect(),
        rows,
    };
    let claims = judged.iter().zip(1..).map(|(judged, number)| claim_row(judged, number)).collect();
    let cases = judged.iter().zip(1..).flat_map(|(judged, number)| case_rows(judged, number)).collect();
    let headings =
        ["No.", "Claim", "Verdict", "Published", "Their hardware", "Rule", "Ours", "Notes", "Experiment"];
    let case_headings = ["No.", "Case", "Ours", "Verdict", "Of", "Its point", "Over", "Its point"];
    [
        ("claims", table("Verdicts", HOW, &headings, claims)),
        (
            "claim-cases",
            table(
                "The cases behind each verdict",
                "Points are numbered as in points.csv.",
                &case_headings,
                cases,
            ),
        ),
    ]
}

/// For the terminal.
pub fn summary(judged: &[Judged]) -> String {
    let line = |judged: &Judged| [judged.verdict.name().to_owned(), text::printable(&judged.claim.says)];
    text::left_aligned("", &judged.iter().map(line).collect::<Vec<_>>())
}

fn claim_row(judged: &Judged, number: usize) -> Vec<Cell> {
    let claim = judged.claim;
    let rows = judged.cases.iter().flat_map(|case| &case.reading).flat_map(|reading| &reading.sides);
    let scenes = distinct(rows.filter_map(|(row, _)| row.parameters.get("scene")).map(words::shown));
    let notes = [
        judged.reason.as_deref().map(sentence),
        (!scenes.is_empty()).then(|| format!("On {}.", scenes.join(", "))),
        claim.note.clone(),
    ];
    let texts = [
        Some(number.to_string()),
        Some(claim.says.clone()),
        Some(judged.verdict.name().to_owned()),
        claim.published.clone(),
        claim.hardware.clone(),
        claim.rule.as_ref().map(|rule| rule_text(rule, judged.cases.len())),
        Some(ours(judged)),
        Some(words::paragraph(notes.into_iter().flatten())),
        Some(judged.experiment.to_owned()),
    ];
    texts.map(|text| text.filter(|text| !text.is_empty()).unwrap_or(ABSENT.to_owned()).into()).to_vec()
}

/// With a capital and a full stop.
fn sentence(text: &str) -> String {
    let mut letters = text.trim_end_matches('.').chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}

fn rule_text(rule: &Rule, cases: usize) -> String {
    let bounds = match (rule.at_least, rule.at_most) {
        (Some(least), Some(most)) => format!("{least} to {most}"),
        (Some(least), None) => format!("at least {least}"),
        (None, most) => format!("at most {}", most.unwrap_or_default()),
    };
    let across = match rule.across {
        _ if cases < 2 => "",
        Across::Every => ", in every case",
        Across::Any => ", in any case",
        Across::Mean => ", on average",
    };
    format!("{}: {bounds}{across}", rule.quantity)
}

fn number(estimate: Estimate) -> Cell {
    Cell { text: text::rounded(estimate.value), detail: words::interval(estimate) }
}

fn ours(judged: &Judged) -> String {
    let case = |case: &JudgedCase| {
        let value = number(case.reading.as_ref()?.estimate).in_full();
        Some(if case.label.is_empty() { value } else { format!("{}: {value}", case.label) })
    };
    let each = || judged.cases.iter().filter_map(case).collect::<Vec<_>>().join("; ");
    judged.mean.map_or_else(each, |mean| number(mean).in_full())
}

fn case_rows(judged: &Judged, number_of_claim: usize) -> Vec<Vec<Cell>> {
    let Some(rule) = &judged.claim.rule else { return Vec::new() };
    let side = |(row, estimate): &(&Row, Estimate), measure: &[String]| {
        let unit = columns::unit(&measure[0]).map(|unit| format!(" {unit}")).unwrap_or_default();
        let keys = [&["method", "preset", "frames"], &words::departures(&row.parameters)[..]].concat();
        [
            Cell { text: text::rounded(estimate.value) + &unit, ..number(*estimate) },
            format!("{}: {}", row.point, words::describe(&row.parameters, &keys)).into(),
        ]
    };
    let row = |case: &JudgedCase| {
        // Where only the mean counts, or nothing does, a case has no verdict of its own.
        let counts = judged.verdict != Verdict::Untestable && rule.across != Across::Mean;
        let verdict = if counts { rule.test_case(case).0.name() } else { ABSENT };
        let label = if case.label.is_empty() { ABSENT } else { &case.label };
        let value = case.reading.as_ref().map_or(ABSENT.into(), |reading| number(reading.estimate));
        let mut cells = vec![number_of_claim.into(), label.into(), value, verdict.into()];
        let sides = case.reading.iter().flat_map(|reading| &reading.sides);
        let measures = [&rule.of].into_iter().chain(&rule.over).map(|side| &side.measure);
        cells.extend(sides.zip(measures).flat_map(|(found, measure)| side(found, measure)));
        cells.resize(8, ABSENT.into());
        cells
    };
    judged.cases.iter().map(row).collect()
}
