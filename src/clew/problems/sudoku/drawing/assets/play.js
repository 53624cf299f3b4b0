const { boxHeight, boxWidth, symbols, givens, marks, solution, isUnique, level } = JSON.parse(
  document.getElementById("data").textContent,
);
const $ = (id) => document.getElementById(id);
const side = symbols.length;
const range = (length) => [...Array(length).keys()];
const cells = range(side * side);
const digits = range(side).map((it) => it + 1);
const STORAGE_KEY = `clew sudoku ${boxHeight}x${boxWidth} ${givens} ${marks.flat().join("")}`;
const MOST_STEPS = 2000;
const SECOND_FIGURE_MS = 900;

const rowOf = (cell) => Math.floor(cell / side);
const columnOf = (cell) => cell % side;
const boxOf = (cell) => Math.floor(rowOf(cell) / boxHeight) * boxHeight + Math.floor(columnOf(cell) / boxWidth);
const place = (cell) => `row ${rowOf(cell) + 1}, column ${columnOf(cell) + 1}`;
const units = Object.entries({ box: boxOf, row: rowOf, column: columnOf }).flatMap(([kind, unitOf]) =>
  range(side).map((index) => ({ kind, members: cells.filter((it) => unitOf(it) === index) })),
);
const peers = cells.map((cell) => {
  const seen = units.filter((it) => it.members.includes(cell)).flatMap((it) => it.members);
  return new Set(seen.filter((it) => it !== cell));
});

// The game. A step lists cells with what they held, so applying one gives its own inverse.

const fresh = () => cells.map((cell) => ({ digit: givens[cell], marks: marks[cell] }));
const game = restored() ?? { version: 1, board: fresh(), past: [], future: [], seconds: 0, hints: 0 };
let selected = Math.max(givens.indexOf(0), 0);
let pencil = false;

function restored() {
  try {
    const saved = JSON.parse(localStorage.getItem(STORAGE_KEY));
    const isWhole = cells.every((it) => saved.board[it].digit <= side && Array.isArray(saved.board[it].marks));
    return saved.version === 1 && isWhole && Array.isArray(saved.past) && Array.isArray(saved.future) ? saved : null;
  } catch {
    return null;
  }
}

function save() {
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify(game));
  } catch {
    $("about").textContent = "this browser won't keep your progress";
  }
}

const digitAt = (cell) => game.board[cell].digit;
const clashes = (cell) => digitAt(cell) > 0 && [...peers[cell]].some((it) => digitAt(it) === digitAt(cell));
const isSolved = () => cells.every((it) => digitAt(it) > 0) && !cells.some(clashes);

function apply(step) {
  const inverse = step.map(([cell]) => [cell, game.board[cell]]);
  for (const [cell, content] of step) game.board[cell] = content;
  return inverse;
}

function act(step, message) {
  const changes = step.filter(([cell, content]) => JSON.stringify(content) !== JSON.stringify(game.board[cell]));
  if (changes.length) {
    game.past = [...game.past.slice(1 - MOST_STEPS), apply(changes)];
    game.future = [];
    save();
  }
  draw(message);
}

function travel(from, to) {
  const step = from.pop();
  if (!step) return;
  to.push(apply(step));
  selected = step[0][0];
  save();
  draw();
}

const withoutMark = (cell, digit) => game.board[cell].marks.filter((it) => it !== digit);

function write(digit, asMark, message) {
  if (isSolved()) return;
  if (givens[selected]) return draw("That digit is given.");
  if (asMark && digit) {
    const others = withoutMark(selected, digit);
    const isShown = !digitAt(selected) && game.board[selected].marks.includes(digit);
    return act([[selected, { digit: 0, marks: isShown ? others : [...others, digit] }]]);
  }
  const tidied = [...peers[selected]].filter((it) => !marks[it].length).map((it) => [it, { digit: digitAt(it), marks: withoutMark(it, digit) }]);
  act([[selected, { digit, marks: digitAt(selected) && !digit ? marks[selected] : [] }], ...tidied], message);
}

// Hints. A mistake comes first, since any reasoning from it would mislead.

function nextStep() {
  const open = cells.filter((it) => !digitAt(it));
  const fitting = cells.map((cell) => {
    const taken = new Set([...peers[cell]].map(digitAt));
    return digitAt(cell) ? [] : (marks[cell].length ? marks[cell] : digits).filter((it) => !taken.has(it));
  });
  for (const { kind, members } of units) {
    for (const digit of digits) {
      const places = members.filter((it) => fitting[it].includes(digit));
      if (places.length === 1) return [places[0], digit, `it has no other place in this ${kind}`];
    }
  }
  const [tightest] = open.sort((a, b) => fitting[a].length - fitting[b].length);
  if (fitting[tightest].length === 1) return [tightest, fitting[tightest][0], "no other digit fits"];
  const isOnCourse = cells.every((it) => !digitAt(it) || digitAt(it) === solution[it]);
  return isOnCourse ? [tightest, solution[tightest], "no single is left, so this comes from the solution"] : null;
}

function hint() {
  if (isSolved()) return;
  game.hints += 1;
  const isWrong = (cell) => (isUnique ? digitAt(cell) !== solution[cell] : clashes(cell));
  const wrong = cells.find((it) => !givens[it] && digitAt(it) && isWrong(it));
  if (wrong !== undefined) {
    selected = wrong;
    return draw(`The ${symbols[digitAt(wrong) - 1]} in ${place(wrong)} is wrong.`);
  }
  const step = nextStep();
  if (!step) return draw("No single is left, and this puzzle may have several solutions.");
  const [cell, digit, reason] = step;
  selected = cell;
  write(digit, false, `${symbols[digit - 1]} goes in ${place(cell)}: ${reason}.`);
}

// Drawing.

function element(tag, parent, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

for (const [name, value] of Object.entries({ side, "box-height": boxHeight, "box-width": boxWidth })) {
  document.documentElement.style.setProperty(`--${name}`, value);
}
$("about").textContent = `${side}×${side}, ${level}`;
const rows = range(side).map(() => element("div", $("board"), { role: "row" }));
const squares = cells.map((cell) =>
  element("div", rows[rowOf(cell)], { role: "gridcell", onpointerdown: () => select(cell) }),
);
const keys = digits.map((digit) =>
  element("button", $("digits"), { textContent: symbols[digit - 1], onclick: () => write(digit, pencil) }),
);

function drawCell(cell, solved) {
  const square = squares[cell];
  const content = game.board[cell];
  const classes = {
    cell: true,
    given: givens[cell],
    clash: clashes(cell),
    near: !solved && peers[selected].has(cell),
    same: !solved && content.digit && content.digit === digitAt(selected),
    "box-left": columnOf(cell) % boxWidth === 0,
    "box-top": rowOf(cell) % boxHeight === 0,
  };
  square.className = Object.keys(classes).filter((it) => classes[it]).join(" ");
  square.textContent = symbols[content.digit - 1] ?? "";
  if (!content.digit && content.marks.length) {
    const grid = element("div", square, { className: "marks" });
    // A large grid has no room for a fixed place for each mark.
    grid.classList.toggle("packed", side > 9);
    for (const it of digits) element("span", grid, { textContent: content.marks.includes(it) ? symbols[it - 1] : "" });
  }
  const said = symbols[content.digit - 1] ?? ["blank", ...content.marks.map((it) => symbols[it - 1])].join(" ");
  square.ariaLabel = `${place(cell)}: ${said}${classes.clash ? ", clashes" : ""}`;
  square.ariaSelected = cell === selected && !solved;
  square.tabIndex = cell === selected ? 0 : -1;
}

const timeText = () => `${Math.floor(game.seconds / 60)}:${String(game.seconds % 60).padStart(2, "0")}`;

function draw(message = "") {
  const solved = isSolved();
  for (const cell of cells) drawCell(cell, solved);
  keys.forEach((key, index) => {
    key.classList.toggle("used-up", cells.filter((it) => digitAt(it) === index + 1).length >= side);
  });
  $("board").classList.toggle("solved", solved);
  $("pencil").ariaPressed = pencil;
  $("undo").disabled = !game.past.length;
  $("redo").disabled = !game.future.length;
  $("clock").textContent = timeText();
  const help = game.hints ? `, with ${game.hints} hint${game.hints > 1 ? "s" : ""}` : "";
  const warning = cells.some(clashes) ? "The underlined digits clash." : "";
  $("message").textContent = solved ? `Solved in ${timeText()}${help}.` : message || warning;
}

// Input.

function select(cell) {
  selected = cell;
  draw();
  squares[cell].focus();
}

const actions = {
  hint,
  pencil() {
    pencil = !pencil;
    draw();
  },
  erase: () => write(0, false),
  undo: () => travel(game.past, game.future),
  redo: () => travel(game.future, game.past),
  restart() {
    if (isSolved()) Object.assign(game, { seconds: 0, hints: 0 });
    act([...fresh().entries()], "Undo brings your work back.");
  },
  print: () => window.print(),
};
for (const [id, action] of Object.entries(actions)) $(id).onclick = action;
// A click leaves the keyboard with the board.
$("panel").onmousedown = (event) => event.target.matches("button") && event.preventDefault();

let typed = { text: "", cell: -1, at: 0 };

// Where digits have two figures, a quick second key replaces the first.
function type(character, asMark) {
  const isQuick = typed.cell === selected && performance.now() - typed.at < SECOND_FIGURE_MS;
  const text = isQuick && symbols.includes(typed.text + character) ? typed.text + character : character;
  if (!symbols.includes(text)) return false;
  if (text !== character && game.past.at(-1) !== typed.before) travel(game.past, []);
  typed = { text, cell: selected, at: performance.now(), before: game.past.at(-1) };
  write(symbols.indexOf(text) + 1, asMark);
  return true;
}

const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const SHORTCUTS = { " ": "pencil", "?": "hint", Backspace: "erase", Delete: "erase", 0: "erase", ".": "erase" };

function handle({ key, code, ctrlKey, metaKey, altKey, shiftKey, target }) {
  if (altKey || (key === " " && target.matches("button"))) return false;
  let action = SHORTCUTS[key];
  if (ctrlKey || metaKey) {
    action = { z: shiftKey ? "redo" : "undo", y: "redo" }[key.toLowerCase()];
  } else if (key in MOVES) {
    const [down, across] = MOVES[key];
    select(((rowOf(selected) + down + side) % side) * side + ((columnOf(selected) + across + side) % side));
    return true;
  } else {
    // Shift turns a figure into a sign, except on keyboards where figures need it.
    const figure = /^Digit\d$/.test(code) && !/\d/.test(key) ? code.at(-1) : null;
    if (type(figure ?? key.toUpperCase(), pencil || (shiftKey && !/\d/.test(key)))) return true;
  }
  actions[action]?.();
  return action !== undefined;
}

document.onkeydown = (event) => {
  if (handle(event)) event.preventDefault();
};

setInterval(() => {
  if (document.hidden || isSolved()) return;
  game.seconds += 1;
  $("clock").textContent = timeText();
  if (game.past.length) save();
}, 1000);

// Another tab on the same puzzle must not overwrite newer work.
window.onstorage = (event) => {
  const saved = event.key === STORAGE_KEY && restored();
  if (!saved) return;
  Object.assign(game, saved);
  draw();
};

select(selected);
