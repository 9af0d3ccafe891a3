//! Sweeps over folders of a user's GLSL.

use gibench::outcome::Status;

use crate::sandbox::{Sandbox, assert_says, number};

const SAMPLE: &str = "methods/path/sample.glsl";

/// Writes `to`: the exported file `path`, with one text replaced.
fn edit(sandbox: &Sandbox, path: &str, (old, new): (&str, &str), to: &str) {
    let source = sandbox.read(&format!("exported/{path}"));
    assert_says(&source, old);
    sandbox.write(to, &source.replace(old, new));
}

#[test]
fn a_variant_changes_its_method_and_nothing_else() {
    let sandbox = Sandbox::with_sweep(
        "method = 'path'\nframes = 8\nrepeats = 1\n\
         [[sweep]]\nshaders = ['unlit', 'builtin', 'exported', 'bright', 'typo']\n[[sweep]]\nmethod = 'direct'\nseed = 2",
    );
    sandbox.run_without_gpu("shaders path --out exported", 0);
    edit(&sandbox, SAMPLE, ("(radiance - ", "(2.0 * radiance - "), "bright/sample.glsl");
    edit(&sandbox, SAMPLE, ("void run(", "\n#line 77\nvoid oops( {\nvoid run("), &format!("typo/{SAMPLE}"));
    // The G-buffer, direct light and the reference include these files too.
    edit(
        &sandbox,
        "world/surface.glsl",
        ("lambert(normal, ", "lambert(normal, 0.5 * "),
        "unlit/surface.glsl",
    );
    edit(&sandbox, "world/lights.glsl", ("= light.strength", "= 0.0 * light.strength"), "unlit/lights.glsl");

    sandbox.run("run sweep.toml --out out", 1);
    let [unlit, built_in, exported, bright, typo, direct] = &sandbox.outcome("out").rows[..] else {
        panic!("six points")
    };
    assert_eq!(number(exported, "rmse"), number(built_in, "rmse"));
    assert!((number(bright, "gi_energy") / number(built_in, "gi_energy") - 2.0).abs() < 1e-3);
    assert!(number(unlit, "gi_energy") < 0.9 && (number(built_in, "gi_energy") - 1.0).abs() < 0.1);
    assert_eq!((typo.status, direct.status), (Status::Failed, Status::Ok));
    assert_says(typo.reason.as_ref().unwrap(), "sample.glsl:77");

    edit(&sandbox, SAMPLE, ("(radiance - ", "(uintBitsToFloat(0x7fc00000u) - "), &format!("typo/{SAMPLE}"));
    edit(&sandbox, SAMPLE, ("(radiance - ", "(3.0 * radiance - "), "bright/sample.glsl");
    let again = sandbox
        .run("run sweep.toml --out out --set shaders=[builtin,typo,bright] --set method=path --fail-fast", 1);
    assert_says(&again.stderr, "5 to run, 1 already stored");
    let [_, not_finite] = &sandbox.outcome("out").rows[..] else { panic!("it should stop at the failure") };
    assert_says(not_finite.reason.as_ref().unwrap(), "not finite");
}

#[test]
fn a_file_that_would_do_nothing_is_refused_and_edits_are_not_overwritten() {
    let sandbox = Sandbox::with_sweep("method = 'path'\nshaders = ['builtin', 'mine']");
    sandbox.write("mine/notes.txt", "");
    assert_says(&sandbox.run_without_gpu("run sweep.toml", 2).stderr, "holds no .glsl file");
    sandbox.write("mine/methods/path/sampel.glsl", "");
    assert_says(&sandbox.run_without_gpu("run sweep.toml", 2).stderr, &format!("did you mean `{SAMPLE}`?"));

    sandbox.write(&format!("mine/{SAMPLE}"), "// mine");
    assert_says(&sandbox.run_without_gpu("shaders path --out mine", 2).stderr, "would be lost");
    assert_eq!(sandbox.read(&format!("mine/{SAMPLE}")), "// mine");
}
