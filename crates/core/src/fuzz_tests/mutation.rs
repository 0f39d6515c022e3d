//! Random edits of a valid sample.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

/// Delimiters, boundary numbers, and characters whose UTF-8 length is not 1 or changes with their letter case.
const TOKENS: &str = "税,🦊,İ,ß,\u{301},\u{feff},\u{2028},\u{3000},\u{a0},：,“,\0,\r,\n,\r\n,\t, ,\x1b[,\x1b[0m,\",',`,\\,\
                      $(,(,),[,],{,},<<,>,|,&,;,#,=,:,/,..,%,@,*,-,0,-1,4294967295,18446744073709551615,1e999,\
                      \n=== #,\n=== #end\n,␐,\n---\n,[REDACTED ";
const MAX_REPEATED_BYTES: usize = 8 << 10;

#[derive(Clone, Debug)]
pub enum Mutation {
    Truncate(Index),
    Flip(Index, u8),
    Delete(Index, usize),
    Insert(Index, &'static str),
    /// Overwrites bytes with the largest LEB128 integer of that length.
    Saturate(Index, usize),
    Splice {
        source: Index,
        length: usize,
        target: Index,
    },
    /// Repeating an opening delimiter produces deep nesting.
    Repeat {
        start: Index,
        length: usize,
        count: usize,
    },
}

pub fn generate_mutations() -> impl Strategy<Value = Vec<Mutation>> {
    let index = any::<Index>;
    let tokens: Vec<_> = TOKENS.split(',').chain([","]).collect();
    let mutation = prop_oneof![
        1 => index().prop_map(Mutation::Truncate),
        3 => (index(), 0..8u8).prop_map(|(offset, bit)| Mutation::Flip(offset, 1u8 << bit)),
        2 => (index(), 1..12usize).prop_map(|(offset, length)| Mutation::Delete(offset, length)),
        6 => (index(), select(tokens)).prop_map(|(offset, token)| Mutation::Insert(offset, token)),
        1 => (index(), 1..10usize).prop_map(|(offset, length)| Mutation::Saturate(offset, length)),
        2 => (index(), 1..80usize, index()).prop_map(|(source, length, target)| Mutation::Splice { source, length, target }),
        1 => (index(), 1..12usize, 2..1500usize).prop_map(|(start, length, count)| Mutation::Repeat { start, length, count }),
    ];
    prop::collection::vec(mutation, 1..5)
}

pub fn mutate_bytes(sample: &[u8], mutations: &[Mutation]) -> Vec<u8> {
    let mut bytes = sample.to_vec();
    for mutation in mutations {
        let byte_count = bytes.len();
        let get_range = |start: &Index, length: usize| {
            let start = start.index(byte_count + 1);
            start..byte_count.min(start + length)
        };
        let (range, replacement) = match mutation {
            Mutation::Truncate(offset) => (get_range(offset, byte_count), Vec::new()),
            Mutation::Flip(offset, mask) => {
                (get_range(offset, 1), bytes[get_range(offset, 1)].iter().map(|byte| byte ^ mask).collect())
            }
            Mutation::Delete(offset, length) => (get_range(offset, *length), Vec::new()),
            Mutation::Insert(offset, token) => (get_range(offset, 0), token.as_bytes().to_vec()),
            Mutation::Saturate(offset, length) => {
                (get_range(offset, *length), [vec![0xff; length - 1], vec![0x0f]].concat())
            }
            Mutation::Splice { source, length, target } => {
                (get_range(target, 0), bytes[get_range(source, *length)].to_vec())
            }
            Mutation::Repeat { start, length, count } => {
                let count = (*count).min(MAX_REPEATED_BYTES / length);
                (get_range(start, 0), bytes[get_range(start, *length)].repeat(count))
            }
        };
        bytes.splice(range, replacement);
    }
    bytes
}

pub fn mutate_text(sample: &str, mutations: &[Mutation]) -> String {
    String::from_utf8_lossy(&mutate_bytes(sample.as_bytes(), mutations)).into()
}

/// Generates a mutation of one of `samples`.
pub fn generate_text(samples: &'static [&'static str]) -> impl Strategy<Value = String> {
    (select(samples), generate_mutations()).prop_map(|(sample, mutations)| mutate_text(sample, &mutations))
}

/// Mutates the scalar at `index` and keeps `document` valid JSON, so that the mutation reaches the code after parsing.
pub fn mutate_json(document: &mut Value, index: Index, mutations: &[Mutation]) {
    let mut pending = vec![document];
    let mut scalars = Vec::new();
    while let Some(value) = pending.pop() {
        match value {
            Value::Array(items) => pending.extend(items),
            Value::Object(fields) => pending.extend(fields.values_mut()),
            scalar => scalars.push(scalar),
        }
    }
    let scalar = scalars.swap_remove(index.index(scalars.len()));
    *scalar = match (&*scalar, &mutations[0]) {
        (_, Mutation::Saturate(choice, _)) => {
            choice.get(&[json!(null), json!([]), json!({}), json!(-1), json!(u64::MAX), json!("")]).clone()
        }
        (Value::String(text), _) => mutate_text(text, mutations).into(),
        (other, _) => serde_json::from_str(&mutate_text(&other.to_string(), mutations)).unwrap_or(json!(u32::MAX)),
    };
}
