//! Just enough HTTP to take one POST from a browser extension, within limits, and to reply to it.
//!
//! httparse reads the head. The rest is too little to be worth the build time of a server crate.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpStream};

const MAX_HEAD_BYTES: u64 = 16 << 10;
const MAX_HEADERS: usize = 64;
const MAX_BODY_BYTES: usize = 8 << 20;

/// Any web page can post to a local port, but a browser then names the page's origin.
const EXTENSION_SCHEMES: [&str; 3] =
    ["chrome-extension://", "moz-extension://", "safari-web-extension://"];

/// Why a request is not accepted.
#[derive(Debug)]
pub struct Refusal {
    /// The HTTP status for the client.
    status: &'static str,
    /// The explanation for the user.
    pub reason: String,
}

impl Refusal {
    fn new(status: &'static str, reason: impl Into<String>) -> Self {
        Self { status, reason: reason.into() }
    }

    pub fn bad_request(reason: impl Into<String>) -> Self {
        Self::new("400 Bad Request", reason)
    }
}

impl From<io::Error> for Refusal {
    fn from(error: io::Error) -> Self {
        Self::bad_request(error.to_string())
    }
}

/// Reads a request, and returns its body.
pub fn read_post(mut stream: &TcpStream) -> Result<Vec<u8>, Refusal> {
    let mut reader = BufReader::new(stream);
    let head = read_head(&mut reader)?;
    let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
    let mut request = httparse::Request::new(&mut headers);
    if !request.parse(&head).is_ok_and(|status| status.is_complete()) {
        return Err(Refusal::bad_request("its head is too long, or not HTTP"));
    }

    check_origin_and_method(&request)?;
    let length = body_length(&request)?;
    if header(&request, "expect").is_some() {
        stream.write_all(b"HTTP/1.1 100 Continue\r\n\r\n")?;
    }

    let mut body = vec![0; length];
    reader.read_exact(&mut body)?;
    Ok(body)
}

/// Reads up to the empty line that ends the headers, or up to the limit.
fn read_head(reader: impl BufRead) -> io::Result<Vec<u8>> {
    let mut reader = reader.take(MAX_HEAD_BYTES);
    let mut head = Vec::new();
    while !head.ends_with(b"\r\n\r\n") {
        if reader.read_until(b'\n', &mut head)? == 0 {
            break;
        }
    }
    Ok(head)
}

fn check_origin_and_method(request: &httparse::Request) -> Result<(), Refusal> {
    if let Some(origin) = header(request, "origin")
        && !EXTENSION_SCHEMES.iter().any(|scheme| origin.starts_with(scheme))
    {
        return Err(Refusal::new(
            "403 Forbidden",
            format!("it comes from the web page {origin:?}"),
        ));
    }
    if request.method != Some("POST") {
        return Err(Refusal::new("405 Method Not Allowed", "it is not a POST"));
    }
    Ok(())
}

fn body_length(request: &httparse::Request) -> Result<usize, Refusal> {
    let text = header(request, "content-length").unwrap_or_default();
    let Ok(length) = text.trim().parse() else {
        return Err(Refusal::new("411 Length Required", "it gives no length"));
    };
    if length > MAX_BODY_BYTES {
        let reason = format!("it is over {MAX_BODY_BYTES} bytes");
        return Err(Refusal::new("413 Content Too Large", reason));
    }
    Ok(length)
}

fn header<'a>(request: &'a httparse::Request, name: &str) -> Option<Cow<'a, str>> {
    let header = request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name))?;
    Some(String::from_utf8_lossy(header.value))
}

/// Replies with a status such as `200 OK`. Errors are ignored, since the client may have gone.
pub fn respond(mut stream: &TcpStream, status: &str) {
    let reply = format!("HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
    _ = stream.write_all(reply.as_bytes());
    _ = stream.shutdown(Shutdown::Write);
}

pub fn refuse(stream: &TcpStream, refusal: &Refusal) {
    respond(stream, refusal.status);
    // Closing with unread input would reset the connection before the client has the reply.
    let mut unread = stream.take(2 * MAX_BODY_BYTES as u64);
    _ = io::copy(&mut unread, &mut io::sink());
}
