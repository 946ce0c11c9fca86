// Keeps the wizard's map in step with its choices.
import { fit, ready, setMarks } from "./map.js";

const form = document.getElementById("reading");
const trial = document.getElementById("trial");

trial.addEventListener("click", ({ target }) => {
  if (!target.matches("button")) return;
  const { crs, epsg, swap } = form.elements;
  const listed = [...crs.options].some(({ value }) => value === target.value);
  [crs.value, epsg.value] = listed ? [target.value, ""] : ["", target.value];
  swap.checked = "swap" in target.dataset;
  form.dispatchEvent(new Event("input"));
});
trial.addEventListener("answered", async () => {
  await ready;
  const { marks, bounds } = JSON.parse(document.getElementById("shown")?.textContent ?? "{}");
  setMarks(marks ?? []);
  if (bounds?.length) fit(bounds);
});
