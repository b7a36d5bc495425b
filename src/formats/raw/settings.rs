//! The `key=value` settings of a dump or a declaration, which may come in any order.

use std::fmt::{self, Display};

use crate::error::Error;
use crate::named::Named;
use crate::shapes::param::{escaped, pairs};
use crate::words::{quoted, suggestion};

#[derive(Default)]
pub struct Settings(Vec<(String, String)>);

impl Settings {
    pub fn parse(text: &str) -> Result<Self, Error> {
        pairs(text).map(Self)
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(key, _)| key.as_str())
    }

    /// Removes a setting and reads it. Of two with one key, the later counts.
    pub fn take<T>(
        &mut self,
        key: &str,
        read: impl Fn(&str, &str) -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        let last = self.take_all(|own| (own == key).then_some(())).pop();
        last.map(|((), text)| read(key, &text)).transpose()
    }

    /// Removes the settings whose keys have a meaning, in their order.
    pub fn take_all<T>(&mut self, meaning: impl Fn(&str) -> Option<T>) -> Vec<(T, String)> {
        let taken = self.0.extract_if(.., |(key, _)| meaning(key).is_some());
        taken.filter_map(|(key, text)| Some((meaning(&key)?, text))).collect()
    }

    /// Refuses whatever has not been taken.
    pub fn finish(self, owner: &str, keys: &[&str]) -> Result<(), Error> {
        match self.0.first() {
            Some((key, _)) => Err(unknown_setting(owner, key, keys)),
            None => Ok(()),
        }
    }

    pub fn put(&mut self, key: &str, value: Option<impl Display>) {
        self.0.extend(value.map(|value| (key.into(), value.to_string())));
    }

    pub fn put_unless<T: Display + PartialEq>(&mut self, key: &str, value: T, default: T) {
        self.put(key, (value != default).then_some(value));
    }
}

impl Display for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let each = self.0.iter().map(|(key, value)| format!("{key}={}", escaped(value)));
        f.write_str(&Vec::from_iter(each).join(","))
    }
}

/// `keys` are those that `owner` does have.
pub fn unknown_setting(owner: &str, key: &str, keys: &[&str]) -> Error {
    Error::invalid(format!("{owner} has no setting {}. {}", quoted(key), suggestion(key, keys)))
}

pub fn choice<T: Named>(key: &str, text: &str) -> Result<T, Error> {
    let unknown = || format!("{key} cannot be {}. {}", quoted(text), suggestion(text, &T::names()));
    T::from_name(text).ok_or_else(|| Error::invalid(unknown()))
}

/// In decimal, or in hex after `0x`.
pub fn whole_number<T: TryFrom<i128>>(key: &str, text: &str) -> Result<T, Error> {
    let digits = text.trim().to_ascii_lowercase();
    let number = match digits.strip_prefix("0x") {
        Some(hex) => i128::from_str_radix(hex, 16),
        None => digits.parse(),
    };
    let refusal = |why: &str| Error::invalid(format!("{key} {why} {}", quoted(text)));
    let number = number.map_err(|_| refusal("must be a whole number, not"))?;
    T::try_from(number).map_err(|_| refusal("cannot be"))
}
