"use strict";
const { cell, paints, inks } = JSON.parse(document.body.dataset.looks);
const tasks = [...document.querySelectorAll("template")];
const buttons = [...document.querySelectorAll("#filters button")];
const list = document.getElementById("tasks");
const search = document.getElementById("search");
const main = document.querySelector("main");
let pressed = buttons[0];

function paint(canvas) {
  const rows = canvas.dataset.rows.split(" ");
  const width = rows[0].length;
  const scale = Math.ceil(devicePixelRatio);
  canvas.width = width * cell * scale;
  canvas.height = rows.length * cell * scale;
  canvas.style.width = `${width * cell}px`;
  canvas.setAttribute("role", "img");
  canvas.setAttribute("aria-label", canvas.dataset.rows);
  const pen = canvas.getContext("2d");
  pen.scale(scale, scale);
  pen.fillStyle = "#777";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.font = `${cell - 4}px sans-serif`;
  pen.textAlign = "center";
  rows.forEach((row, y) => [...row].forEach((symbol, x) => {
    pen.fillStyle = paints[symbol];
    pen.fillRect(x * cell + 0.5, y * cell + 0.5, cell - 0.5, cell - 0.5);
    pen.fillStyle = symbol === "0" ? "#999" : inks[symbol];
    pen.fillText(symbol, (x + 0.5) * cell, (y + 0.78) * cell);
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

function showTask() {
  main.replaceChildren(list.value ? document.importNode(tasks[list.value].content, true) : "No task matches.");
  main.querySelectorAll("canvas").forEach(paint);
  main.scrollTop = 0;
}

function showList() {
  const verdicts = pressed.dataset.verdicts.split(" ");
  const matches = ({ verdict, words }) => verdicts.includes(verdict) && words.includes(search.value.trim());
  buttons.forEach((button) => button.setAttribute("aria-pressed", button === pressed));
  list.replaceChildren(...tasks.flatMap(({ dataset }, at) => (matches(dataset) ? [new Option(dataset.label, at)] : [])));
  list.selectedIndex = 0;
  showTask();
}

for (const button of buttons) {
  button.addEventListener("click", () => {
    pressed = button;
    showList();
  });
}
search.addEventListener("input", showList);
list.addEventListener("change", showTask);
showList();
