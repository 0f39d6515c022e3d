//! The content of a message or a tool result, which both agents store as a string or a list of blocks.

use std::borrow::Cow;
use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

/// A string becomes one block of type `text`. An object is one block, and `null` none.
#[derive(Default)]
pub struct Content<'a>(pub Vec<Block<'a>>);

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Block<'a> {
    #[serde(rename = "type", borrow)]
    pub block_type: Cow<'a, str>,
    #[serde(alias = "thinking")]
    pub text: Option<String>,
    #[serde(alias = "tool_use_id", borrow)]
    pub id: Cow<'a, str>,
    #[serde(borrow)]
    pub name: Cow<'a, str>,
    #[serde(borrow)]
    pub input: Option<&'a RawValue>,
    #[serde(borrow)]
    pub content: Content<'a>,
    pub is_error: Option<bool>,
}

impl Content<'_> {
    /// The text of each block. An image becomes a placeholder.
    pub fn into_texts(self) -> impl Iterator<Item = String> {
        self.0.into_iter().filter_map(Block::into_text)
    }

    pub fn into_text(self) -> String {
        self.into_texts().reduce(|text, next| text + "\n" + &next).unwrap_or_default()
    }
}

impl Block<'_> {
    pub fn into_text(self) -> Option<String> {
        if self.block_type.ends_with("image") { Some("[image]".into()) } else { self.text }
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Content<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // An untagged enum would buffer each value, and cannot hold a `RawValue`.
        deserializer.deserialize_any(ContentVisitor)
    }
}

struct ContentVisitor;

impl<'de> Visitor<'de> for ContentVisitor {
    type Value = Content<'de>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a string or a list of content blocks")
    }

    fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
        Ok(Content(vec![Block { block_type: "text".into(), text: Some(text.into()), ..Block::default() }]))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut sequence: A) -> Result<Self::Value, A::Error> {
        let mut blocks = Vec::new();
        while let Some(block) = sequence.next_element()? {
            blocks.push(block);
        }
        Ok(Content(blocks))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
        Ok(Content(vec![Block::deserialize(MapAccessDeserializer::new(map))?]))
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(Content::default())
    }
}

/// The text between `<tag>` and `</tag>`, trimmed.
pub fn extract_element<'a>(text: &'a str, tag: &str) -> Option<&'a str> {
    let (_, remainder) = text.split_once(&format!("<{tag}>"))?;
    Some(remainder.split_once(&format!("</{tag}>"))?.0.trim())
}
