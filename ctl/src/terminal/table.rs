//! Aligned columns, of which one gives way when the terminal is narrow.

use super::{Text, dim, plain};

const GUTTER: &str = "  ";
const NARROWEST_WRAP: usize = 16;

#[derive(Clone, Copy)]
pub enum Column {
    Left(&'static str),
    Right(&'static str),
    /// Takes the room that the others leave, and wraps inside it.
    Wrapping(&'static str),
}

pub struct Table {
    columns: Vec<Column>,
    rows: Vec<Vec<Text>>,
}

impl Table {
    /// Has a header row unless every title is empty.
    pub fn new(columns: impl Into<Vec<Column>>) -> Self {
        let columns = columns.into();
        let title = |&(Column::Left(title) | Column::Right(title) | Column::Wrapping(title))| title;
        let header: Vec<_> = columns.iter().map(title).map(dim).collect();
        let titled = header.iter().any(|title| title.width() > 0);
        Self { columns, rows: titled.then_some(header).into_iter().collect() }
    }

    pub fn row(&mut self, cells: impl Into<Vec<Text>>) {
        self.rows.push(cells.into());
    }

    pub(super) fn lay_out(&self, width: usize) -> Vec<Text> {
        let widths = self.widths(width);
        self.rows.iter().flat_map(|row| self.lay_out_row(row, &widths)).collect()
    }

    fn widths(&self, total: usize) -> Vec<usize> {
        let widest = |index: usize| {
            self.rows.iter().filter_map(|row| row.get(index)).map(Text::width).max().unwrap_or(0)
        };
        let mut widths: Vec<_> = (0..self.columns.len()).map(widest).collect();
        let needed = widths.iter().sum::<usize>() + GUTTER.len() * widths.len().saturating_sub(1);
        let wrapping = self.columns.iter().position(|column| matches!(column, Column::Wrapping(_)));
        if let Some(index) = wrapping {
            let left = widths[index].saturating_sub(needed.saturating_sub(total));
            widths[index] = left.max(NARROWEST_WRAP.min(widths[index]));
        }
        widths
    }

    fn lay_out_row(&self, row: &[Text], widths: &[usize]) -> Vec<Text> {
        let cell_lines = |((cell, column), &width): ((&Text, &Column), &usize)| match column {
            Column::Wrapping(_) => cell.wrap(width),
            Column::Left(_) | Column::Right(_) => vec![cell.truncate(width)],
        };
        let cells: Vec<_> = row.iter().zip(&self.columns).zip(widths).map(cell_lines).collect();
        let height = cells.iter().map(Vec::len).max().unwrap_or(0);
        let line = |number: usize| {
            let mut line = Text::default();
            for ((lines, column), width) in cells.iter().zip(&self.columns).zip(widths) {
                let cell = lines.get(number).cloned().unwrap_or_default();
                let padding = plain(" ".repeat(width.saturating_sub(cell.width())));
                line = match column {
                    Column::Right(_) => line + padding + cell + GUTTER,
                    Column::Left(_) | Column::Wrapping(_) => line + cell + padding + GUTTER,
                };
            }
            line
        };
        (0..height).map(line).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_line_up_around_wide_characters() {
        let mut table = Table::new([Column::Wrapping("TITLE"), Column::Right("N")]);
        table.row([plain("用 pnpm 安装依赖 别用 npm"), plain(12)]);
        table.row([plain("short"), plain(3)]);
        let lines: Vec<_> = table.lay_out(20).iter().map(|line| line.render(false)).collect();
        let lines: Vec<_> = lines.iter().map(|line| line.trim_end()).collect();
        let expected =
            ["TITLE              N", "用 pnpm 安装依赖  12", "别用 npm", "short              3"];
        assert_eq!(lines, expected);
    }
}
