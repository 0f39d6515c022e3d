//! Converts between the protocol's types and those of [`McpSession`].

use std::sync::Arc;

use prolong_core::interface::Reply;
use prolong_core::interface::mcp::{INSTRUCTIONS, McpCall, McpSession, McpTool};
use prolong_core::task::CancellationToken;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool, ToolAnnotations,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::Value;

use super::roots::{Roots, request_roots};

pub struct Server {
    session: Arc<McpSession>,
}

impl Server {
    pub fn new(session: McpSession) -> Self {
        Self { session: session.into() }
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("prolong", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _request: Option<PaginatedRequestParams>,
        _context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let mut tools = Vec::new();
        for tool in self.session.list_tools() {
            let definition = self.session.get_definition(tool);
            let schema = definition.parameters.as_object().cloned().unwrap_or_default();
            let annotations = ToolAnnotations::new().read_only(tool == McpTool::Recall).open_world(false);
            tools.push(Tool::new(tool.as_str(), definition.description, schema).with_annotations(annotations));
        }
        Ok(ListToolsResult::with_all_items(tools))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let Some(tool) = self.session.list_tools().into_iter().find(|tool| tool.as_str() == request.name) else {
            return Err(ErrorData::invalid_params(format!("unknown tool {:?}", request.name), None));
        };
        let mut roots = Vec::new();
        if self.session.uses_roots() {
            match request_roots(&request, &context).await {
                Roots::Known(known_roots) => roots = known_roots,
                Roots::Requested(input_request) => return Ok(input_request.into()),
            }
        }
        let cancellation = CancellationToken::default();
        let call = McpCall {
            tool,
            arguments: Value::Object(request.arguments.unwrap_or_default()),
            roots,
            client_name: context.client_info().map(|client| client.name),
            cancellation: cancellation.clone(),
        };
        let session = self.session.clone();
        let task = tokio::task::spawn_blocking(move || session.run_call(call));
        let Some(result) = context.ct.run_until_cancelled(task).await else {
            cancellation.cancel();
            return Err(ErrorData::internal_error("the call was cancelled", None));
        };
        let Reply { text, is_error, .. } =
            result.map_err(|error| ErrorData::internal_error(error.to_string(), None))?;
        let content = vec![ContentBlock::text(text)];
        Ok(if is_error { CallToolResult::error(content) } else { CallToolResult::success(content) }.into())
    }
}
