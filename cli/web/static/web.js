// Every page works without this. It keeps pages fresh, says when they are not, and locks a device that is left alone.
const SCRIPT = "Pitbook-Script";
const SILENCE = 8000, REDRAW = 30000, PATIENCE = 20000;
const one = (selector) => document.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const parsed = async (response) => new DOMParser().parseFromString(await response.text(), "text/html");

function say(text) {
  const link = one("#link");
  if (link.textContent !== text) link.textContent = text;
  link.hidden = !text;
}

// The lock

let touched = Date.now(), told = touched, pressed = 0;
for (const kind of ["pointerdown", "keydown"]) {
  addEventListener(kind, () => {
    touched = Date.now();
    if (kind === "pointerdown") pressed = touched;
    if (document.body.dataset.idle && touched - told > 20000) {
      told = touched;
      fetch("/awake", { method: "POST", headers: { [SCRIPT]: "submits" } }).catch(() => {});
    }
  }, true);
}

function lock() {
  delete document.body.dataset.idle;
  one("#content").replaceChildren();
  one("[role=status]").replaceChildren();
  one("#lock").submit();
}

setInterval(() => {
  const idle = document.body.dataset.idle;
  if (idle && Date.now() - touched > 1000 * idle) lock();
}, 1000);
addEventListener("pageshow", (event) => event.persisted && location.reload());

// Forms

let unsure = false;
addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.elements.key) return;
  event.preventDefault();
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  const body = new URLSearchParams(new FormData(form, event.submitter));
  try {
    const signal = AbortSignal.timeout(PATIENCE);
    const response = await fetch(form.getAttribute("action"), { method: "POST", body, headers: { [SCRIPT]: "submits" }, signal });
    if (response.status === 204) return location.assign(response.headers.get("Location"));
    if (response.headers.get("Content-Type").startsWith("text/html")) refused(await parsed(response), body);
    else say(await response.text());
  } catch {
    unsure = true;
    say("The link is down, so this may not have been recorded. Send it again: it is recorded once at most.");
  }
  form.ariaBusy = null;
});

function refused(page, sent) {
  one("#content").replaceWith(page.querySelector("#content"));
  unsure = false;
  say("");
  // The server never sends a PIN back. Those that were not the trouble need not be typed again.
  if (!one("#error + details")) for (const pin of all("[type=password]")) pin.value = sent.get(pin.name) ?? "";
  prepare();
  (one("[aria-invalid]") ?? one("#page")).focus();
  one(".error")?.scrollIntoView({ block: "center" });
}

// A preset and its box are one answer.
addEventListener("input", ({ target }) => {
  if (!target.name || !target.form) return;
  const others = all("input", target.form);
  if (target.name.endsWith(".preset")) others.find((each) => `${each.name}.preset` === target.name).value = "";
  else for (const each of others) if (each.name === `${target.name}.preset`) each.checked = false;
});
addEventListener("click", ({ target }) => {
  if (target.matches("button[name$='.preset']")) target.form.elements[target.name.replace(".preset", "")].value = "";
});

// The keypad

function prepare() {
  for (const chips of all(".chips")) {
    const stacks = all("[data-chip]", chips), digits = Number(chips.dataset.digits);
    let keyed = stacks[0];
    const choose = (stack) => {
      keyed = stack;
      for (const each of stacks) each.classList.toggle("keyed", each === stack);
    };
    const addUp = () => {
      const whole = stacks.every((each) => /^\s*\d{0,9}\s*$/.test(each.value));
      const total = whole ? stacks.reduce((sum, each) => sum + BigInt(each.dataset.chip) * BigInt(each.value), 0n) : 0n;
      const unit = 10n ** BigInt(digits), cents = digits ? `.${String(total % unit).padStart(digits, "0")}` : "";
      chips.querySelector("output").value = whole ? (total / unit).toLocaleString("en") + cents : "—";
    };
    for (const stack of stacks) {
      stack.inputMode = "none";
      stack.addEventListener("focus", () => choose(stack));
    }
    chips.addEventListener("input", addUp);
    chips.addEventListener("click", ({ target }) => {
      const key = target.dataset.key;
      if (key === "next") choose(stacks[(stacks.indexOf(keyed) + 1) % stacks.length]);
      else if (key) keyed.value = key === "back" ? keyed.value.slice(0, -1) : keyed.value + key;
      addUp();
    });
    chips.querySelector(".pad").hidden = false;
    choose(keyed);
    addUp();
  }
}
prepare();

// Live pages

const watched = one("[data-live]")?.dataset.live;
let heard = Date.now(), drawn = heard, fresh = heard, behind = false, drawing = false;

let leaving = false;
addEventListener("beforeunload", () => (leaving = true));
const showTheLock = () => leaving || location.reload();

function isInUse() {
  const typing = all("#content input:not([type=hidden])").some((each) => each.value || each === document.activeElement);
  return typing || Date.now() - pressed < 1000 || one("[aria-busy]");
}

async function redraw() {
  drawing = true;
  behind = false;
  try {
    const response = await fetch(location.href, { headers: { [SCRIPT]: "refreshes" }, signal: AbortSignal.timeout(PATIENCE) });
    if (response.status === 204 || response.status === 403) return showTheLock();
    const content = response.ok && (await parsed(response)).querySelector("[data-live]");
    if (!content || isInUse() || !one("[data-live]")) behind = true;
    else {
      const focused = all("#content :is(a, button)").indexOf(document.activeElement);
      one("#content").replaceWith(content);
      all("#content :is(a, button)")[focused]?.focus({ preventScroll: true });
      drawn = fresh = Date.now();
    }
  } catch {
    behind = true;
  }
  drawing = false;
}

function age() {
  const seconds = Math.round((Date.now() - fresh) / 1000);
  return seconds < 60 ? `${seconds - (seconds % 5)} seconds` : seconds < 120 ? "a minute" : `${Math.floor(seconds / 60)} minutes`;
}

if (watched !== undefined) {
  let stream;
  const listen = () => {
    stream?.close();
    stream = new EventSource(`/news?table=${encodeURIComponent(watched)}`);
    stream.addEventListener("news", () => ((heard = Date.now()), (behind = true)));
    stream.addEventListener("quiet", () => ((heard = Date.now()), behind || drawing || (fresh = heard)));
    stream.addEventListener("locked", showTheLock);
  };
  listen();
  addEventListener("pagehide", () => stream.close());
  setInterval(() => {
    const now = Date.now(), down = now - heard > SILENCE;
    if (!one("[data-live]")) return;
    if (down && stream.readyState === EventSource.CLOSED) listen(), (behind = true);
    if ((behind || now - drawn > REDRAW) && !drawing && !document.hidden && !isInUse()) redraw();
    const old = down || now - fresh > 2 * REDRAW;
    document.body.classList.toggle("old", old);
    if (!unsure) say(old ? `${down ? "The link is down. " : ""}These figures are ${age()} old.` : "");
  }, 500);
}
