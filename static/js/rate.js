import { failed, panel, save } from "./entries.js";

const hand = JSON.parse(document.getElementById("hand").textContent);
const element = (id) => document.getElementById(id);
const before = Number(element("done").textContent);
const history = []; // For each photo left behind, what became of it.
let kind, values;

const current = () => hand[history.length];
const rubrics = () => [...panel.querySelectorAll(`[data-kind=${kind}] fieldset`)];
const open = () => rubrics().find(({ name }) => !values[name]);

function draw() {
  for (const group of panel.querySelectorAll("[data-kind]")) group.hidden = group.dataset.kind !== kind;
  for (const button of element("kinds").children) button.classList.toggle("active", button.value === kind);
  for (const rubric of rubrics()) {
    rubric.classList.toggle("open", rubric === open());
    for (const button of rubric.elements) button.classList.toggle("active", button.value === values[rubric.name]);
  }
}

function show() {
  const photo = current();
  [kind, values] = [photo?.kind, {}];
  element("photo").hidden = !photo;
  element("finished").hidden = Boolean(photo);
  element("done").textContent = before + history.filter(({ rated }) => rated).length;
  if (photo) Object.assign(element("photo"), { src: photo.address, alt: photo.file });
  for (const { address } of hand.slice(history.length + 1, history.length + 3)) new Image().src = address;
  draw();
}

function finish() {
  const relabelled = kind !== current().kind;
  save({ digest: current().digest, rate: "", ...values, ...(relabelled && { label: kind }) });
  history.push({ saved: true, rated: kind !== "unusable", relabelled });
  show();
}

function rate(rubric, step) {
  if (!current() || failed()) return;
  values[rubric.name] = step;
  open() ? draw() : finish();
}

function choose(chosen) {
  if (!current() || failed()) return;
  [kind, values] = [chosen, {}];
  kind === "unusable" ? finish() : draw();
}

function undo() {
  const answered = rubrics().findLast(({ name }) => values[name]);
  if (answered) {
    delete values[answered.name];
    return draw();
  }
  const { saved, relabelled } = history.pop() ?? {};
  if (saved) save({ digest: current().digest, rate: "", ...(relabelled && { label: current().label }) });
  show();
}

function skip() {
  if (current()) history.push({});
  show();
}

panel.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (button?.closest("fieldset")) rate(button.closest("fieldset"), button.value);
  else if (button?.value) choose(button.value);
});
element("undo").addEventListener("click", undo);
element("skip").addEventListener("click", skip);
addEventListener("keydown", ({ key, code, repeat, ctrlKey, metaKey, altKey }) => {
  if (repeat || ctrlKey || metaKey || altKey) return;
  const chosen = { KeyS: "street", KeyB: "building", KeyU: "unusable" }[code];
  if (/^[1-5]$/.test(key)) rate(open(), key);
  else if (chosen) choose(chosen);
  else if (key === "Backspace") undo();
  else if (key === "ArrowRight") skip();
});
show();
