//! The built-in experiments.
