//! Patterns and other whole documents, whose shapes the caller knows.

use patternd_model::PatternId;
use rusqlite::{OptionalExtension, Row};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Result, Store, Transaction};

impl Store {
    pub fn document<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        let query = "SELECT document FROM documents WHERE name = ?";
        let text: Option<String> =
            self.connection.query_row(query, [name], |row| row.get(0)).optional()?;
        Ok(text.as_deref().map(serde_json::from_str).transpose()?)
    }

    pub fn patterns<T: DeserializeOwned>(&self) -> Result<Vec<T>> {
        let mut query = self.connection.prepare("SELECT document FROM patterns")?;
        query.query_and_then([], |row| parse(row, 0))?.collect()
    }
}

impl Transaction<'_> {
    pub fn put_document(&self, name: &str, document: &impl Serialize) -> Result<()> {
        let mut put = self.connection.prepare_cached("REPLACE INTO documents VALUES (?, ?)")?;
        put.execute((name, serde_json::to_string(document)?))?;
        Ok(())
    }

    pub fn put_pattern(&self, id: &PatternId, document: &impl Serialize) -> Result<()> {
        let mut put = self.connection.prepare_cached("REPLACE INTO patterns VALUES (?, ?)")?;
        put.execute((id.as_str(), serde_json::to_string(document)?))?;
        Ok(())
    }

    pub fn remove_pattern(&self, id: &PatternId) -> Result<()> {
        self.connection.execute("DELETE FROM patterns WHERE id = ?", [id.as_str()])?;
        Ok(())
    }
}

pub(crate) fn text<'a>(row: &'a Row, column: usize) -> Result<&'a str> {
    Ok(row.get_ref(column)?.as_str().map_err(rusqlite::Error::from)?)
}

pub(crate) fn parse<T: DeserializeOwned>(row: &Row, column: usize) -> Result<T> {
    Ok(serde_json::from_str(text(row, column)?)?)
}
