"use strict";
const { cell: narrowCell, digit, paints, inks } = JSON.parse(document.body.dataset.looks);
const tasks = [...document.querySelectorAll("template")];
const buttons = [...document.querySelectorAll("#filters button")];
const list = document.getElementById("tasks");
const search = document.getElementById("search");
const main = document.querySelector("main");
const pane = document.getElementById("pane");
const NO_SUCH_TASK = "The address names no task of this report. This is the first one.";
let pressed, listed, shown;
// The task that the reader opened last. A search that hides it opens another for the time being.
let chosen;

function paint(canvas) {
  const rows = canvas.dataset.rows.split(" ").map((row) => (row.includes(",") ? row.split(",").slice(0, -1) : [...row]));
  const cell = narrowCell + digit * (Math.max(...rows.flat().map((symbol) => symbol.length)) - 1);
  const width = rows[0].length;
  const scale = Math.ceil(devicePixelRatio);
  canvas.width = width * cell * scale;
  canvas.height = rows.length * cell * scale;
  canvas.parentNode.style.setProperty("--width", `${width * cell}px`);
  canvas.parentNode.style.setProperty("--aspect", width / rows.length);
  canvas.setAttribute("role", "img");
  canvas.setAttribute("aria-label", canvas.dataset.rows);
  const pen = canvas.getContext("2d");
  pen.scale(scale, scale);
  pen.fillStyle = "#777";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.font = `${narrowCell - 4}px sans-serif`;
  pen.textAlign = "center";
  rows.forEach((row, y) => row.forEach((symbol, x) => {
    pen.fillStyle = paints[symbol] ?? paints["+"];
    pen.fillRect(x * cell + 0.5, y * cell + 0.5, cell - 0.5, cell - 0.5);
    pen.fillStyle = symbol === "0" ? "#999" : (inks[symbol] ?? inks["+"]);
    pen.fillText(symbol, (x + 0.5) * cell, (y + 0.5) * cell + 4);
  }));
  // A white frame on a black one shows on every colour.
  for (const at of canvas.dataset.wrong?.split(" ") ?? []) {
    const [x, y] = [(at % width) * cell, Math.floor(at / width) * cell];
    pen.rect(x + 1.5, y + 1.5, cell - 3, cell - 3);
  }
  for (const [ink, thickness] of [["#000", 3], ["#fff", 1.4]]) {
    pen.strokeStyle = ink;
    pen.lineWidth = thickness;
    pen.stroke();
  }
}

function showTask(task) {
  if (task === shown) return;
  shown = task;
  main.replaceChildren(task ? document.importNode(task.content, true) : "No task matches.");
  main.querySelectorAll("canvas").forEach(paint);
  pane.scrollTop = 0;
}

// Lists the tasks that pass the filter and the search, and opens the first of `wanted` among them, or else the top one.
function showList(...wanted) {
  const verdicts = pressed.dataset.verdicts.split(" ");
  const text = plain(search.value);
  listed = tasks.filter((task) => verdicts.includes(task.dataset.verdict) && (!text || matches(task, text)));
  buttons.forEach((button) => button.setAttribute("aria-pressed", button === pressed));
  list.replaceChildren(...listed.map((task) => new Option(task.dataset.label)));
  showTask(wanted.find((task) => listed.includes(task)) ?? listed[0] ?? null);
  list.selectedIndex = listed.indexOf(shown);
}

function plain(text) {
  return text.toLowerCase().replace(/\s+/g, " ").replace(/([([{]) | (?=[)\]}])/g, "$1").trim();
}

// Finders share words with programs, so they are searched only when asked for.
function matches(task, text) {
  if (!text.startsWith("found by")) return wordsOf(task).includes(text);
  return [...task.content.querySelectorAll(".finder")].some((finder) => plain(finder.textContent).startsWith(text));
}

function wordsOf(task) {
  const programs = () => [...task.content.querySelectorAll(".program")].map((code) => code.textContent);
  return (task.words ??= plain([task.dataset.id, ...programs()].join(" ")));
}

// The address names the task; the history also keeps the filter and the search, which Back must restore with it.
function remember(isNew) {
  const address = `#${encodeURIComponent((shown ?? chosen).dataset.id)}`;
  const state = { filter: pressed.id, search: search.value };
  history[isNew && address !== location.hash ? "pushState" : "replaceState"](state, "", address);
}

function restore() {
  // A browser escapes some characters of a typed address and not others.
  const linked = (spell) => tasks.find((task) => new URL(`#${spell(task.dataset.id)}`, location).hash === location.hash);
  const task = linked(encodeURIComponent) ?? linked(String);
  pressed = buttons.find((button) => button.id === history.state?.filter) ?? buttons[0];
  search.value = history.state?.search ?? "";
  chosen = task ?? tasks[0];
  shown = undefined;
  showList(chosen);
  if (location.hash && !task) main.prepend(Object.assign(document.createElement("p"), { textContent: NO_SUCH_TASK }));
  return task;
}

function choose(index) {
  if (!listed[index]) return;
  list.selectedIndex = index;
  showTask((chosen = listed[index]));
  remember(true);
}

async function copy(button) {
  const code = button.parentNode.querySelector(".program");
  let copied = true;
  try {
    await navigator.clipboard.writeText(code.textContent);
  } catch {
    // A page that is served without HTTPS has no clipboard.
    getSelection().selectAllChildren(code);
    copied = document.execCommand("copy");
  }
  button.textContent = copied ? "Copied" : "Selected";
  setTimeout(() => (button.textContent = "Copy"), 2000);
}

for (const button of buttons) {
  button.addEventListener("click", () => {
    pressed = button;
    showList(shown, chosen);
    chosen = shown ?? chosen;
    remember(true);
  });
}
search.addEventListener("input", () => {
  const wasAtChosen = shown === chosen;
  showList(shown, chosen);
  remember(wasAtChosen);
});
list.addEventListener("change", () => choose(list.selectedIndex));
main.addEventListener("click", ({ target }) => target.matches(".copy") && copy(target));
document.getElementById("help").addEventListener("click", () => document.getElementById("legend").scrollIntoView());
addEventListener("keydown", (event) => {
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (!step || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  choose(list.selectedIndex + step);
});
addEventListener("popstate", restore);
// On a phone the task is below the list.
if (restore()) main.scrollIntoView();
