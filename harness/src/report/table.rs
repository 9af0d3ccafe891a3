//! A table, written as Parquet and as CSV.

use std::path::Path;

use gibench_kernels::parameter::Value;
use miette::{IntoDiagnostic, Result};
use polars::prelude::{Column, CsvWriter, DataFrame, DataType, ParquetWriter, SerWriter};

use super::{columns, files, text};

#[derive(Default)]
pub struct Table {
    columns: Vec<Column>,
}

impl Table {
    pub fn texts<T: AsRef<str>>(&mut self, name: &str, cells: impl Iterator<Item = Option<T>>) {
        let cells: Vec<Option<T>> = cells.collect();
        let cells: Vec<Option<&str>> = cells.iter().map(|cell| cell.as_ref().map(T::as_ref)).collect();
        self.columns.push(Column::new(name.into(), cells));
    }

    pub fn numbers(&mut self, name: &str, cells: impl Iterator<Item = Option<f64>>) {
        let cells: Vec<_> = cells.map(|cell| cell.filter(|number| number.is_finite())).collect();
        self.columns.push(Column::new(name.into(), cells));
    }

    pub fn integers<T: TryInto<i64>>(&mut self, name: &str, cells: impl Iterator<Item = Option<T>>) {
        let cells: Vec<Option<i64>> = cells.map(|cell| cell?.try_into().ok()).collect();
        self.columns.push(Column::new(name.into(), cells));
    }

    pub fn flags(&mut self, name: &str, cells: impl Iterator<Item = Option<bool>>) {
        self.columns.push(Column::new(name.into(), cells.collect::<Vec<_>>()));
    }

    /// A column of the narrowest type that holds all of its values.
    pub fn values(&mut self, name: &str, cells: &[Option<&Value>]) {
        let all = |test: fn(&Value) -> bool| cells.iter().flatten().all(|value| test(value));
        let each = cells.iter().copied();
        if all(|value| matches!(value, Value::Integer(_))) {
            let integer = |cell| if let Some(&Value::Integer(integer)) = cell { Some(integer) } else { None };
            self.integers(name, each.map(integer));
        } else if all(|value| matches!(value, Value::Integer(_) | Value::Number(_))) {
            self.numbers(name, each.map(|cell| cell.and_then(columns::number)));
        } else if all(|value| matches!(value, Value::Flag(_))) {
            self.flags(name, each.map(|cell| cell.map(|value| *value == Value::Flag(true))));
        } else {
            self.texts(name, each.map(|cell| cell.map(Value::to_string)));
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.columns.iter().any(|column| column.name() == name)
    }

    /// Writes `NAME.parquet`, which is exact, and `NAME.csv`, where text that looks like a formula is quoted.
    pub fn write(self, folder: &Path, name: &str) -> Result<()> {
        let mut inert = Self::default();
        for column in &self.columns {
            if column.dtype() == &DataType::String {
                let cells = column.str().into_diagnostic()?.iter();
                inert.texts(column.name(), cells.map(|cell| cell.map(text::inert)));
            } else {
                inert.columns.push(column.clone());
            }
        }
        let mut exact = DataFrame::new_infer_height(self.columns).into_diagnostic()?;
        files::replace(&folder.join(format!("{name}.parquet")), |file| {
            ParquetWriter::new(file).finish(&mut exact).map(drop).into_diagnostic()
        })?;
        let mut inert = DataFrame::new_infer_height(inert.columns).into_diagnostic()?;
        files::replace(&folder.join(format!("{name}.csv")), |file| {
            CsvWriter::new(file).finish(&mut inert).into_diagnostic()
        })
    }
}
