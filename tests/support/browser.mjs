// node browser.mjs PAGE SCREEN SCRIPT: opens a file in headless Chromium, and runs the script, which
// works the page with the functions of `reader` as a person would. SCREEN is a width in pixels, and
// may go on with ",dark", ",touch" and ",noscript". An error in the page's own scripts is a failure.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { statSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";

const [file, screen, script] = process.argv.slice(2);
const [width, ...traits] = screen.split(",");
const isTouch = traits.includes("touch");
const flags = "headless remote-debugging-pipe disable-gpu disable-quic no-first-run disable-sync disable-background-networking disable-component-update";
const browser = spawn(
  "chromium",
  [...flags.split(" "), `user-data-dir=${resolve("profile")}`, ...(process.getuid() ? [] : ["no-sandbox"])].map((flag) => `--${flag}`),
  { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] },
);

// The DevTools protocol: messages of JSON that end in a zero byte.
const waiting = new Map();
let [count, unread, sessionId] = [0, ""];
const expect = (key) => new Promise((done) => waiting.set(key, done));
browser.stdio[4].setEncoding("utf8").on("data", (chunk) => {
  const messages = (unread + chunk).split("\0");
  unread = messages.pop();
  for (const message of messages.map((text) => JSON.parse(text))) {
    if (message.method === "Runtime.exceptionThrown") {
      console.error(message.params.exceptionDetails.exception?.description);
      process.exitCode = 1;
    }
    waiting.get(message.id ?? message.method)?.(message);
  }
});

async function send(method, params = {}) {
  const reply = expect(++count);
  browser.stdio[3].write(JSON.stringify({ id: count, method, params, sessionId }) + "\0");
  const { result, error } = await reply;
  if (error) throw new Error(`${method}: ${error.message}`);
  return result;
}

async function evaluate(expression) {
  const { result, exceptionDetails } = await send("Runtime.evaluate", { expression, awaitPromise: true, returnByValue: true });
  if (exceptionDetails) throw new Error(exceptionDetails.exception.description);
  return result.value;
}

// Of the elements that match, the first that has the text; for "selector|text".
function find(what) {
  const [selector, text = ""] = what.split("|");
  return `[...document.querySelectorAll(${JSON.stringify(selector)})].find((each) => each.textContent.includes(${JSON.stringify(text)}))`;
}

// Scrolls to an element, and gives a point in it.
const pointIn = (element, across = 0.5, down = 0.5) =>
  evaluate(`{ const element = ${element}; element.scrollIntoView({ block: "center" });
    const box = element.getBoundingClientRect(); ({ x: box.x + ${across} * box.width, y: box.y + ${down} * box.height }) }`);

// The place of a time in the panel with that label, as its two outermost tick labels tell it.
async function pointAt(label, seconds, down = 0.4) {
  const panel = find(`.tplot-live|${label}`);
  const { y } = await pointIn(`${panel}.querySelector(".tplot-chart")`, 0.5, down);
  const ticks = await evaluate(`[...${panel}.querySelectorAll(".dygraph-axis-label-x")].map((tick) => {
    const box = tick.getBoundingClientRect(); return [tick.textContent, box.x + box.width / 2]; })`);
  const units = { d: 86400, h: 3600, min: 60, s: 1 };
  const timeOf = (text) => [...text.matchAll(/([\d.]+) (\w+)/g)].reduce((sum, [, number, unit]) => sum + number * units[unit], 0);
  const [[first, left], [last, right]] = [ticks[0], ticks.at(-1)].map(([text, x]) => [timeOf(text), x]);
  return { x: left + ((seconds - first) / (last - first)) * (right - left), y };
}

const mouse = (type, point, clickCount = 1) =>
  send("Input.dispatchMouseEvent", { type, ...point, button: type === "mouseMoved" ? "none" : "left", clickCount });
const touch = (type, ...touchPoints) => send("Input.dispatchTouchEvent", { type, touchPoints });

async function stroke(from, to, clickCount) {
  await (isTouch ? touch("touchStart", from) : mouse("mousePressed", from, clickCount));
  if (to !== from) await (isTouch ? touch("touchMove", to) : mouse("mouseMoved", to));
  await (isTouch ? touch("touchEnd") : mouse("mouseReleased", to, clickCount));
}

const reader = {
  evaluate,
  say: async (expression) => console.log(await evaluate(expression)),
  // The text of each element that matches and is shown, on one line.
  read: (selector) =>
    reader.say(`[...document.querySelectorAll(${JSON.stringify(selector)})].filter((each) => each.checkVisibility())
      .map((each) => each.innerText.replace(/\\s+/g, " ").trim()).join("; ")`),
  async click(what, times = 1) {
    const point = await pointIn(find(what));
    for (let count = 1; count <= times; count++) await stroke(point, point, count);
  },
  async point(...place) {
    const point = await pointAt(...place);
    await (isTouch ? stroke(point, point) : mouse("mouseMoved", point));
  },
  drag: async (label, from, to) => stroke(await pointAt(label, from), await pointAt(label, to)),
  async press(...keys) {
    for (const key of keys) for (const type of ["keyDown", "keyUp"]) await send("Input.dispatchKeyEvent", { type, key });
  },
  // Clicks, and waits for the file. Events of progress may still be those of an earlier one.
  async download(what) {
    const begun = expect("Browser.downloadWillBegin");
    await reader.click(what);
    const { suggestedFilename } = (await begun).params;
    while (!statSync(suggestedFilename, { throwIfNoEntry: false })?.size) await setTimeout(20);
  },
  print: async (name) => writeFileSync(name, (await send("Page.printToPDF", { printBackground: true })).data, "base64"),
  // What is in the window, or the top of the page down to `height`.
  async photograph(name, height) {
    const whole = { clip: { x: 0, y: 0, width: +width, height, scale: 1 }, captureBeyondViewport: true };
    writeFileSync(name, (await send("Page.captureScreenshot", height ? whole : {})).data, "base64");
  },
};

try {
  await send("Browser.setDownloadBehavior", { behavior: "allow", downloadPath: resolve("."), eventsEnabled: true });
  await send("Browser.grantPermissions", { permissions: ["clipboardReadWrite", "clipboardSanitizedWrite"] });
  ({ sessionId } = await send("Target.attachToTarget", { ...(await send("Target.createTarget", { url: "about:blank" })), flatten: true }));
  await Promise.all([send("Page.enable"), send("Runtime.enable")]);
  await send("Emulation.setDeviceMetricsOverride", { width: +width, height: 900, deviceScaleFactor: 1, mobile: isTouch });
  await send("Emulation.setTouchEmulationEnabled", { enabled: isTouch });
  await send("Emulation.setFocusEmulationEnabled", { enabled: true });
  await send("Emulation.setScriptExecutionDisabled", { value: traits.includes("noscript") });
  await send("Emulation.setEmulatedMedia", { features: [{ name: "prefers-color-scheme", value: traits.includes("dark") ? "dark" : "light" }] });
  await Promise.all([expect("Page.loadEventFired"), send("Page.navigate", { url: pathToFileURL(file).href })]);
  if (!traits.includes("noscript"))
    await evaluate(`Promise.all([...document.querySelectorAll(".tplot")].map((plot) => plot.explorer)).then(() => {})`);
  await (async () => {}).constructor(...Object.keys(reader), script)(...Object.values(reader));
} finally {
  sessionId = undefined;
  send("Browser.close");
  await once(browser, "exit");
}
