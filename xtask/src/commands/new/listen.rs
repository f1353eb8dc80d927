//! Receives problems from the browser extension, on a local port.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, TcpListener, TcpStream};
use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};

use super::http::{self, Refusal};
use crate::commands::output;
use crate::import::companion::Task;

/// How long to wait for the next problem of a batch.
const BATCH_TIMEOUT: Duration = Duration::from_secs(120);
const READ_TIMEOUT: Duration = Duration::from_secs(10);

/// How long to listen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Until {
    FirstBatchEnds,
    Stopped,
}

/// A problem that has arrived, with the connection that waits for the reply.
#[derive(Debug)]
struct Request {
    task: Task,
    stream: TcpStream,
}

/// Calls `import` for each problem that arrives. Returns whether every call succeeded.
pub fn receive(port: u16, until: Until, import: impl Fn(&Task) -> Result<()>) -> Result<bool> {
    let listeners = bind(port).with_context(|| {
        format!(
            "cannot listen on port {port} (stop the program that listens there, \
             or pass --listen PORT and add that port in Competitive Companion)"
        )
    })?;
    outln!("listening on {}: click Competitive Companion's button", listeners[0].local_addr()?);
    let (sender, requests) = mpsc::channel();
    for listener in listeners {
        let sender = sender.clone();
        thread::spawn(move || accept_connections(&listener, &sender));
    }

    let mut first_batch = None;
    let mut received_of_batch = 0;
    let mut all_imported = true;
    loop {
        let Request { task, stream } = if first_batch.is_some() {
            requests.recv_timeout(BATCH_TIMEOUT).context(
                "the rest of the batch did not arrive from Competitive Companion \
                 (listen again, and send the missing problems)",
            )?
        } else {
            requests.recv()?
        };

        match import(&task) {
            Ok(()) => http::respond(&stream, "200 OK"),
            Err(error) => {
                output::error(&error);
                http::respond(&stream, "409 Conflict");
                all_imported = false;
            }
        }
        if until == Until::Stopped {
            continue;
        }

        let awaited_batch = first_batch.get_or_insert(task.batch.clone());
        if task.batch == *awaited_batch {
            received_of_batch += 1;
            if received_of_batch >= task.batch_size() {
                return Ok(all_imported);
            }
        }
    }
}

/// A browser may take `localhost` for either loopback address, so the port must be ours on both.
fn bind(port: u16) -> io::Result<Vec<TcpListener>> {
    let ipv4 = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
    match TcpListener::bind((Ipv6Addr::LOCALHOST, ipv4.local_addr()?.port())) {
        Ok(ipv6) => Ok(vec![ipv4, ipv6]),
        Err(error) if error.kind() == io::ErrorKind::AddrInUse => Err(error),
        // The machine has no IPv6.
        Err(_) => Ok(vec![ipv4]),
    }
}

/// Each connection gets a thread, since browsers open connections that they never use.
fn accept_connections(listener: &TcpListener, requests: &Sender<Request>) {
    for stream in listener.incoming().flatten() {
        let requests = requests.clone();
        thread::spawn(move || serve(stream, &requests));
    }
}

fn serve(stream: TcpStream, requests: &Sender<Request>) {
    _ = stream.set_read_timeout(Some(READ_TIMEOUT));
    let has_sent_anything = matches!(stream.peek(&mut [0]), Ok(1));
    if !has_sent_anything {
        return;
    }

    match read_task(&stream) {
        // Sending fails only once the command has stopped listening.
        Ok(task) => _ = requests.send(Request { task, stream }),
        Err(refusal) => {
            output::warning(&format!("refused a request: {}", refusal.reason));
            http::refuse(&stream, &refusal);
        }
    }
}

fn read_task(stream: &TcpStream) -> Result<Task, Refusal> {
    let body = http::read_post(stream)?;
    Task::parse(&body).map_err(|error| Refusal::bad_request(format!("{error:#}")))
}
