//! A page in a Chromium without a window, which is served from localhost and driven through WebDriver.

use std::error::Error;
use std::io::{BufRead, BufReader, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::time::Duration;
use std::{io, thread};

use fantoccini::{Client, ClientBuilder};
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::{Value, json};
use tokio::runtime::{Builder, Runtime};

/// How long a script may take. It is generous, since tests share the machine.
const PATIENCE: Duration = Duration::from_secs(180);

const FLAGS: &[&str] = &[
    "--headless",
    "--no-first-run",
    "--disable-breakpad",
    // Nothing but the page is fetched.
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    // WebGL and WebGPU run on SwiftShader, however long that takes.
    "--disable-gpu-watchdog",
    "--enable-unsafe-swiftshader",
    "--enable-unsafe-webgpu",
    // The last flag would also let through what no released browser takes.
    "--disable-dawn-features=allow_unsafe_apis",
];

/// Runs ChromeDriver until the standard input closes, which it does however this process ends. It then ends its own
/// process group, which holds the browser, and removes the profile.
const GUARD: &str = r#"
    TMPDIR=$(mktemp -d) && export TMPDIR || exit
    echo "user $(id -u)"
    chromedriver --port=0 </dev/null &
    exec >/dev/null
    read -r _
    trap '' TERM
    kill 0
    sleep 2
    rm -rf "$TMPDIR"
"#;

/// An open page. Its browser ends with it.
pub struct Page {
    guard: Child,
    runtime: Runtime,
    client: Client,
}

/// Answers every request with `html`, and gives the address.
fn serve(html: &str) -> io::Result<String> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    let address = format!("http://{}/", listener.local_addr()?);
    let reply: Arc<str> = format!("HTTP/1.0 200 OK\r\nContent-Type: text/html; charset=utf-8\r\n\r\n{html}").into();
    let answer = move |mut stream: TcpStream| {
        BufReader::new(&stream).lines().map_while(Result::ok).find(String::is_empty);
        stream.write_all(reply.as_bytes())
    };
    thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            // A browser opens connections that it may never use.
            let answer = answer.clone();
            thread::spawn(move || answer(stream));
        }
    });
    Ok(address)
}

#[cfg(unix)]
fn start_guard() -> io::Result<Child> {
    use std::os::unix::process::CommandExt;
    let mut command = Command::new("sh");
    command.args(["-c", GUARD]).process_group(0);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()
}

#[cfg(not(unix))]
fn start_guard() -> io::Result<Child> {
    Err(io::Error::other("the drivers run only on Unix"))
}

/// Whether a page has WebGPU canvases. Chromium has them only if it composes pages with Vulkan, which costs more.
#[derive(Clone, Copy)]
pub enum Canvases {
    /// Only WebGL's.
    Webgl,
    /// WebGPU's too.
    All,
}

impl Canvases {
    fn flags(self) -> &'static [&'static str] {
        match self {
            Self::Webgl => &["--disable-gpu"],
            Self::All => &[
                "--enable-features=Vulkan",
                "--disable-vulkan-surface",
                "--use-angle=swiftshader",
                "--use-vulkan=swiftshader",
                "--use-webgpu-adapter=swiftshader",
            ],
        }
    }
}

impl Page {
    /// Starts a browser, and loads `html` in it.
    pub fn open(html: &str, canvases: Canvases) -> Result<Self, String> {
        Self::start(html, canvases)
            .map_err(|error| format!("{error}; install the packages chromium and chromium-driver"))
    }

    fn start(html: &str, canvases: Canvases) -> Result<Self, Box<dyn Error>> {
        let mut guard = start_guard()?;
        let mut printed = BufReader::new(guard.stdout.as_mut().expect("it is piped")).lines().map_while(Result::ok);
        // Chromium has no sandbox for root, and does not start with one.
        let unguarded = (printed.next().as_deref() == Some("user 0")).then_some("--no-sandbox");
        let port = printed.find_map(|line| line.split_once("successfully on port ")?.1.strip_suffix('.')?.parse().ok());
        let port: u16 = port.ok_or("chromedriver did not start")?;
        let flags = Vec::from_iter(FLAGS.iter().chain(canvases.flags()).copied().chain(unguarded));
        let capabilities = [("goog:chromeOptions", json!({ "args": flags })), ("timeouts", json!({ "script": null }))];
        let runtime = Builder::new_current_thread().enable_all().build()?;
        let mut builder = ClientBuilder::new(HttpConnector::new());
        builder.capabilities(capabilities.into_iter().map(|(name, value)| (name.to_owned(), value)).collect());
        let client = runtime.block_on(builder.connect(&format!("http://127.0.0.1:{port}")))?;
        runtime.block_on(client.goto(&serve(html)?))?;
        Ok(Self { guard, runtime, client })
    }

    /// Gives what a JavaScript expression comes to, or what it promises. The expression may use `input`.
    pub fn evaluate(&self, expression: &str, input: &Value) -> Result<Value, String> {
        // WebDriver carries one text much more quickly than a tree of values.
        let script = format!("const input = JSON.parse(arguments[0]); return Promise.resolve({expression})");
        let script = script + ".then(output => JSON.stringify(output ?? null))";
        let reply = self.client.execute(&script, vec![input.to_string().into()]);
        let reply = self.runtime.block_on(async { tokio::time::timeout(PATIENCE, reply).await });
        let reply = reply.map_err(|_| format!("the browser gave no answer in {PATIENCE:?}"))?;
        let text = reply.map_err(|error| error.to_string())?;
        text.as_str().unwrap_or_default().parse().map_err(|error| format!("the page gave {text}: {error}"))
    }
}

impl Drop for Page {
    fn drop(&mut self) {
        // Waiting closes its input first.
        _ = self.guard.wait();
    }
}
