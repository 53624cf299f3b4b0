const data = JSON.parse(document.getElementById("data").textContent);
const $ = (id) => document.getElementById(id);
const FIELDS = ["kind", "depth", "label", "nodes", "attempts", "backtracks", "solutions", "words", "subject", "after", "frame", "spot"];
const events = data.events.map((row) => Object.fromEntries(FIELDS.map((name, index) => [name, row[index]])));
const last = events.length - 1;
const LARGEST_ZOOM = 2.2;

// Each event changes the classes of one node.
const latest = data.nodes.map(() => "future");
const firstEvent = [];
events.forEach((event, index) => {
  event.before = latest[event.subject];
  latest[event.subject] = event.after;
  firstEvent[event.subject] ??= index;
});

$("title").textContent = data.title;
$("ending").textContent = data.ending;
$("ending").classList.toggle("is-cut", data.isCut);
$("slider").max = last;
const [boardWidth, boardHeight] = data.board.size;
$("board").setAttribute("viewBox", `-2 -2 ${boardWidth + 4} ${boardHeight + 4}`);
$("board").style.maxWidth = `${(boardWidth + 4) * LARGEST_ZOOM}px`;
const [treeWidth, treeHeight] = data.treeSize;
for (const [name, value] of Object.entries({ width: treeWidth, height: treeHeight, viewBox: `0 0 ${treeWidth} ${treeHeight}` })) {
  $("tree").setAttribute(name, value);
}
$("tree").innerHTML =
  data.nodes.map(([, , shape]) => `<g class="node future">${shape}<title></title></g>`).join("") + '<circle id="ring" r="13"/>';
const shapes = [...$("tree").children].slice(0, -1);
shapes.forEach((shape, index) => {
  shape.lastChild.textContent = data.nodes[index][3];
  shape.onclick = () => jump(firstEvent[index]);
});

let position = -1;
let timer = null;

function drawBoard(event) {
  const earlier = new Set(data.frames[events[Math.max(position - 1, 0)].frame]);
  const sprites = data.frames[event.frame].map((it) =>
    data.board.marksChanges && !earlier.has(it) ? `<g class="changed ${event.kind}">${data.sprites[it]}</g>` : data.sprites[it],
  );
  $("board").innerHTML = `${data.board.background}<g id="pieces">${sprites.join("")}</g>${data.spots[event.spot]}`;
}

function follow(node) {
  const [x, y] = data.nodes[node];
  $("ring").setAttribute("cx", x);
  $("ring").setAttribute("cy", y);
  const { scrollLeft, scrollTop, clientWidth, clientHeight } = $("pane");
  if (Math.abs(x - scrollLeft - clientWidth / 2) > clientWidth * 0.42) $("pane").scrollLeft = x - clientWidth / 2;
  if (Math.abs(y - scrollTop - clientHeight / 2) > clientHeight * 0.42) $("pane").scrollTop = y - clientHeight / 2;
}

const nextSolution = () => events.findIndex((it, index) => index > position && it.kind === "solution");

function show(target) {
  target = Math.max(0, Math.min(last, target));
  while (position < target) shapes[events[++position].subject].setAttribute("class", `node ${events[position].after}`);
  while (position > target) shapes[events[position].subject].setAttribute("class", `node ${events[position--].before}`);
  const event = events[position];
  for (const name of ["nodes", "attempts", "backtracks", "solutions"]) $(name).textContent = event[name].toLocaleString("en");
  $("depth").textContent = event.depth - (event.kind === "refuse" || event.kind === "undo");
  $("event").textContent = `${position + 1} of ${events.length}`;
  $("caption").textContent = event.kind === "end" ? data.ending : `${data.signs[event.kind]} ${event.words}`.trim();
  $("caption").className = event.kind;
  $("slider").value = position;
  $("back").disabled = position === 0;
  $("step").disabled = position === last;
  $("next").disabled = nextSolution() < 0;
  drawBoard(event);
  follow(event.subject);
  if (position === last) pause();
}

function pause() {
  clearInterval(timer);
  timer = null;
  $("play").textContent = "Play";
}

function play() {
  pause();
  if (position === last) show(0);
  timer = setInterval(() => show(position + 1), 1000 / $("speed").value);
  $("play").textContent = "Pause";
}

function jump(target) {
  pause();
  show(target);
}

const toggle = () => (timer ? pause() : play());
$("play").onclick = toggle;
$("back").onclick = () => jump(position - 1);
$("step").onclick = () => jump(position + 1);
$("next").onclick = () => jump(nextSolution());
$("slider").oninput = () => jump(Number($("slider").value));
$("speed").onchange = () => timer && play();
$("fit").onchange = () => {
  $("tree").classList.toggle("fitted", $("fit").checked);
  follow(events[position].subject);
};

const KEYS = { ArrowLeft: () => jump(position - 1), ArrowRight: () => jump(position + 1), Home: () => jump(0), End: () => jump(last), " ": toggle };
document.onkeydown = (event) => {
  const isForControl = event.target.matches("select") || (event.key === " " && event.target.matches("button, #fit"));
  if (!(event.key in KEYS) || isForControl || event.altKey || event.metaKey || event.ctrlKey) return;
  event.preventDefault();
  KEYS[event.key]();
};

show(0);
