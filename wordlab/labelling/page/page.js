// The labelling page. Whatever comes from the user's file is set as text, never as markup.
"use strict";

const KEYS = "1234567890abcdefghijklmnopqrstuvwxyz";
const MILLISECONDS_BETWEEN_SCORES = 2000;
const part = (id) => document.getElementById(id);

// Both outlive a reload, and a restart of the server.
const tab = (sessionStorage.tab ??= crypto.randomUUID());
const undoable = JSON.parse(sessionStorage.undoable ?? "[]");

let view = null; // what the server last sent
let ticked = new Set(); // the classes picked so far, where a text may have several
let waiting = false;

async function call(method, values) {
  let response;
  try {
    response = await fetch(`api/${method}`, { method: "POST", body: JSON.stringify(values) });
  } catch {
    throw new Error("The server has stopped. Your earlier answers are safe. Run wordlab label again, then repeat this one.");
  }
  if (response.ok) return response.json();
  throw new Error((await response.json().catch(() => null))?.error ?? "The server failed. Its terminal says why.");
}

// Keys that are pressed while the server works are dropped, or they would label a text that nobody has seen.
async function act(work) {
  if (waiting) return;
  waiting = true;
  try {
    await work();
    sessionStorage.undoable = JSON.stringify(undoable);
    part("error").hidden = true;
  } catch (error) {
    part("error").textContent = error.message;
    part("error").hidden = false;
  }
  waiting = false;
  if (view) drawControls();
}

const isReview = () => part("review").checked;
const load = () => act(async () => show(await call("show", { tab, review: isReview() })));

// With null for `labels`, the text is skipped.
function answer(labels) {
  if (!view?.row) return;
  const about = { review: view.row.asked === "review", key: view.row.key };
  act(async () => {
    const next = await call("answer", { tab, ...about, labels });
    undoable.push({ ...about, entry: next.entry });
    show(next);
  });
}

function undo() {
  if (!undoable.length) return;
  act(async () => {
    const earlier = await call("undo", { tab, ...undoable.at(-1) });
    part("review").checked = undoable.pop().review;
    show(earlier);
  });
}

function addClass() {
  act(async () => Object.assign(view, await call("add_class", { name: part("search").value })));
}

function pick(name) {
  if (!view.multilabel) return answer([name]);
  if (waiting) return;
  if (!ticked.delete(name)) ticked.add(name);
  part("search").value = "";
  drawControls();
}

function accept() {
  const offered = view.multilabel ? [...ticked] : (view.row?.labels ?? view.row?.guess);
  if (offered) answer(offered);
}

function show(next) {
  view = next;
  const row = view.row;
  ticked = new Set(row?.labels ?? []);
  document.title = part("title").textContent = `Labelling ${view.title}`;
  part("counts").textContent = `${view.labelled} labelled` + (view.skipped ? `, ${view.skipped} skipped` : "");
  part("reason").textContent = row ? `Row ${row.id}. ${reason(row)}` : "Done.";
  const ending = row?.cut ? `\n\n[${row.cut} more characters are not shown]` : "";
  part("text").textContent = row ? row.text + ending : `No text is left to ${isReview() ? "check" : "label"}.`;
  part("text").scrollTop = 0;
  part("search").value = "";
  // Where some classes have no key, typing searches at once.
  part(view.classes.length > KEYS.length ? "search" : "text").focus({ preventScroll: true });
}

function reason(row) {
  const listed = (names) => names.join(", ") || "no label";
  if (row.asked === "review") {
    const hint = row.guess ? `The model's guess: ${listed(row.guess)}.` : "Is that right?";
    return row.labels ? `It is labelled ${listed(row.labels)}. ${hint}` : "Label this text again.";
  }
  if (row.asked === "random") return "Drawn at random to measure the model, so no guess is shown.";
  return "Chosen to teach the model." + (row.guess ? ` Its guess: ${listed(row.guess)}.` : "");
}

const folded = (name) => name.trim().toLowerCase().replaceAll("_", " ");

// The classes that the search box matches: an exact match first, then those that start with it.
function matches() {
  const sought = folded(part("search").value);
  const rank = (name) => (folded(name) === sought ? 0 : folded(name).startsWith(sought) ? 1 : 2);
  return view.classes.filter((name) => folded(name).includes(sought)).sort((a, b) => rank(a) - rank(b));
}

function drawControls() {
  const row = view.row, sought = part("search").value.trim(), found = matches();
  part("classes").replaceChildren(...found.map(classButton));
  part("add").hidden = !sought || found.some((name) => folded(name) === folded(sought));
  part("add").textContent = `Add the class “${sought}”`;
  const offered = sought ? found[0] : view.multilabel ? (ticked.size ? "Save" : "No label applies") : (row?.labels ?? row?.guess)?.[0];
  part("accept").hidden = !row || !offered;
  part("accept").lastChild.textContent = offered;
  part("skip").disabled = !row;
  part("undo").disabled = !undoable.length;
}

function classButton(name) {
  const button = document.createElement("button"), key = KEYS[view.classes.indexOf(name)];
  if (key) button.append(Object.assign(document.createElement("kbd"), { textContent: key }), " ");
  button.append(name);
  button.disabled = !view.row;
  button.classList.toggle("guess", Boolean(view.row?.guess?.includes(name)));
  if (view.multilabel) button.setAttribute("aria-pressed", ticked.has(name));
  button.onclick = once(() => pick(name));
  return button;
}

// The second half of a double click would land on the next text.
const once = (work) => (event) => event.detail > 1 || work();

function enter() {
  if (!part("search").value.trim()) accept();
  else if (matches().length) pick(matches()[0]);
}

function onKey(event) {
  if (!view || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const search = part("search"), searching = event.target === search;
  const actions = { Escape: () => { search.value = ""; part("text").focus(); drawControls(); } };
  if (event.target.tagName !== "BUTTON") actions.Enter = enter;
  if (!searching || !search.value) Object.assign(actions, { ArrowRight: () => answer(null), ArrowLeft: undo });
  if (!searching) {
    actions["/"] = () => search.focus();
    view.classes.slice(0, KEYS.length).forEach((name, at) => (actions[KEYS[at]] = () => pick(name)));
  }
  if (!Object.hasOwn(actions, event.key)) return;
  event.preventDefault();
  if (!event.repeat) actions[event.key]();
}

function drawCurve(points) {
  const svg = part("curve");
  svg.replaceChildren();
  if (!points.length) return;
  const add = (name, attributes, text = "") => {
    const shape = svg.appendChild(document.createElementNS(svg.namespaceURI, name));
    for (const [key, value] of Object.entries(attributes)) shape.setAttribute(key, value);
    shape.textContent = text;
  };
  const first = points[0].labels, last = points.at(-1).labels;
  const bottom = Math.floor(10 * Math.min(...points.map((point) => point.low))) / 10;
  const top = Math.ceil(10 * Math.max(...points.map((point) => point.high))) / 10;
  const x = (labels) => 32 + (260 * (labels - first)) / (last - first || 1);
  const y = (score) => 145 - (135 * (score - bottom)) / (top - bottom || 1);
  const line = (key) => points.map((point) => `${x(point.labels)},${y(point[key])}`);
  add("polygon", { points: [...line("low"), ...line("high").reverse()].join(" ") });
  add("polyline", { points: line("value").join(" ") });
  for (const point of points) add("circle", { cx: x(point.labels), cy: y(point.value), r: 3 });
  for (const score of [bottom, top]) add("text", { x: 4, y: y(score) + 4 }, score.toFixed(1));
  if (last > first) add("text", { x: 32, y: 164 }, first);
  add("text", { x: 296, y: 164, "text-anchor": "end" }, `${last} labels`);
}

async function followProgress() {
  const progress = await call("progress", {}).catch(() => null);
  if (progress) {
    drawCurve(progress.curve);
    const paragraph = (textContent) => Object.assign(document.createElement("p"), { textContent });
    part("sentences").replaceChildren(...progress.sentences.map(paragraph));
  }
  setTimeout(followProgress, MILLISECONDS_BETWEEN_SCORES);
}

document.onkeydown = onKey;
part("search").oninput = drawControls;
part("review").onchange = load;
part("add").onclick = addClass;
part("accept").onclick = once(enter);
part("skip").onclick = once(() => answer(null));
part("undo").onclick = undo;
load();
followProgress();
