//! Asks the client for its roots, the directories that it has open.

#![expect(deprecated, reason = "clients that start a server in the home directory name the project in no other way")]

use std::path::PathBuf;
use std::time::Duration;

use rmcp::RoleServer;
use rmcp::model::{CallToolRequestParams, InputRequest, InputRequiredResult, ListRootsRequest, ListRootsResult};
use rmcp::service::RequestContext;
use url::Url;

const INPUT_KEY: &str = "roots";
const ROOTS_TIMEOUT: Duration = Duration::from_secs(5);

pub enum Roots {
    Known(Vec<PathBuf>),
    /// From protocol 2026-07-28, the client supplies its roots by repeating the call after this result.
    Requested(InputRequiredResult),
}

pub async fn request_roots(request: &CallToolRequestParams, context: &RequestContext<RoleServer>) -> Roots {
    if context.client_capabilities().is_none_or(|capabilities| capabilities.roots.is_none()) {
        return Roots::Known(Vec::new());
    }
    let result: Option<ListRootsResult> = if context.protocol_version().is_none_or(|version| version.has_initialize()) {
        tokio::time::timeout(ROOTS_TIMEOUT, context.peer.list_roots()).await.ok().and_then(Result::ok)
    } else if let Some(responses) = &request.input_responses {
        responses.get(INPUT_KEY).and_then(|response| serde_json::from_value(response.clone()).ok())
    } else {
        let input_request = (INPUT_KEY.into(), InputRequest::ListRoots(ListRootsRequest::default()));
        return Roots::Requested(InputRequiredResult::from_input_requests([input_request].into()));
    };
    let roots = result.map(|result| result.roots).unwrap_or_default();
    Roots::Known(roots.iter().filter_map(|root| Url::parse(&root.uri).ok()?.to_file_path().ok()).collect())
}
