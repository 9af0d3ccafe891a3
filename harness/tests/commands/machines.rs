//! Machines on which Vulkan is missing.

use crate::sandbox::{Sandbox, assert_says, grey};

#[test]
fn without_a_driver_each_command_says_what_to_install_and_writes_nothing() {
    let sandbox = Sandbox::new();
    grey(1, 1, 1.0).write_exr(sandbox.path("a.exr")).unwrap();
    let lines = [
        "devices",
        "run quick",
        "reproduce radiosity-lambda --set scene=box",
        "spmv --scale small",
        "rays box",
        "render box --method path --out b.png",
        "export box --out b.mtx",
        "diff a.exr a.exr",
    ];
    for line in lines {
        let said = sandbox.run_without_gpu(line, 2).stderr;
        assert!(said.contains("Vulkan is not available") && said.contains("Install"), "{line}: {said}");
    }
    assert_eq!(std::fs::read_dir(sandbox.path("")).unwrap().count(), 1);
}

#[cfg(target_os = "linux")]
#[test]
fn without_a_loader_the_message_names_its_package_and_checks_still_work() {
    use crate::sandbox::expect;

    let sandbox = Sandbox::new();
    // An empty file that is found first fails to load, as a missing one does.
    sandbox.write("lib/libvulkan.so.1", "");
    let run =
        |line, status| expect(sandbox.command(line).env("LD_LIBRARY_PATH", sandbox.path("lib")), status);
    assert_says(&run("run quick", 2).stderr, "libvulkan1");
    assert_says(&run("run quick --dry-run", 0).stdout, " points");
}
