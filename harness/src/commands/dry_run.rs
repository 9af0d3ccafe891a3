//! `gibench run --dry-run`.

use std::collections::BTreeSet;
use std::process::ExitCode;

use gibench_kernels::parameter::Parameters;
use indicatif::HumanBytes;
use rayon::prelude::*;

use super::print;
use crate::experiment::keys::Shot;
use crate::inputs::Inputs;
use crate::plan::Plan;
use crate::report::text::{counted, left_aligned};
use crate::schedule::Batch;
use crate::subject::Subject;

pub fn list(plan: &Plan, inputs: &Inputs, batches: &[Batch]) -> miette::Result<ExitCode> {
    let numbers: BTreeSet<usize> = batches.iter().flatten().map(|ticket| ticket.point).collect();
    let varying = plan.varying();
    let row = |&number: &usize| {
        let point = plan.point(number);
        let shot = Shot::read(&point.values);
        let memory = match Subject::of(&point.values) {
            Subject::Rendered(method) => {
                let pixels = u64::from(shot.size().0) * u64::from(shot.size().1);
                HumanBytes(method.estimate_bytes(inputs.scene_size(&shot.scene), pixels, &point.values))
                    .to_string()
            }
            Subject::Image => "-".to_owned(),
            Subject::Spmv => inputs
                .estimate_product_bytes(&point.values)
                .map_or("-".to_owned(), |bytes| HumanBytes(bytes).to_string()),
        };
        [number.to_string(), memory, point.short_label(&varying)]
    };
    let mut rows = vec![["point", "estimated memory", "parameters"].map(str::to_owned)];
    rows.par_extend(numbers.par_iter().map(row));
    let trials = batches.iter().map(Vec::len).sum::<usize>();
    let with_repeats =
        if trials > numbers.len() { format!(", {trials} with repeats") } else { String::new() };
    print(&format!("{}{}{with_repeats}", left_aligned("", &rows), counted(numbers.len(), "point")))
}
