fn main() -> std::process::ExitCode {
    gibench::commands::main()
}
