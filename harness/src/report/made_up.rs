//! Made-up runs for tests and benches.

use gibench_kernels::parameter::{Value, Values};

use crate::outcome::{FrameRecord, Outcome, PassRow, Row, Stage, Status};

/// Reads `name=value` pairs, separated by spaces.
pub fn values(pairs: &str) -> Values {
    let read = |pair: &str| {
        let (name, text) = pair.split_once('=').expect("a pair has a name and a value");
        (name.to_owned(), serde_json::from_str(text).unwrap_or_else(|_| Value::Text(text.to_owned())))
    };
    pairs.split_whitespace().map(read).collect()
}

/// Expands `a=1,2 b=x,y` into the settings of four points.
pub fn product(axes: &str) -> Vec<String> {
    axes.split_whitespace().fold(vec![String::new()], |points, axis| {
        let (name, levels) = axis.split_once('=').expect("an axis has a name and levels");
        let extend =
            |point: &String| levels.split(',').map(|level| format!("{point} {name}={level}")).collect();
        points.iter().flat_map::<Vec<_>, _>(extend).collect()
    })
}

pub fn pass(name: &str, stage: Stage, median_ms: f64) -> PassRow {
    let samples_ms = vec![(0..=50).map(|index| median_ms * (0.95 + 0.002 * f64::from(index))).collect()];
    let interval_ms = Some((0.975 * median_ms, 1.025 * median_ms));
    PassRow { pass: name.to_owned(), stage, median_ms, interval_ms, outliers: 0, bytes: None, samples_ms }
}

/// Frames whose error falls as 1 / frame.
pub fn frames(count: u32) -> Vec<FrameRecord> {
    let record = |frame: f64| FrameRecord {
        gi_ms: Some(1.0 + 0.1 * frame.sin()),
        gi_error: Some(1.0 / frame),
        gi_energy: Some(1.0 - 1.0 / frame),
        reference_noise: Some(0.02),
        flicker: Some(frame.powi(-2)),
    };
    (1..=count).map(f64::from).map(record).collect()
}

/// A point whose results follow `voxels`, `rays`, `normals`, `traversal` and `scene`, and nothing else.
pub fn row(settings: &str) -> Row {
    let parameters = values(&format!("method=radiosity scene=box resolution=640x360 {settings}"));
    let number =
        |name: &str| parameters.get(name).map_or(256.0, |value| value.to_string().parse::<f64>().unwrap());
    let length = |name: &str| parameters.get(name).map_or(3.0, |value| value.to_string().len() as f64);
    let solid_voxels = number("voxels").powi(2) * length("scene");
    let solve_ms = solid_voxels * number("rays") * 1e-8;
    let build_ms =
        solve_ms * if parameters.get("traversal") == Some(&Value::Text("sdf".into())) { 20.0 } else { 45.0 };
    let gi_ms = 1.2 * solve_ms + 0.1;
    let gi_error = 8.0 / number("voxels") + 4.0 / number("rays") + 0.6 / length("normals").powi(2);
    let results = values(&format!(
        "gi_ms={gi_ms} gi_ms_low={} gi_ms_high={} init_ms={} gi_error={gi_error} reference_noise=0.02 \
         gi_bytes={} solid_voxels={solid_voxels}",
        0.975 * gi_ms,
        1.025 * gi_ms,
        build_ms + 2.0,
        4.0 * solid_voxels * number("rays"),
    ));
    let passes = vec![
        pass("voxelize", Stage::Init, 2.0),
        pass("matrix", Stage::Init, build_ms),
        pass("gbuffer", Stage::Shared, 0.3),
        pass("gather", Stage::Gi, 0.2 * solve_ms),
        pass("solve", Stage::Gi, solve_ms),
        pass("shade", Stage::Gi, 0.1),
    ];
    Row {
        point: 0,
        status: Status::Ok,
        reason: None,
        device: "Made-up GPU".to_owned(),
        parameters,
        results,
        passes,
        frame_samples_ms: Vec::new(),
        frames: Vec::new(),
        buffers: Vec::new(),
        image: None,
        reference_image: None,
    }
}

pub fn outcome(rows: impl IntoIterator<Item = Row>) -> Outcome {
    let rows: Vec<Row> = rows.into_iter().enumerate().map(|(point, row)| Row { point, ..row }).collect();
    let mut parameters = vec!["method".to_owned(), "scene".to_owned()];
    for name in rows.iter().flat_map(|row| row.parameters.keys()) {
        if !parameters.contains(name) {
            parameters.push(name.clone());
        }
    }
    let provenance = vec![("Device".to_owned(), "Made-up GPU".to_owned())];
    Outcome {
        name: "made-up".to_owned(),
        provenance,
        notes: Vec::new(),
        parameters,
        rows,
        ceilings: Default::default(),
    }
}

/// A run of several sweeps, each written as [`product`] reads it. Identical points run once.
pub fn run(sweeps: &[&str]) -> Outcome {
    let mut seen = std::collections::HashSet::new();
    let rows = sweeps.iter().flat_map(|sweep| product(sweep)).map(|settings| row(&settings));
    outcome(rows.filter(|row| seen.insert(format!("{:?}", row.parameters))))
}
