//! Runs blocking jobs on the plugin's own threads, so that libuv's pool stays free for dsh.

use napi::Env;
use napi::bindgen_prelude::{Object, ToNapiValue};
use napi_derive::napi;
use prolong_core::task::{CancellationToken, SHARED_WORKERS, catch_panic};

use crate::to_napi_error;

/// A JavaScript promise.
pub type AsyncResult<'env> = napi::Result<Object<'env>>;

pub fn spawn_promise<'env, T: ToNapiValue + Send + 'static>(
    env: &'env Env,
    job: impl FnOnce() -> prolong_core::Result<T> + Send + 'static,
) -> AsyncResult<'env> {
    let (deferred, promise) = env.create_deferred()?;
    SHARED_WORKERS.spawn_job(move || {
        let result = catch_panic(job).flatten();
        deferred.resolve(move |_| result.map_err(to_napi_error));
    });
    Ok(promise)
}

/// Cancels one call.
#[napi]
#[derive(Default)]
pub struct Cancellation(pub(crate) CancellationToken);

#[napi]
impl Cancellation {
    #[napi(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Returns `false` if the call has started to write, in which case it completes.
    #[napi]
    pub fn cancel(&self) -> bool {
        self.0.cancel()
    }
}
