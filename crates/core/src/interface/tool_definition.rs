//! A tool as the model is offered it. The schema is generated from the type of its arguments.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::Serialize;
use serde_json::{Map, Value, json};

/// The keywords that every supported host accepts, in the order that the model receives them.
const SCHEMA_KEYWORDS: [&str; 4] = ["type", "items", "enum", "description"];

#[derive(Serialize)]
pub struct ToolDefinition {
    pub name: String,
    pub description: &'static str,
    pub parameters: Value,
}

impl ToolDefinition {
    pub(super) fn new<Arguments: JsonSchema>(name: &str, description: &'static str, required: &[&str]) -> Self {
        let settings = SchemaSettings::openapi3().with(|settings| settings.inline_subschemas = true);
        let schema = settings.into_generator().into_root_schema_for::<Arguments>().to_value();
        let mut properties = Map::new();
        for (name, property) in schema["properties"].as_object().into_iter().flatten() {
            properties.insert(name.clone(), simplify_schema(property));
        }
        let parameters = json!({ "type": "object", "properties": properties, "required": required });
        Self { name: name.into(), description: description.trim_end(), parameters }
    }

    pub fn to_json(&self) -> String {
        json!(self).to_string()
    }
}

fn simplify_schema(schema: &Value) -> Value {
    let mut simplified = Map::new();
    for keyword in SCHEMA_KEYWORDS {
        let value = match (keyword, schema.get(keyword)) {
            (_, None) => continue,
            ("items", Some(items)) => simplify_schema(items),
            ("enum", Some(Value::Array(values))) => values.iter().filter(|value| !value.is_null()).cloned().collect(),
            (_, Some(value)) => value.clone(),
        };
        simplified.insert(keyword.into(), value);
    }
    simplified.into()
}
