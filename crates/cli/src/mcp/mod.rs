//! `prolong mcp`: serves the `memory` and `recall` tools over stdio. Only protocol messages go to stdout.

mod roots;
mod server;
mod transport;

use std::time::Duration;

use prolong_core::interface::mcp::McpSession;
use prolong_core::{Error, Result};
use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;

use self::server::Server;
use self::transport::open_transport;
use crate::context::Context;

/// How long running calls may continue after stdin closes. The SDK alone would wait five seconds.
const DRAIN_TIMEOUT: Duration = Duration::from_secs(1);

pub fn serve_stdio(context: &Context) -> Result<()> {
    let session =
        McpSession::new(context.engine.clone(), context.options.project.clone(), std::env::current_dir().ok())?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let result = runtime.block_on(serve_until_closed(Server::new(session)));
    // An index build may still run. It is safe to interrupt, and the exit of the process releases its lock.
    runtime.shutdown_background();
    result
}

async fn serve_until_closed(server: Server) -> Result<()> {
    let (transport, read_input) = open_transport();
    let mut input_result = Ok(());
    let forward_input = async {
        input_result = read_input.await;
        tokio::time::sleep(DRAIN_TIMEOUT).await;
    };
    let serve_requests = async {
        match server.serve(transport).await {
            Ok(service) => service.waiting().await.map(drop).map_err(Error::internal),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(Error::malformed_argument("MCP handshake", error)),
        }
    };
    let server_result = tokio::select! {
        () = forward_input => Ok(()),
        result = serve_requests => result,
    };
    input_result.and(server_result)
}
