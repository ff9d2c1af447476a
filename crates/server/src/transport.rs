//! Carries messages between stdio and the tower-lsp service.
//!
//! This stands in for `tower_lsp::Server`, which stops at the first malformed message, keeps
//! reading after `exit`, and lets four slow requests hold up the edits behind them.

use std::future::pending;
use std::io;
use std::process::ExitCode;
use std::time::Duration;

use futures::{FutureExt, Sink, SinkExt, Stream, StreamExt};
use serde::Serialize;
use serde_json::Value;
use tokio::io::AsyncWriteExt;
use tokio::sync::mpsc;
use tower_lsp::jsonrpc::{Error, Id, Request, Response};
use tower_lsp::{ClientSocket, LspService};
use tower_service::Service;

use crate::backend::Backend;
use crate::{framing, worker};

/// How long answers that are still owed may delay the exit.
const EXIT_GRACE: Duration = Duration::from_secs(2);
const EDITOR_POLL: Duration = Duration::from_secs(1);
/// Messages read ahead of the one being handled.
const READ_AHEAD: usize = 64;

type Answers = mpsc::UnboundedSender<Response>;

enum Incoming {
    /// A request or a notification.
    Call(Request),
    /// The editor's reply to a request of ours.
    Reply(Response),
    /// Holds the error to answer with.
    Malformed(Response),
}

pub(crate) async fn serve(mut service: LspService<Backend>, socket: ClientSocket) -> ExitCode {
    let (calls, replies) = socket.split();
    let (answers, owed) = mpsc::unbounded_channel();
    let mut writer = tokio::spawn(write_output(calls, owed));
    tokio::select! {
        () = handle_input(&mut service, replies, answers) => {
            let _ = tokio::time::timeout(EXIT_GRACE, writer).await;
        }
        _ = &mut writer => {}
    }
    if service.inner().is_shut_down() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// Returns when there is no editor left to serve.
async fn handle_input(
    service: &mut LspService<Backend>,
    mut replies: impl Sink<Response> + Unpin,
    answers: Answers,
) {
    let mut input = read_input();
    let mut editor_death = pending().boxed();
    loop {
        let message = tokio::select! {
            message = input.recv() => message,
            () = &mut editor_death => None,
        };
        match message {
            None => return,
            Some(Incoming::Call(call)) if call.method() == "exit" => return,
            Some(Incoming::Call(call)) => {
                if let Some(process) = editor_process(&call) {
                    editor_death = death_of(process).boxed();
                }
                dispatch(service, call, &answers);
            }
            Some(Incoming::Reply(reply)) => drop(replies.send(reply).await),
            Some(Incoming::Malformed(error)) => drop(answers.send(error)),
        }
    }
}

/// Runs the handler up to its first `.await` before the next message is looked at, which keeps
/// edits and the requests that depend on them in order.
fn dispatch(service: &mut LspService<Backend>, call: Request, answers: &Answers) {
    let answers = answers.clone();
    let handler = service.call(call);
    let mut handler = Box::pin(async move {
        if let Ok(Some(answer)) = handler.await {
            let _ = answers.send(answer);
        }
    });
    if worker::survive(|| handler.as_mut().now_or_never().is_none()) == Some(true) {
        tokio::spawn(handler);
    }
}

fn read_input() -> mpsc::Receiver<Incoming> {
    let (sender, receiver) = mpsc::channel(READ_AHEAD);
    worker::spawn("stdin", move || {
        let mut stdin = io::stdin().lock();
        while let Ok(Some(body)) = framing::read(&mut stdin)
            && sender.blocking_send(decode(&body)).is_ok()
        {}
    });
    receiver
}

fn decode(body: &[u8]) -> Incoming {
    let malformed = |id, error| Incoming::Malformed(Response::from_error(id, error));
    let Ok(mut message) = serde_json::from_str::<Value>(&String::from_utf8_lossy(body)) else {
        return malformed(Id::Null, Error::parse_error());
    };
    if message.get("method").is_none() {
        let invalid = |_| malformed(Id::Null, Error::invalid_request());
        return serde_json::from_value(message).map_or_else(invalid, Incoming::Reply);
    }
    // tower-lsp refuses parameters where it expects none, even the empty ones that editors send.
    let takes_none = ["shutdown", "uelint/rules"].iter().any(|name| message["method"] == *name);
    if takes_none && let Some(fields) = message.as_object_mut() {
        fields.remove("params");
    }
    let id = serde_json::from_value(message["id"].clone()).unwrap_or(Id::Null);
    let invalid = |_| malformed(id, Error::invalid_request());
    serde_json::from_value(message).map_or_else(invalid, Incoming::Call)
}

/// Ends when no answer is owed any more, or stdout is closed.
async fn write_output(
    mut calls: impl Stream<Item = Request> + Unpin,
    mut answers: mpsc::UnboundedReceiver<Response>,
) -> io::Result<()> {
    let mut stdout = tokio::io::stdout();
    loop {
        let frame = tokio::select! {
            // Diagnostics published before an answer was computed reach the editor before it.
            biased;
            Some(call) = calls.next() => encode(&call)?,
            answer = answers.recv() => match answer {
                Some(answer) => encode(&answer)?,
                None => return Ok(()),
            },
        };
        stdout.write_all(frame.as_bytes()).await?;
        stdout.flush().await?;
    }
}

fn encode(message: &impl Serialize) -> io::Result<String> {
    Ok(framing::frame(&serde_json::to_string(message)?))
}

/// The editor's process, if `call` names one that we can see. From a container or WSL we cannot.
fn editor_process(call: &Request) -> Option<process_alive::Pid> {
    let params = call.params().filter(|_| call.method() == "initialize")?;
    let process = u32::try_from(params.get("processId")?.as_u64()?).ok()?.into();
    process_alive::state(process).is_alive().then_some(process)
}

/// A crashed editor's other children may hold our stdin open, so its end is not enough to go by.
async fn death_of(process: process_alive::Pid) {
    // Windows calls a process dead only while someone holds a handle to it, and unknown after that.
    while process_alive::state(process).is_alive() {
        tokio::time::sleep(EDITOR_POLL).await;
    }
}
