//! A table, written as Parquet and as CSV.

use std::fs::File;
use std::path::Path;

use gibench_kernels::parameter::Value;
use miette::{IntoDiagnostic, Result};
use polars::prelude::{Column, CsvWriter, DataFrame, DataType, ParquetWriter, PolarsResult, SerWriter};

use super::{columns, text};
use crate::atomic;

#[derive(Default)]
pub struct Table {
    columns: Vec<Column>,
    explained: Vec<[String; 3]>,
}

impl Table {
    pub fn texts<T: AsRef<str>>(&mut self, name: &str, cells: impl Iterator<Item = Option<T>>) -> &mut Self {
        let cells: Vec<Option<T>> = cells.collect();
        let cells: Vec<Option<&str>> = cells.iter().map(|cell| cell.as_ref().map(T::as_ref)).collect();
        self.with(Column::new(name.into(), cells))
    }

    pub fn numbers(&mut self, name: &str, cells: impl Iterator<Item = Option<f64>>) -> &mut Self {
        let cells: Vec<_> = cells.map(|cell| cell.filter(|number| number.is_finite())).collect();
        self.with(Column::new(name.into(), cells))
    }

    pub fn integers<T: TryInto<i64>>(
        &mut self,
        name: &str,
        cells: impl Iterator<Item = Option<T>>,
    ) -> &mut Self {
        let cells: Vec<Option<i64>> = cells.map(|cell| cell?.try_into().ok()).collect();
        self.with(Column::new(name.into(), cells))
    }

    pub fn flags(&mut self, name: &str, cells: impl Iterator<Item = Option<bool>>) -> &mut Self {
        self.with(Column::new(name.into(), cells.collect::<Vec<_>>()))
    }

    /// A column of the narrowest type that holds all of its values.
    pub fn values(&mut self, name: &str, cells: &[Option<&Value>]) -> &mut Self {
        let all = |test: fn(&Value) -> bool| cells.iter().flatten().all(|value| test(value));
        let each = cells.iter().copied();
        if all(|value| matches!(value, Value::Integer(_))) {
            let integer = |cell| if let Some(&Value::Integer(integer)) = cell { Some(integer) } else { None };
            self.integers(name, each.map(integer))
        } else if all(|value| matches!(value, Value::Integer(_) | Value::Number(_))) {
            self.numbers(name, each.map(|cell| cell.and_then(columns::number)))
        } else if all(|value| matches!(value, Value::Flag(_))) {
            self.flags(name, each.map(|cell| cell.map(|value| *value == Value::Flag(true))))
        } else {
            self.texts(name, each.map(|cell| cell.map(Value::to_string)))
        }
    }

    fn with(&mut self, column: Column) -> &mut Self {
        self.columns.push(column);
        self
    }

    /// Explains the last column, for `gibench list --columns`.
    pub fn meaning(&mut self, meaning: &str) {
        let column = self.columns.last().expect("a meaning follows its column");
        let kind = match column.dtype() {
            DataType::Int64 => "integer",
            DataType::Float64 => "float",
            DataType::Boolean => "boolean",
            _ => "text",
        };
        self.explained.push([column.name().as_str(), kind, meaning].map(str::to_owned));
    }

    /// The name, type and meaning of each column that has one.
    pub fn explained(self) -> Vec<[String; 3]> {
        self.explained
    }

    pub fn has(&self, name: &str) -> bool {
        self.columns.iter().any(|column| column.name() == name)
    }

    pub fn write(self, folder: &Path, name: &str) -> Result<()> {
        self.write_followed_by([], folder, name)
    }

    /// Writes `NAME.parquet`, which is exact, and `NAME.csv`, where text that looks like a formula is quoted.
    /// The `rest` have this table's columns, and only one of them is in memory at a time.
    pub fn write_followed_by(
        self,
        rest: impl IntoIterator<Item = Self>,
        folder: &Path,
        name: &str,
    ) -> Result<()> {
        let write = |parquet: &Path, csv: &Path| -> PolarsResult<()> {
            let schema = DataFrame::new_infer_height(self.columns.clone())?.schema().clone();
            let mut parquet = ParquetWriter::new(File::create(parquet)?).batched(&schema)?;
            let mut csv = CsvWriter::new(File::create(csv)?).batched(&schema)?;
            for part in [self].into_iter().chain(rest) {
                let inert = part.columns.iter().map(inert).collect::<PolarsResult<_>>()?;
                csv.write_batch(&DataFrame::new_infer_height(inert)?)?;
                parquet.write_batch(&DataFrame::new_infer_height(part.columns)?)?;
            }
            parquet.finish()?;
            csv.finish()
        };
        let path = |extension| folder.join(format!("{name}.{extension}"));
        atomic::write_with(&path("parquet"), |parquet| {
            atomic::write_with(&path("csv"), |csv| write(parquet, csv).into_diagnostic())
        })
    }
}

fn inert(column: &Column) -> PolarsResult<Column> {
    if column.dtype() != &DataType::String || !column.str()?.iter().flatten().any(text::is_formula) {
        return Ok(column.clone());
    }
    let quoted = |cell: &str| format!("{}{cell}", if text::is_formula(cell) { "'" } else { "" });
    let cells: Vec<Option<String>> = column.str()?.iter().map(|cell| cell.map(quoted)).collect();
    Ok(Column::new(column.name().clone(), cells))
}
