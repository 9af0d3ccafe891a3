use super::verdict::Verdict::{self, *};
use super::*;
use crate::layout::tests::{experiment, fault, run_of};
use crate::outcome::{Outcome, Status};

const CLAIM: &str = "[[claim]]\nsays = 'a'\nquantity = 'b'\n";
const RATIO: &str = "of.voxels = 128\nover.voxels = 64\n";

struct Found {
    verdict: Verdict,
    reason: String,
    /// The column "Ours".
    ours: String,
}

/// `results` has one entry for each point, and `name=value~margin` gives an interval.
fn judged_after(sweep: &str, rule: &str, results: &[&str], is_cpu: bool, change: fn(&mut Outcome)) -> Found {
    let experiment = experiment(&format!("{sweep}\n{CLAIM}{rule}"));
    let with_ends =
        |pair: &str| match pair.split_once('~').map(|(pair, margin)| (pair.split_once('=').unwrap(), margin))
        {
            Some(((name, value), margin)) => {
                let [value, margin] = [value, margin].map(|number| number.parse::<f64>().unwrap());
                format!("{name}={value:?} {name}_low={:?} {name}_high={:?} ", value - margin, value + margin)
            }
            None => format!("{pair} "),
        };
    let mut outcome = run_of(&experiment, |point| results[point.number].split(' ').map(with_ends).collect());
    change(&mut outcome);
    let placed = experiment.layouts.place(&experiment.sweeps, None).unwrap().remove(0);
    let judged = judge(&placed.layout.claims[0], "a", &placed.points, &outcome, is_cpu);
    let (verdict, reason) = (judged.verdict, judged.reason.clone().unwrap_or_default());
    Found { verdict, reason, ours: tables(&[judged], "")[0].1.rows[0][6].in_full() }
}

fn judged(sweep: &str, rule: &str, results: &[&str]) -> Found {
    judged_after(sweep, rule, results, false, |_| ())
}

#[test]
fn the_whole_interval_decides() {
    let rule = "measure = 'gi_energy'\nat_least = 0.9\nat_most = 1.1";
    let verdicts = ["1~0.05", "0.92~0.05", "0.88~0.05", "0.8~0.05", "1.2~0.05", "1~0.5", "1.0"]
        .map(|energy| judged("", rule, &[&format!("gi_energy={energy}")]).verdict);
    assert_eq!(verdicts, [Holds, Unclear, Unclear, DoesNotHold, DoesNotHold, Unclear, Unclear]);
    assert_eq!(judged("", "measure = 'gi_bytes'\nat_least = 2", &["gi_bytes=2097152"]).verdict, Holds);
}

#[test]
fn a_ratio_takes_the_widest_interval_and_none_near_zero() {
    let rule = format!("measure = ['gi_ms', 'init_ms']\n{RATIO}at_least = 2");
    let found = judged("voxels = [64, 128]", &rule, &["gi_ms=1~0.5 init_ms=1~0.5", "gi_ms=6~2 init_ms=2~0"]);
    assert_eq!((found.verdict, found.ours.as_str()), (Holds, "4.00 (2.00 to 10.0)"));
    let found = judged("voxels = [64, 128]", &rule, &["gi_ms=1~2 init_ms=1~0", "gi_ms=60~2 init_ms=2~0"]);
    assert_eq!((found.verdict, found.ours.as_str()), (Unclear, "31.0"));
}

#[test]
fn an_exponent_is_that_of_the_setting() {
    let rule = format!("measure = 'gi_ms'\n{RATIO}exponent_of = 'voxels'\nat_least = 2.7");
    let found = judged("voxels = [64, 128]", &rule, &["gi_ms=1~0", "gi_ms=4~0.5"]);
    assert_eq!((found.verdict, found.ours.as_str()), (DoesNotHold, "2.00 (1.81 to 2.17)"));
}

#[test]
fn scenes_are_cases_of_their_own() {
    let sweep = "scene = ['box', 'park']\nvoxels = [64, 128]";
    let rule = |across| format!("measure = 'gi_ms'\n{RATIO}across = '{across}'\nat_least = 2");
    let results = ["gi_ms=1~0", "gi_ms=4~0", "gi_ms=10~0", "gi_ms=10~0"];
    let [every, any, mean] = ["every", "any", "mean"].map(|across| judged(sweep, &rule(across), &results));
    assert_eq!([every.verdict, any.verdict, mean.verdict], [DoesNotHold, Holds, Holds]);
    assert_eq!([every.ours, mean.ours], ["box: 4.00; park: 1.00", "2.50"]);

    // A case that is lost leaves open all that the others do not settle.
    let skip_last = |outcome: &mut Outcome| outcome.rows[3].status = Status::Skipped;
    let found =
        ["every", "any", "mean"].map(|across| judged_after(sweep, &rule(across), &results, false, skip_last));
    assert_eq!(found.each_ref().map(|found| found.verdict), [Unclear, Holds, Unclear]);
    assert_eq!(found[0].reason, "point 3 did not finish");
}

#[test]
fn the_rival_is_the_fastest_that_is_as_accurate() {
    let sweep = "method = ['radiosity', 'path']\nsamples = [1, 2, 4]";
    let rule = "measure = 'gi_ms'\nof.method = 'radiosity'\nover.method = 'path'\npick = 'least'\n\
                equal_error = true\nat_most = 1";
    let with_error = |own: f64| {
        let own = format!("gi_ms=3~0 gi_error={own}");
        judged(
            sweep,
            rule,
            &[&own, "gi_ms=1~0 gi_error=0.5", "gi_ms=2~0 gi_error=0.3", "gi_ms=4~0 gi_error=0.2"],
        )
    };
    let found = [0.4, 0.25, 0.1].map(with_error).map(|found| (found.verdict, found.ours));
    assert_eq!(
        found,
        [(DoesNotHold, "1.50".to_owned()), (Holds, "0.750".to_owned()), (Untestable, "-".to_owned())]
    );
}

#[test]
fn noise_and_cpu_times_support_no_verdict() {
    let rule = format!("measure = 'gi_error'\n{RATIO}at_most = 1");
    let results = ["gi_error=0.5~0 reference_noise=0.02", "gi_error=0.05~0 reference_noise=0.02"];
    let found = judged("voxels = [64, 128]", &rule, &results);
    assert_eq!((found.verdict, found.reason.as_str()), (Unclear, "the error of point 1 is noise-limited"));

    let on_a_cpu = |measure: &str| {
        let rule = format!("measure = '{measure}'\nat_least = 0");
        judged_after("", &rule, &["gi_ms=1~0 gi_energy=1~0"], true, |_| ()).verdict
    };
    assert_eq!(["gi_ms", "pass.solve_ms", "gi_energy"].map(on_a_cpu), [Untestable, Untestable, Holds]);
}

#[test]
fn emulated_ray_tracing_is_no_cores() {
    let verdict = |(tracer, chosen): (&str, &str)| {
        let rule = "measure = 'trace_ms'\nover_measure = 'gi_ms'\nneeds_rt_cores = true\nat_least = 0.5";
        judged(
            &format!("tracer = '{tracer}'"),
            rule,
            &[&format!("trace_ms=3~0 gi_ms=4~0 chosen_tracer={chosen}")],
        )
        .verdict
    };
    let verdicts = [("auto", "hardware"), ("auto", "bvh"), ("hardware", "hardware")].map(verdict);
    assert_eq!(verdicts, [Holds, Untestable, Untestable]);
}

#[test]
fn faults_name_their_line_and_cause() {
    let faults = [
        ("measure = 'gi_ms'", "2: a claim needs `at_least`, `at_most` or both"),
        ("measure = 'gi_ms'\nat_least = 2\nat_most = 1", "2: `at_least` is above `at_most`"),
        (
            "measure = 'gi_ms'\nat_least = 1",
            "2: 2 points fall on one side of this claim: they differ in voxels",
        ),
        ("measure = 'gi_ms'\nof.voxels = 32\nat_least = 1", "2: no point has voxels = 32"),
        ("measure = 'flip'\nat_least = 1", "5: `flip` supports no verdict"),
        ("measure = 'gi_ms'\nacross = 'all'", "6: unknown value `all`"),
        ("measure = 'gi_ms'\nat_lest = 1", "6: unknown key `at_lest`"),
    ];
    for (rule, expected) in faults {
        let found = fault(&format!("voxels = [64, 128]\n{CLAIM}{rule}"));
        assert!(found.starts_with(&format!("a.toml:{expected}")), "{rule}\n{found}");
    }
}
