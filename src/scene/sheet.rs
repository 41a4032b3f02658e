//! Tables of numbers, as spreadsheets and loggers save them.

use super::document::decode;
use crate::error::{Error, Result, spelling_advice};

/// What a second header row may hold, and a header may end with in brackets.
const UNITS: [&str; 14] =
    ["", "-", "s", "sec", "ms", "m", "cm", "mm", "deg", "°", "rad", "pa", "n", "m/s"];

#[derive(Debug)]
pub struct Sheet {
    /// Where the headers are, for messages.
    pub place: String,
    /// Without a header row, the columns' numbers from 1.
    pub headers: Vec<String>,
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug)]
pub struct Row {
    pub place: String,
    pub cells: Vec<String>,
}

fn number(cell: &str) -> Option<f64> {
    cell.replace(',', ".").replace('−', "-").parse().ok().filter(|number: &f64| number.is_finite())
}

fn split(line: &str, separator: u8) -> Vec<String> {
    let tidy = |cell: &str| cell.trim().trim_matches('"').trim().to_owned();
    let mut cells: Vec<String> = if line.contains('"') {
        let mut reader = csv::ReaderBuilder::new();
        let mut reader = reader
            .has_headers(false)
            .delimiter(separator)
            .buffer_capacity(256)
            .from_reader(line.as_bytes());
        reader
            .records()
            .flatten()
            .take(1)
            .flat_map(|record| record.iter().map(tidy).collect::<Vec<_>>())
            .collect()
    } else {
        line.split(char::from(separator)).map(tidy).collect()
    };
    cells.retain(|cell| separator != b' ' || !cell.is_empty());
    while cells.pop_if(|cell| cell.is_empty()).is_some() {}
    cells
}

/// A spreadsheet's error, such as `#DIV/0!`, is a cell and no comment.
fn is_comment(line: &str) -> bool {
    let errors = ["DIV/0", "N/A", "NAME?", "NULL!", "NUM!", "REF!", "VALUE!"];
    line.trim_start()
        .strip_prefix('#')
        .is_some_and(|rest| !errors.iter().any(|it| rest.starts_with(it)))
}

fn numbers_in(cells: &[String]) -> usize {
    cells.iter().filter(|cell| number(cell).is_some()).count()
}

/// The one that makes numbers of the largest part of the last lines. Decimal commas pass for
/// separators, so a comma wins no tie but with a space.
fn separator(last_lines: &[&str]) -> Option<u8> {
    let score = |separator: u8| {
        let rows = || last_lines.iter().map(|line| split(line, separator));
        let numbers: usize =
            rows().map(|cells| numbers_in(&cells)).filter(|count| *count > 1).sum();
        numbers as f64 / rows().flatten().filter(|cell| !cell.is_empty()).count() as f64
    };
    let scored = (*b" ,;\t").map(|separator| (separator, score(separator)));
    scored.into_iter().filter(|it| it.1 > 0.0).max_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0)
}

/// Data begins with a number. A title may too, but has words in it or a header under
/// it. Where the first column holds text, data is the first row with two numbers.
fn first_data_row(rows: &[Row]) -> usize {
    let begins_with_number = |row: &Row| number(&row.cells[0]).is_some();
    let is_title = |at: usize| {
        let (row, next) = (&rows[at], rows.get(at + 1).filter(|next| !begins_with_number(next)));
        next.is_some_and(|next| {
            numbers_in(&row.cells) < row.cells.len() || numbers_in(&next.cells) == 0
        })
    };
    let first = (0..rows.len()).find(|&at| begins_with_number(&rows[at]) && !is_title(at));
    let first =
        first.or_else(|| rows.iter().position(|row| numbers_in(&row.cells) > 1)).unwrap_or(0);
    // A row of numbers right under a header is data, whatever is wrong with its first cell.
    let is_spoilt = |[header, row]: &[Row; 2]| {
        numbers_in(&row.cells) + 1 == row.cells.len()
            && numbers_in(&header.cells) == 0
            && header.cells.len() == row.cells.len()
    };
    first - usize::from(rows[..first].last_chunk().is_some_and(is_spoilt))
}

/// A header in lower case with `_` for spaces, and the unit in brackets after it, if there is one.
pub fn name_and_unit(header: &str) -> (String, Option<String>) {
    let header = header.trim().to_lowercase();
    let (name, unit) =
        match header.strip_suffix([')', ']']).and_then(|it| it.rsplit_once(['(', '['])) {
            Some((name, unit)) => (name, Some(unit.trim().to_owned())),
            None => (&*header, None),
        };
    (name.split_whitespace().collect::<Vec<_>>().join("_"), unit)
}

impl Sheet {
    pub fn read(path: &std::path::Path) -> Result<Self> {
        let name = path.display().to_string();
        let bytes = std::fs::read(path)
            .map_err(|cause| Error::input(&name, format!("cannot read the table: {cause}")))?;
        Self::parse(&name, &bytes)
    }

    pub fn parse(name: &str, bytes: &[u8]) -> Result<Self> {
        // Spreadsheets on Windows save a degree sign in a header as Latin-1.
        let text = decode(name, bytes)
            .unwrap_or_else(|_| bytes.iter().map(|&it| char::from(it)).collect());
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let lines = || text.lines().zip(1..).filter(|(line, _)| !is_comment(line));
        let last_lines: Vec<&str> = text
            .lines()
            .rev()
            .filter(|line| line.contains(|it: char| it.is_ascii_digit()) && !is_comment(line))
            .take(50)
            .collect();
        let separator = separator(&last_lines).ok_or_else(|| {
            Error::input(name, "no row holds two numbers; save the table as CSV, with a header row")
        })?;
        let rows = lines().map(|(line, at)| Row {
            place: format!("{name}, line {at}"),
            cells: split(line, separator),
        });
        let mut above: Vec<Row> = rows.filter(|row| !row.cells.is_empty()).collect();
        let rows = above.split_off(first_data_row(&above));

        let is_units = |row: &mut Row| {
            row.cells
                .iter()
                .all(|it| UNITS.contains(&it.to_lowercase().trim_matches(['[', ']', '(', ')'])))
        };
        let units = if above.len() > 1 { above.pop_if(is_units) } else { None };
        let mut header = above.pop().unwrap_or_else(|| Row {
            place: name.to_owned(),
            cells: (1..=rows[0].cells.len()).map(|column| column.to_string()).collect(),
        });
        for (header, unit) in header.cells.iter_mut().zip(units.iter().flat_map(|row| &row.cells)) {
            *header += &format!(" ({})", unit.trim_matches(['[', ']', '(', ')']));
        }
        let sheet = Self { place: header.place, headers: header.cells, rows };
        sheet.check(separator).map(|()| sheet)
    }

    fn check(&self, separator: u8) -> Result<()> {
        if let Some(row) = self.rows.iter().find(|row| row.cells.len() > self.headers.len()) {
            let (cells, headers) = (row.cells.len(), self.headers.len());
            let advice = if separator == b',' {
                "; with decimal commas, separate the cells by `;`"
            } else {
                ""
            };
            return Err(Error::input(
                &row.place,
                format!("{cells} cells under {headers} headers{advice}"),
            ));
        }
        let cells =
            || self.rows.iter().flat_map(|row| row.cells.iter().map(move |cell| (row, cell)));
        let with = |mark: char| {
            cells().filter(move |(_, cell)| cell.contains(mark) && number(cell).is_some())
        };
        let may_be_thousands = |cell: &str| {
            let (whole, rest) = cell.trim_start_matches('-').split_once(',').unwrap_or_default();
            rest.len() == 3 && (1..=3).contains(&whole.len()) && !whole.starts_with('0')
        };
        let (row, cell, doubt) = match (with(',').next(), with('.').next()) {
            (Some((row, cell)), Some((_, other))) => (row, cell, format!("`{other}` has a point")),
            (Some((row, cell)), None)
                if separator == b',' && with(',').all(|it| may_be_thousands(it.1)) =>
            {
                (row, cell, "that may separate thousands".to_owned())
            }
            _ => return Ok(()),
        };
        let message = format!(
            "`{cell}` has a comma, and {doubt}; use one decimal mark, and none for thousands"
        );
        Err(Error::input(&row.place, message))
    }

    /// The column with this header, in any case and with any unit in brackets.
    pub fn find(&self, header: &str) -> Result<Option<usize>> {
        let mut exact = (0..self.headers.len()).filter(|&column| self.headers[column] == header);
        let exact = exact.next().filter(|_| exact.next().is_none());
        let (name, unit) = name_and_unit(header);
        let fits = |other: &String| {
            let other = name_and_unit(other);
            other.0 == name && (unit.is_none() || other.1 == unit)
        };
        let mut found = (0..self.headers.len()).filter(|&column| fits(&self.headers[column]));
        match (found.next(), found.next()) {
            (Some(_), Some(_)) if exact.is_some() => Ok(exact),
            (Some(_), Some(_)) => {
                Err(Error::input(&self.place, format!("two columns are called `{header}`")))
            }
            (first, _) => Ok(first),
        }
    }

    /// By its header, or by its number from 1.
    pub fn require(&self, header: &str) -> Result<usize> {
        let numbered = header
            .parse()
            .ok()
            .filter(|it| (1..=self.headers.len()).contains(it))
            .map(|it: usize| it - 1);
        self.find(header)?.or(numbered).ok_or_else(|| {
            let headers: Vec<&str> = self.headers.iter().map(String::as_str).collect();
            Error::input(
                &self.place,
                format!("no column `{header}`; {}", spelling_advice(header, &headers)),
            )
        })
    }

    /// `None` for an empty cell.
    pub fn cell(&self, row: &Row, column: usize) -> Result<Option<f64>> {
        let cell = row.cells.get(column).filter(|cell| !cell.is_empty());
        let wrong = |cell| {
            Error::input(
                &row.place,
                format!("`{cell}` under `{}` is not a number", self.headers[column]),
            )
        };
        cell.map(|cell| number(cell).ok_or_else(|| wrong(cell))).transpose()
    }

    /// A column without gaps.
    pub fn column(&self, column: usize) -> Result<Vec<f64>> {
        let gap = |row: &Row| {
            Error::input(&row.place, format!("there is no value under `{}`", self.headers[column]))
        };
        self.rows.iter().map(|row| self.cell(row, column)?.ok_or_else(|| gap(row))).collect()
    }

    /// A column of times that rise.
    pub fn times(&self, column: usize) -> Result<Vec<f64>> {
        let times = self.column(column)?;
        match times.array_windows().position(|[earlier, later]| later <= earlier) {
            None => Ok(times),
            Some(row) => {
                let (earlier, later) = (times[row], times[row + 1]);
                let fault = if later < earlier { "runs backwards" } else { "stands still" };
                Err(Error::input(
                    &self.rows[row + 1].place,
                    format!("the time {fault}, from {earlier} to {later}"),
                ))
            }
        }
    }

    /// The rows that have a value in both columns.
    pub fn curve(&self, x: usize, y: usize) -> Result<Vec<(f64, f64)>> {
        let point = |row: &Row| Ok(self.cell(row, x)?.zip(self.cell(row, y)?));
        self.rows.iter().map(point).filter_map(Result::transpose).collect()
    }
}
