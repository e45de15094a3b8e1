// The server draws every panel and works out every mark. This script only turns keys into requests.
"use strict";
const $ = (selector, within = document) => within.querySelector(selector);
const { base, xsrf, marker: offered, group, account } = document.body.dataset;
const [dialog, score, note] = [$("#dialog"), $("#score"), $("#note")];
const seat = (sessionStorage.seat ??= Math.random().toString(36).slice(2));
const chosenName = `marker at ${offered}`;
let marker = (!$("#marker").disabled && sessionStorage[chosenName]) || offered;
let view = { group, ...Object.fromEntries(new URLSearchParams(location.hash.slice(1))) };
let names = false;
let trail = []; // the answers seen, for going back
let typing; // the timer that sends a comment
let unsaved = 0; // comments on their way
let early; // keys meant for a dialog that is on its way, which must not be taken for marks

async function post(action, fields = {}, options = {}) {
  const { question, group, answer, version } = view;
  const response = await fetch(`${base}/api/${action}`, {
    method: "POST",
    headers: { "X-XSRFToken": xsrf },
    body: JSON.stringify({ marker, seat, names, question, group, answer, version, ...fields }),
    ...options,
  }).catch(() => {
    throw Error("The desk's server is not answering, so that was not saved. Everything before it was.");
  });
  if (response.status === 403) throw Error("That was not saved. Open the link that mlcourse mark printed.");
  const reply = await response.json();
  if (!response.ok) throw Error(reply.message);
  return reply;
}

// Keys take turns, so none is lost however fast they come. After a refusal, those behind it are dropped.
let line = Promise.resolve();
let waiting = 0;
let refusals = 0;
function inTurn(work, otherwise) {
  const before = refusals;
  document.body.ariaBusy = ++waiting > 0;
  line = line
    .then(() => (before === refusals ? work() : otherwise?.()))
    .catch((error) => {
      refusals++;
      otherwise?.();
      if (!note.edited) note.value = view.note ?? "";
      if (!score.edited) score.value = view.score ?? "";
      $("#saved").textContent = "";
      warn(error.message);
    })
    .finally(() => (document.body.ariaBusy = --waiting > 0));
}

function warn(message) {
  const place = (dialog.open && $("[role=alert]", dialog)) || $("#alert");
  place.textContent = message;
  place.hidden = !message;
}

async function act(action, fields = {}) {
  let reply = await post(action, fields);
  if (reply.ask) {
    const reason = await ask(reply.ask, sessionStorage.reason);
    if (!reason) throw Error("");
    reply = await post(action, { ...fields, reason: (sessionStorage.reason = reason) });
  }
  draw(reply, fields);
  if (reply.refusal) throw Error(reply.refusal);
  warn("");
  $("#saved").textContent = reply.saved ?? "";
}

function draw(reply, fields = {}) {
  for (const [id, html] of Object.entries(reply.panels ?? {})) {
    const panel = $(`#${id}`);
    if (panel.drawn !== html && !(id === "questions" && document.activeElement.matches("nav select")))
      panel.innerHTML = panel.drawn = html;
  }
  if (reply.dialog) {
    dialog.innerHTML = reply.dialog;
    if (!dialog.open) dialog.showModal();
    dialog.scrollTop = 0;
    ($("[autofocus]", dialog) ?? dialog).focus();
    $(".here", dialog)?.scrollIntoView();
  }
  if (!reply.view) return;
  const moved = reply.view.answer !== view.answer;
  if (reply.view.question !== view.question || reply.view.group !== view.group) trail = [];
  else if (moved && view.answer && !fields.back) trail.push(view.answer);
  const isNews = moved || (reply.refusal && reply.view.note !== view.note);
  view = reply.view;
  history.replaceState(null, "", `${base}#${new URLSearchParams({ question: view.question, group: view.group })}`);
  $("#fields").disabled = !view.answer;
  if (!score.edited) score.value = view.score;
  // A comment that is being written is never drawn over. One that turns up meanwhile goes above it.
  if (!note.edited && !unsaved && (isNews || note !== document.activeElement)) note.value = view.note;
  else if (isNews && view.note) note.value = `${view.note}\n\n${note.value}`;
  if (score === document.activeElement && !score.edited) score.select();
  if (moved) $("#answer").scrollTop = 0;
}

function ask(question, suggestion = "") {
  const box = $("#ask");
  $("span", box).textContent = question;
  $("input", box).value = suggestion;
  box.returnValue = "";
  box.showModal();
  $("input", box).select();
  return new Promise((done) => (box.onclose = () => done(box.returnValue && $("input", box).value.trim())));
}

async function rename() {
  marker = (await ask("Who is marking? Your name is kept with each mark.", marker || account)) || marker || account;
  $("#marker").textContent = sessionStorage[chosenName] = marker;
}

function sendComment() {
  clearTimeout(typing);
  if (!note.edited) return;
  const text = note.value;
  note.edited = false;
  unsaved++;
  inTurn(
    () => act("mark", { note: text }).then(() => unsaved--),
    () => {
      unsaved--;
      note.edited = true;
      if (!note.value.includes(text) && !text.startsWith(note.value.trim() || "\0")) note.value += text;
    },
  );
}

function sendScore() {
  if (!score.edited) return;
  score.edited = false;
  doing("mark", { score: score.value })();
}

const doing = (action, fields) => () => {
  sendComment();
  if (["next", "step", "turn", "same"].includes(action)) note.value = ""; // what is typed next is for another
  inTurn(() => act(action, fields));
};
const back = () => (trail.length ? act("show", { answer: trail.pop(), back: true }) : act("step", { by: -1, back: true }));
const vertical = { ArrowUp: -1, ArrowDown: 1 };
const keys = {
  ArrowUp: () => $("#answer").scrollBy(0, -120),
  ArrowDown: () => $("#answer").scrollBy(0, 120),
  Enter: doing("next"),
  ArrowRight: doing("step", { by: 1 }),
  ArrowLeft: () => (sendComment(), inTurn(back)),
  "]": doing("turn", { by: 1 }),
  "[": doing("turn", { by: -1 }),
  f: doing("mark", { full: true }),
  k: doing("mark", { keep: true }),
  x: doing("mark", { score: "" }),
  s: doing("same"),
  u: doing("undo"),
  m: () => score.select(),
  c: () => note.focus(),
  n: () => inTurn(() => ((names = !names), act("show"))),
  ...Object.fromEntries([..."0123456789"].map((digit) => [digit, doing("mark", { digit: +digit })])),
};
const dialogs = { w: "notebook", l: "list", t: "team", h: "history", e: "editor", r: "comments", g: "groups", "?": "keys" };
for (const [key, name] of Object.entries(dialogs)) {
  keys[key] = () => {
    const done = () => (early = null);
    sendComment();
    early = [];
    inTurn(() => act("look", { at: name }).then(() => early?.splice(0).forEach(pick)).then(done), done);
  };
}
const pick = (key) => dialog.open && (key === "Escape" ? dialog.close() : /^\d$/.test(key) && $(`[data-digit="${key}"]`, dialog)?.click());

function moveInList(by) {
  const rows = [...dialog.querySelectorAll("tr[tabindex]:not([hidden])")];
  const from = [document.activeElement, $(".here", dialog)].map((row) => rows.indexOf(row)).find((at) => at >= 0);
  rows[(from ?? -1) + by]?.focus();
}

const buttons = {
  rename: () => inTurn(rename),
  close: (button) => button.closest("dialog").close(),
  add: () => {
    $("tbody", dialog).append($("template", dialog).content.cloneNode(true));
    $("tbody tr:last-child textarea", dialog).focus();
  },
  raise: (button) => button.closest("tr").previousElementSibling?.before(button.closest("tr")),
  remove: (button) => button.closest("tr").remove(),
};

document.addEventListener("keydown", (event) => {
  const { target, ctrlKey, metaKey } = event;
  let key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if (event.isComposing || $("#ask").open) return;
  if (early) return void early.push(key);
  if (target === score || target === note) {
    if (key !== "Escape" && (key !== "Enter" || event.shiftKey)) return;
    if (key === "Escape" && target === score) [score.edited, score.value] = [false, view.score];
    event.preventDefault();
    return target.blur();
  }
  if (dialog.open) {
    if (key === "Enter" && target.matches(".editor textarea")) $("form", dialog).requestSubmit();
    else if (key === "Enter" && target.matches("tr")) target.click();
    else if (key === "Enter" && target.matches("[type=search]")) $("tbody tr:not([hidden])", dialog)?.click();
    else if (key in vertical && $("tr[tabindex]", dialog)) moveInList(vertical[key]);
    else if (target.matches("input, textarea") || ctrlKey || metaKey) return;
    else if (/^\d$/.test(key)) pick(key);
    else if (dialogs[key] && $(`[data-name=${dialogs[key]}]`, dialog)) dialog.close();
    else return;
    return event.preventDefault();
  }
  if (target.matches("select") || (key === "Enter" && target.matches("button, a"))) return;
  if ((ctrlKey || metaKey) && key === "z") key = "u";
  else if (metaKey || ((ctrlKey || event.altKey) && !"[]".includes(key))) return; // AltGr types the brackets
  if (!keys[key] && !event.shiftKey) key = event.code.match(/^Digit(\d)$/)?.[1]; // as on a French keyboard
  if (!keys[key]) return;
  event.preventDefault();
  if (!event.repeat || key.startsWith("Arrow")) keys[key]();
});

document.addEventListener("click", ({ target }) => {
  const pressed = target.closest("[data-key], [data-do], [data-action]");
  if (!pressed) return;
  const { key, do: local, action, ...fields } = pressed.dataset;
  pressed.blur(); // so that Enter still means Next
  if (local) return buttons[local](pressed);
  dialog.close();
  (key ? keys[key] : doing(action, fields))();
});

document.addEventListener("input", ({ target }) => {
  if (target === score || target === note) target.edited = true;
  if (target === note) {
    clearTimeout(typing);
    typing = setTimeout(sendComment, 250);
  } else if (target.matches("[type=search]")) {
    for (const row of dialog.querySelectorAll("tbody tr"))
      row.hidden = !row.textContent.toLowerCase().includes(target.value.toLowerCase());
  } else if (target.matches("nav select")) {
    target.blur();
    doing("open", { question: target.value })();
  }
});
note.addEventListener("blur", sendComment);
score.addEventListener("blur", () => document.hasFocus() && sendScore());

dialog.addEventListener("submit", (event) => {
  event.preventDefault();
  const items = [...dialog.querySelectorAll("tbody tr")].map((row) =>
    Object.fromEntries([...row.querySelectorAll("[name]")].map((field) => [field.name, field.value])),
  );
  const fields = { items, full: $("#full").checked, was: event.target.dataset.was };
  inTurn(() => act("rubric", fields).then(() => dialog.close()));
});

// The pulse keeps this marker's hold on the answer, and brings the others' progress.
setInterval(() => waiting || post("pulse").then((reply) => waiting || draw(reply), () => {}), 10_000);
addEventListener("pagehide", () => post("leave", {}, { keepalive: true }).catch(() => {}));
addEventListener("beforeunload", (event) => (note.edited || score.edited || unsaved) && event.preventDefault());

inTurn(async () => {
  const isTaken = marker && !sessionStorage[chosenName] && (await post("arrive")).taken;
  if (!marker || (isTaken && !$("#marker").disabled)) await rename();
  $("#marker").textContent = marker;
  await act("open");
});
