"use strict";
const byId = (id) => document.getElementById(id);
const boards = JSON.parse(byId("games").textContent);
const SHADES = [[0, 34, 78], [125, 124, 120], [254, 232, 56]]; // as the figures' cividis
const RANGE = 32767;
let scene = null, playing = false, share = 0, lastTick = 0;

// Names come from users and plugins, so they only ever become text.
function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

const rounded = (number) => String(Number(number.toPrecision(3)));

function shade(level) {
  const [from, to] = level < 0.5 ? SHADES.slice(0, 2) : SHADES.slice(1);
  const part = level < 0.5 ? 2 * level : 2 * level - 1;
  return `rgb(${from.map((value, i) => value + part * (to[i] - value))})`;
}

function showBoard(board) {
  const table = byId("board"), [rows, columns] = board.ticks;
  const scores = board.games.map((game) => game.scores[0]);
  const low = Math.min(...scores), high = Math.max(...scores);
  byId("lowest").textContent = `${board.roles[0]}'s score: ${rounded(low)}`;
  byId("highest").textContent = rounded(high);
  table.replaceChildren();
  table.style.setProperty("--cell", `${Math.min(56, Math.floor(396 / Math.max(rows.length, columns.length)))}px`);
  const top = table.insertRow(), ticks = table.insertRow();
  add(top, "td", { colSpan: 2, rowSpan: 2 });
  add(top, "th", { className: "heading", colSpan: columns.length, textContent: board.headings[1] });
  for (const tick of columns) add(ticks, "th", { scope: "col", textContent: tick });
  rows.forEach((tick, i) => {
    const row = table.insertRow();
    if (!i) {
      const heading = add(row, "th", { className: "heading upright", rowSpan: rows.length });
      add(heading, "span", { textContent: board.headings[0] });
    }
    add(row, "th", { scope: "row", textContent: tick });
    columns.forEach((_, j) => {
      const game = board.games[i * columns.length + j], labels = [board.labels[0][i], board.labels[1][j]];
      const title = `${labels.filter(Boolean).join(" against ")}: ${rounded(game.scores[0])}`;
      const cell = add(row.insertCell(), "button", { type: "button", title });
      cell.style.background = shade(high > low ? (game.scores[0] - low) / (high - low) : 0.5);
      cell.onclick = () => { choose(cell, board, game, labels); setPlaying(true); };
      if (i === rows.length - 1 && j === columns.length - 1) choose(cell, board, game, labels);
    });
  });
}

function choose(cell, board, game, labels) {
  document.querySelector("#board [aria-pressed]")?.removeAttribute("aria-pressed");
  cell.setAttribute("aria-pressed", "true");
  const outcome = byId("outcome");
  outcome.replaceChildren();
  board.roles.forEach((role, seat) => {
    const line = add(outcome, "span");
    add(line, "b", { textContent: role }).style.color = board.colours[seat];
    const result = `scores ${rounded(game.scores[seat])}${game.winner === seat ? " and wins" : ""}`;
    line.append(` (${labels[Math.min(seat, 1)]}) ${result}`);
  });
  scene = game.scene && decode(game.scene);
  if (!scene) add(outcome, "span", { textContent: "This world records no shapes to draw here." });
  byId("stage").hidden = byId("controls").hidden = !scene;
  setPlaying(false);
  seek(1);
}

function decode({ side, frames, times, bodies }) {
  const [start, end] = [times[0], times.at(-1)];
  if (times.length !== frames) {
    times = Array.from({ length: frames }, (_, i) => start + (end - start) * i / Math.max(frames - 1, 1));
  }
  bodies = bodies.map((body) => {
    const numbers = new Int16Array(Uint8Array.from(atob(body.poses), (each) => each.charCodeAt(0)).buffer);
    const path = Array.from({ length: numbers.length / 3 }, (_, i) =>
      [side, side, Math.PI].map((scale, axis) => numbers[3 * i + axis] / RANGE * scale));
    return { ...body, path };
  });
  return { side, times, start, end, bodies };
}

function poseAt(path, frame, part) {
  const from = path[Math.min(frame, path.length - 1)], to = path[Math.min(frame + 1, path.length - 1)];
  const turn = Math.atan2(Math.sin(to[2] - from[2]), Math.cos(to[2] - from[2]));
  return [from[0] + part * (to[0] - from[0]), from[1] + part * (to[1] - from[1]), from[2] + part * turn];
}

function seek(to) {
  share = byId("time").value = to;
  if (!scene) return;
  const { side, times, start, end, bodies } = scene, time = start + share * (end - start);
  const frame = Math.max(times.findLastIndex((each) => each <= time), 0);
  const part = (time - times[frame]) / (times[frame + 1] - times[frame]) || 0;
  byId("clock").textContent = `${time.toFixed(1)} / ${end.toFixed(1)}`;
  const { width } = byId("stage"), pen = byId("stage").getContext("2d");
  pen.reset();
  pen.setTransform(width / side, 0, 0, -width / side, width / 2, width / 2);
  pen.lineWidth = side / 250;
  pen.lineJoin = "round";
  for (const body of bodies) {
    const [x, y, heading] = poseAt(body.path, frame, part);
    pen.save();
    pen.fillStyle = pen.strokeStyle = body.colour;
    pen.globalAlpha = 0.5;
    pen.beginPath();
    for (const [pastX, pastY] of [...body.path.slice(0, frame + 1), [x, y]]) pen.lineTo(pastX, pastY);
    pen.stroke();
    pen.globalAlpha = 1;
    pen.translate(x, y);
    pen.rotate(heading);
    pen.beginPath();
    if (body.corners) for (const corner of body.corners) pen.lineTo(...corner);
    else pen.arc(0, 0, body.radius, 0, 2 * Math.PI);
    pen.closePath();
    if (body.filled) pen.fill(); else pen.stroke();
    pen.restore();
  }
}

function setPlaying(wanted) {
  playing = wanted && Boolean(scene);
  byId("play").textContent = playing ? "Pause" : "Play";
  if (playing && share >= 1) seek(0);
  if (playing) requestAnimationFrame((now) => { lastTick = now; tick(now); });
}

function tick(now) {
  if (!playing || now < lastTick) return;
  const seconds = Math.min(Math.max((scene.end - scene.start) / 3, 3), 15);
  seek(Math.min(share + (now - lastTick) / 1000 / seconds, 1));
  lastTick = now;
  if (share < 1) requestAnimationFrame(tick); else setPlaying(false);
}

byId("play").onclick = () => setPlaying(!playing);
byId("time").oninput = (event) => { setPlaying(false); seek(Number(event.target.value)); };
for (const board of boards) add(byId("boards"), "option", { textContent: board.name });
byId("boards").onchange = (event) => showBoard(boards[event.target.selectedIndex]);
byId("choice").hidden = boards.length < 2;
showBoard(boards[0]);
for (const link of document.querySelectorAll("a.save")) link.href = link.closest("figure").querySelector("img").src;
