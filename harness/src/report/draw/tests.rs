use super::drawing::{Item, Label};
use super::*;
use crate::report::figure::{Mark, Panel};
use crate::statistics::Estimate;

fn mark(series: usize, x: f64, y: f64) -> Mark {
    let y = Estimate { value: y, interval: Some((0.9 * y, 1.1 * y)) };
    Mark { point: x as usize, series, x: Estimate::exact(x), y, noise_limited: false }
}

/// Long names everywhere, in narrow panels, with long numbers on both axes.
fn cramped(shape: Shape, xs: &[f64]) -> Figure {
    let long = |noun: &str| format!("{noun} = {}", "a rather long name ".repeat(9));
    let marks: Vec<Mark> = (0..3)
        .flat_map(|series| xs.iter().map(move |&x| mark(series, x, 3e5 + 2e6 / (1.0 + x + series as f64))))
        .collect();
    let front = crate::report::figure::pareto_front(&marks);
    Figure {
        name: "cramped".to_owned(),
        title: long("title"),
        notes: vec![long("note")],
        x_label: long("x"),
        y_label: long("y"),
        shape,
        legend: ["first", "second", "third"].map(long).into(),
        panels: vec![Panel { title: long("panel"), marks, front, totals: Vec::new() }; 3],
    }
}

fn corners(label: &Label) -> [Place; 2] {
    let (start, size) = (label.start(), label.lettering.size);
    let [a, b] =
        [(start, -size / 2), (start + width_of(&label.text, size), size / 2)].map(|at| label.place_of(at));
    [(a.0.min(b.0), a.1.min(b.1)), (a.0.max(b.0), a.1.max(b.1))]
}

#[test]
fn no_label_touches_another_or_leaves_the_chart() {
    let categories = || vec!["W".repeat(80), "b".to_owned(), "c".to_owned()];
    let figures = [
        cramped(Shape::Lines, &[100_000.0, 200_000.0, 300_000.0, 400_000.0, 500_000.0, 650_000.0]),
        cramped(Shape::TradeOff, &[1.0, 1.01, 1.02, 30.0, 31.0, 4000.0]),
        cramped(Shape::Ratios { guides: vec![1.0] }, &[1e-4, 2e-4, 7e-4]),
        cramped(Shape::Bars { categories: categories() }, &[0.0, 1.0, 2.0]),
        cramped(Shape::Stacks { categories: categories() }, &[0.0, 1.0, 2.0]),
    ];
    for figure in figures {
        let drawing = drawing(&figure);
        let labels: Vec<&Label> = drawing
            .items
            .iter()
            .filter_map(|item| if let Item::Text(label) = item { Some(label) } else { None })
            .collect();
        assert!(labels.len() > 20);
        for (index, label) in labels.iter().enumerate() {
            let [(left, top), (right, bottom)] = corners(label);
            let is_inside = left >= 0 && top >= 0 && right <= drawing.size.0 && bottom <= drawing.size.1;
            assert!(is_inside, "{:?}: {} leaves the chart", figure.shape, label.text);
            for other in &labels[..index] {
                let [from, to] = corners(other);
                let is_apart = to.0 <= left || right <= from.0 || to.1 <= top || bottom <= from.1;
                assert!(is_apart, "{:?}: {} touches {}", figure.shape, label.text, other.text);
            }
        }
    }
}

#[test]
fn a_bar_is_as_long_as_its_value_and_says_it() {
    let marks = vec![mark(0, 0.0, 1.25), mark(0, 1.0, 5.0)];
    let shape = Shape::Bars { categories: vec!["a".to_owned(), "b".to_owned()] };
    let panels = vec![Panel { marks, ..Panel::default() }];
    let drawing = drawing(&Figure { legend: Vec::new(), panels, ..cramped(shape, &[]) });
    let length = |item: &Item| match item {
        Item::Polygon { corners, .. } => Some(corners[2].0 - corners[0].0),
        _ => None,
    };
    let lengths: Vec<f32> = drawing.items.iter().filter_map(length).collect();
    assert!(lengths.len() == 2 && (4.0 * lengths[0] - lengths[1]).abs() <= 3.0, "{lengths:?}");
    assert!([">\n1.25\n<", ">\n5.00\n<"].iter().all(|value| plot::svg(&drawing).unwrap().contains(value)));
}

/// Poppler is an independent reader of the PDF.
#[test]
fn the_pdf_shows_what_the_png_shows_and_its_text_can_be_copied() {
    let figure = Figure { title: "λ (a) \\ <b>".to_owned(), ..cramped(Shape::Lines, &[1.0, 2.0, 4.0]) };
    let (drawing, folder) = (drawing(&figure), tempfile::tempdir().unwrap());
    std::fs::write(folder.path().join("chart.pdf"), pdf::encode(&drawing).unwrap()).unwrap();
    let run = |program: &str, arguments: &[&str]| {
        std::process::Command::new(program).args(arguments).current_dir(folder.path()).output()
    };
    let Ok(text) = run("pdftotext", &["chart.pdf", "-"]) else {
        return crate::report::tests::say_skipped("reading the PDF back, which needs Poppler's pdftotext");
    };
    assert_eq!(String::from_utf8_lossy(&text.stderr), "");
    assert!(String::from_utf8_lossy(&text.stdout).contains(&figure.title));

    run("pdftoppm", &["-png", "-r", "300", "-singlefile", "chart.pdf", "theirs"]).unwrap();
    let theirs = image::open(folder.path().join("theirs.png")).unwrap().into_luma8();
    let ours = image::load_from_memory(&plot::png(&drawing).unwrap()).unwrap().into_luma8();
    // Rasterizers round differently, so ink may lie two pixels away.
    let strays = |from: &image::GrayImage, to: &image::GrayImage| {
        let is_inked = |x, y| to.get_pixel_checked(x, y).is_some_and(|pixel| pixel.0[0] < 220);
        let ink = from.enumerate_pixels().filter(|(.., pixel)| pixel.0[0] < 128);
        ink.filter(|&(x, y, _)| !(x - 2..=x + 2).any(|x| (y - 2..=y + 2).any(|y| is_inked(x, y)))).count()
    };
    assert!(ours.pixels().filter(|pixel| pixel.0[0] < 128).count() > 50_000);
    assert_eq!([strays(&ours, &theirs), strays(&theirs, &ours)], [0, 0]);
}
