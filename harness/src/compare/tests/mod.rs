mod command;
mod pairing;
mod spmv;
mod verdict;

use clap::Parser;

use super::Arguments;
use super::pairing::Run;
use crate::outcome::Outcome;

fn arguments(options: &[&str]) -> Result<Arguments, clap::Error> {
    #[derive(Parser)]
    struct Line {
        #[command(flatten)]
        arguments: Arguments,
    }
    Line::try_parse_from(["compare", "old", "new"].iter().chain(options)).map(|line| line.arguments)
}

fn runs(old: Outcome, new: Outcome) -> [Run; 2] {
    [("old", old), ("new", new)].map(|(label, outcome)| Run {
        label: label.to_owned(),
        outcome,
        is_cpu: false,
        inputs: Default::default(),
    })
}
