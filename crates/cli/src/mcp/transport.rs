//! Carries messages over stdio. Unlike the SDK's transport, it answers a request that it cannot parse.

use std::io;
use std::sync::Arc;

use prolong_core::Result;
use prolong_core::interface::mcp_message::{MAX_MESSAGE_BYTES, check_message_size, find_request_id, parse_message};
use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::{ErrorData, RoleServer};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader, Stdout};
use tokio::sync::{Mutex, mpsc};

const INPUT_BUFFER_BYTES: usize = 64 << 10;

pub struct StdioTransport {
    receiver: mpsc::Receiver<ClientJsonRpcMessage>,
    stdout: Arc<Mutex<Stdout>>,
}

/// Also returns the future that feeds the transport. It ends with stdin, or at a message that is too large.
pub fn open_transport() -> (StdioTransport, impl Future<Output = Result<()>>) {
    let (sender, receiver) = mpsc::channel(1);
    let stdout = Arc::new(Mutex::new(tokio::io::stdout()));
    (StdioTransport { receiver, stdout: stdout.clone() }, read_messages(sender, stdout))
}

impl Transport<RoleServer> for StdioTransport {
    type Error = io::Error;

    fn send(&mut self, message: ServerJsonRpcMessage) -> impl Future<Output = io::Result<()>> + Send + 'static {
        write_message(self.stdout.clone(), message)
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        self.receiver.recv().await
    }

    async fn close(&mut self) -> io::Result<()> {
        self.stdout.lock().await.flush().await
    }
}

async fn read_messages(sender: mpsc::Sender<ClientJsonRpcMessage>, stdout: Arc<Mutex<Stdout>>) -> Result<()> {
    let mut stdin = BufReader::with_capacity(INPUT_BUFFER_BYTES, tokio::io::stdin());
    loop {
        let mut line = Vec::new();
        // A read error ends the input as end-of-file does.
        let Ok(1..) = (&mut stdin).take(MAX_MESSAGE_BYTES as u64 + 1).read_until(b'\n', &mut line).await else {
            return Ok(());
        };
        check_message_size(&line)?;
        let is_connected = match parse_message(&line) {
            Ok(message) => sender.send(message).await.is_ok(),
            Err(error) => {
                let Some(id) = find_request_id(&line) else { continue };
                let reply = ServerJsonRpcMessage::error(ErrorData::invalid_request(error.to_string(), None), Some(id));
                write_message(stdout.clone(), reply).await.is_ok()
            }
        };
        if !is_connected {
            return Ok(());
        }
    }
}

async fn write_message(stdout: Arc<Mutex<Stdout>>, message: ServerJsonRpcMessage) -> io::Result<()> {
    let mut line = serde_json::to_vec(&message)?;
    line.push(b'\n');
    let mut stdout = stdout.lock().await;
    stdout.write_all(&line).await?;
    stdout.flush().await
}
