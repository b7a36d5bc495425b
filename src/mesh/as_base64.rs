//! Bytes as JSON holds them, for `#[serde(with)]`.

use base64::display::Base64Display;
use base64::prelude::{BASE64_STANDARD, Engine};
use bytes::Bytes;
use serde::{Deserialize, Deserializer, Serializer};

pub fn serialize<S: Serializer>(bytes: &Bytes, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&Base64Display::new(bytes, &BASE64_STANDARD))
}

pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Bytes, D::Error> {
    let decoded = BASE64_STANDARD.decode(String::deserialize(deserializer)?);
    decoded.map(Bytes::from).map_err(serde::de::Error::custom)
}
