//! Just enough of an HTTP server to take problems from the browser extension.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, Ipv6Addr, TcpListener, TcpStream};
use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::commands::output;
use crate::import::companion::Task;

const LARGEST_HEAD: u64 = 16 << 10;
const LARGEST_BODY: usize = 8 << 20;
/// How long the rest of a batch may keep us waiting.
const PATIENCE: Duration = Duration::from_secs(120);

/// Any web page can post to a local port, but a browser then names the page's origin.
const EXTENSION_ORIGINS: [&str; 3] =
    ["chrome-extension://", "moz-extension://", "safari-web-extension://"];

/// An HTTP status, and the reason for the user.
struct Refusal(&'static str, String);

impl From<io::Error> for Refusal {
    fn from(error: io::Error) -> Self {
        Self("400 Bad Request", error.to_string())
    }
}

/// Imports problems until the first one's batch is complete, or without end. Says whether all went well.
pub fn receive(port: u16, is_endless: bool, import: impl Fn(&Task) -> Result<()>) -> Result<bool> {
    let listeners = bind(port).with_context(|| format!("cannot listen on port {port}"))?;
    outln!("listening on {}: click Competitive Companion's button", listeners[0].local_addr()?);
    let (sender, tasks) = mpsc::channel();
    for listener in listeners {
        let sender = sender.clone();
        // A thread each, since browsers open connections that they never use.
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let sender = sender.clone();
                thread::spawn(move || serve(stream, &sender));
            }
        });
    }

    let (mut first, mut received, mut passed) = (None, 0, true);
    loop {
        let (task, stream) = match first {
            None => tasks.recv()?,
            Some(_) => {
                tasks.recv_timeout(PATIENCE).context("the rest of the batch did not arrive")?
            }
        };
        let imported = import(&task).inspect_err(output::error).is_ok();
        respond(&stream, if imported { "200 OK" } else { "409 Conflict" });
        passed &= imported;
        if !is_endless && *first.get_or_insert(task.batch.clone()) == task.batch {
            received += 1;
            if received >= task.batch_size() {
                return Ok(passed);
            }
        }
    }
}

/// A browser may take `localhost` for either loopback address, so the port must be ours on both.
fn bind(port: u16) -> io::Result<Vec<TcpListener>> {
    let first = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
    match TcpListener::bind((Ipv6Addr::LOCALHOST, first.local_addr()?.port())) {
        Ok(second) => Ok(vec![first, second]),
        Err(error) if error.kind() == io::ErrorKind::AddrInUse => Err(error),
        // The machine has no IPv6.
        Err(_) => Ok(vec![first]),
    }
}

fn serve(stream: TcpStream, tasks: &Sender<(Task, TcpStream)>) {
    let _ = stream.set_read_timeout(Some(Duration::from_secs(10)));
    if !matches!(stream.peek(&mut [0]), Ok(1)) {
        return;
    }
    match read_task(&stream) {
        Ok(task) => drop(tasks.send((task, stream))),
        Err(Refusal(status, reason)) => {
            output::warning(&format!("refused a request: {reason}"));
            respond(&stream, status);
            // Closing with unread input would reset the connection before the client has the reply.
            let _ = io::copy(&mut stream.take(2 * LARGEST_BODY as u64), &mut io::sink());
        }
    }
}

fn read_task(mut stream: &TcpStream) -> Result<Task, Refusal> {
    let mut reader = BufReader::new(stream).take(LARGEST_HEAD);
    let mut head = Vec::new();
    while !head.ends_with(b"\r\n\r\n") && reader.read_until(b'\n', &mut head)? > 0 {}
    let mut headers = [httparse::EMPTY_HEADER; 64];
    let mut request = httparse::Request::new(&mut headers);
    if !request.parse(&head).is_ok_and(|status| status.is_complete()) {
        return Err(Refusal("400 Bad Request", "its head is too long, or not HTTP".to_owned()));
    }
    let header = |name: &str| {
        let header =
            request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name))?;
        Some(String::from_utf8_lossy(header.value))
    };

    if let Some(origin) =
        header("origin").filter(|it| !EXTENSION_ORIGINS.iter().any(|scheme| it.starts_with(scheme)))
    {
        return Err(Refusal("403 Forbidden", format!("it comes from the web page {origin:?}")));
    } else if request.method != Some("POST") {
        return Err(Refusal("405 Method Not Allowed", "it is not a POST".to_owned()));
    }
    let Some(length) = header("content-length").and_then(|text| text.trim().parse::<usize>().ok())
    else {
        return Err(Refusal("411 Length Required", "it gives no length".to_owned()));
    };
    if length > LARGEST_BODY {
        return Err(Refusal("413 Content Too Large", format!("it is over {LARGEST_BODY} bytes")));
    } else if header("expect").is_some() {
        stream.write_all(b"HTTP/1.1 100 Continue\r\n\r\n")?;
    }
    let mut body = vec![0; length];
    reader.into_inner().read_exact(&mut body)?;
    Task::parse(&body).map_err(|error| Refusal("400 Bad Request", format!("{error:#}")))
}

fn respond(mut stream: &TcpStream, status: &str) {
    let reply = format!("HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
    let _ = stream.write_all(reply.as_bytes());
    let _ = stream.shutdown(std::net::Shutdown::Write);
}
