//! The report in headless Chromium. Run it with `cargo test --test cli -- --ignored browser`.
//!
//! The browser is driven over its DevTools pipe, so the test needs no driver and opens no port.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::support::{Desk, edited, fixture_text};

/// Chromium reads commands from descriptor 3 and answers on 4. `timeout` ends a browser that hangs.
const LAUNCH: &str = r#"
    browser=$(command -v chromium || command -v chromium-browser) || { echo "chromium is not on PATH" >&2; exit 1; }
    exec timeout 300 "$browser" "$@" 3<&0 4>&1 </dev/null >chromium.log 2>&1"#;

const FLAGS: &str = "--headless --remote-debugging-pipe --user-data-dir=profile --disable-gpu --disable-quic \
    --no-first-run --disable-background-networking --disable-component-update --disable-sync --disable-dev-shm-usage";

const IN_NAME: &str = "<img src=x onerror=window.ran=1>";
const PRINTED: &str = "</pre><script>window.ran=1</script><svg onload=window.ran=1>";

struct Browser<'a> {
    desk: &'a Desk,
    process: Child,
    answers: BufReader<ChildStdout>,
    /// The tab that commands go to, once there is one.
    tab: Option<Value>,
    /// Pages that have finished loading since this was last reset.
    loads: usize,
}

impl<'a> Browser<'a> {
    fn start(desk: &'a Desk) -> Self {
        let is_root = desk.path("").metadata().unwrap().uid() == 0;
        let mut launch = desk.process("sh");
        launch.args(["-c", LAUNCH, "sh"]).args(FLAGS.split_whitespace()).args(is_root.then_some("--no-sandbox"));
        let mut process = launch.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let answers = BufReader::new(process.stdout.take().unwrap());
        let mut browser = Self { desk, process, answers, tab: None, loads: 0 };
        let target = browser.call("Target.createTarget", json!({"url": "about:blank"}))["targetId"].take();
        let mut attached = browser.call("Target.attachToTarget", json!({"targetId": target, "flatten": true}));
        browser.tab = Some(attached["sessionId"].take());
        browser.call("Page.enable", json!({}));
        browser
    }

    fn receive(&mut self) -> Value {
        let mut bytes = Vec::new();
        self.answers.read_until(0, &mut bytes).unwrap();
        assert_eq!(bytes.pop(), Some(0), "Chromium ended:\n{}", self.desk.read("chromium.log"));
        let message: Value = serde_json::from_slice(&bytes).unwrap();
        self.loads += usize::from(message["method"] == "Page.loadEventFired");
        message
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        let mut command = json!({"id": 1, "method": method, "params": params});
        if let Some(tab) = &self.tab {
            command["sessionId"] = tab.clone();
        }
        self.process.stdin.as_ref().unwrap().write_all(format!("{command}\0").as_bytes()).unwrap();
        let mut answer = std::iter::repeat_with(|| self.receive()).find(|message| message["id"] == 1).unwrap();
        assert!(answer["error"].is_null() && answer["result"]["exceptionDetails"].is_null(), "{command}: {answer}");
        answer["result"].take()
    }

    fn evaluate(&mut self, expression: &str) -> Value {
        self.call("Runtime.evaluate", json!({"expression": expression, "returnByValue": true}))["result"]["value"]
            .take()
    }

    /// Does something that loads a page of the report, and waits for it.
    fn load(&mut self, action: impl FnOnce(&mut Self)) {
        self.loads = 0;
        action(self);
        while self.loads == 0 || self.evaluate("location.protocol + document.readyState") != "file:complete" {
            self.receive();
        }
    }

    fn open_report(&mut self) {
        let url = format!("file://{}", self.desk.path("out/index.html").display());
        self.load(|browser| drop(browser.call("Page.navigate", json!({"url": url}))));
    }

    /// Clicks, with the mouse, the first element of a kind whose text starts so.
    fn click(&mut self, selector: &str, text: &str) {
        let place = self.evaluate(&format!(
            "{{ const found = [...document.querySelectorAll({selector:?})].find(each => each.textContent.startsWith({text:?}));
               found.scrollIntoView({{block: 'center'}});
               const box = found.getClientRects()[0];
               [box.x + box.width / 2, box.y + box.height / 2] }}"
        ));
        for step in ["mousePressed", "mouseReleased"] {
            let event = json!({"type": step, "x": place[0], "y": place[1], "button": "left", "clickCount": 1});
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    /// The students that the table shows, from the top.
    fn students(&mut self) -> Value {
        self.evaluate("[...document.querySelectorAll('.roster tbody tr')].filter(row => row.offsetHeight).map(row => row.cells[0].innerText)")
    }

    #[track_caller]
    fn assert_shown_and_not_run(&mut self, markup: &[&str]) {
        let shown = self.evaluate("document.body.innerText");
        assert!(markup.iter().all(|markup| shown.as_str().unwrap().contains(markup)), "{shown}");
        assert_eq!(self.evaluate("[window.ran, document.querySelector('img, svg, main script')]"), json!([null, null]));
    }
}

impl Drop for Browser<'_> {
    fn drop(&mut self) {
        // Chromium exits when its pipe closes, which waiting does first.
        let _ = self.process.wait();
    }
}

#[test]
#[ignore = "needs chromium on PATH"]
fn the_report_sorts_filters_opens_a_student_and_runs_no_markup() {
    let desk = Desk::new();
    let correct = fixture_text("practice/prog2/s01.cpp");
    let faulty = edited(&correct, "int outOfPlace = 0;", "int outOfPlace = 1;");
    desk.write(&format!("class/{IN_NAME}.cpp"), edited(&faulty, "Good luck!", &format!("Good luck! {PRINTED}")));
    desk.write("class/s2.cpp", "This does not compile.");
    desk.write("class/s10.cpp", &correct);
    desk.keypeg(&["grade", "prog2", "class", "--out", "out"]).assert().success();

    let mut browser = Browser::start(&desk);
    browser.open_report();
    assert_eq!(browser.students(), json!([IN_NAME, "s2", "s10"]));
    browser.click("th button", "Score");
    assert_eq!(browser.students(), json!(["s2", IN_NAME, "s10"]));
    browser.click("th button", "Score");
    assert_eq!(browser.students(), json!(["s10", IN_NAME, "s2"]));

    browser.click("#search", "");
    browser.call("Input.insertText", json!({"text": "S1"}));
    assert_eq!(browser.students(), json!(["s10"]));
    browser.click(".losses a", "2");
    assert_eq!(browser.students(), json!([IN_NAME, "s2"]));

    // The policy stops a script that did get into a page.
    let plant =
        "document.body.append(Object.assign(document.createElement('script'), {text: 'window.ran = 1'})); window.ran";
    assert_eq!(browser.evaluate(plant), json!(null));

    // Escaping must hold without the policy's help.
    browser.call("Page.setBypassCSP", json!({"enabled": true}));
    browser.open_report();
    browser.assert_shown_and_not_run(&[IN_NAME]);
    browser.load(|browser| browser.click(".pairs a", "Side by side"));
    browser.assert_shown_and_not_run(&[IN_NAME, PRINTED]);
    browser.open_report();
    browser.load(|browser| browser.click(".roster a", IN_NAME));
    assert_eq!(browser.evaluate("document.querySelector('h1').innerText"), IN_NAME);
    assert!(browser.evaluate("document.querySelector('.terminal').innerText").as_str().unwrap().contains(PRINTED));
    browser.assert_shown_and_not_run(&[IN_NAME, PRINTED]);
    assert_eq!(browser.evaluate(plant), json!(1), "the policy was still in force");
}
