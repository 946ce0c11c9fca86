// Lets the user draw one shape on the page's map, and keeps it in a form's hidden field as GeoJSON.
import { map, ready } from "./map.js";

const INK = "#e08214";
const tools = document.getElementById("drawing");
const input = document.getElementById(tools.dataset.input);
export const draw = new MapboxDraw({
  displayControlsDefault: false,
  styles: [
    { id: "area", type: "fill", filter: ["==", "$type", "Polygon"], paint: { "fill-color": INK, "fill-opacity": 0.25 } },
    { id: "line", type: "line", paint: { "line-color": INK, "line-width": 3 } },
    { id: "dot", type: "circle", filter: ["==", "$type", "Point"], paint: { "circle-color": INK, "circle-radius": 6 } },
  ],
});

await ready;
if (!map.loaded()) await map.once("idle");
map.addControl(draw);
if (input.value) draw.add(JSON.parse(input.value));
const buttons = tools.querySelectorAll("button");
function press(mode) {
  buttons.forEach((button) => button.classList.toggle("active", button.value === mode));
  // Later, so that the click which ends a drawing picks nothing.
  setTimeout(() => map.getContainer().toggleAttribute("data-drawing", mode.startsWith("draw")));
}
for (const button of buttons) {
  button.addEventListener("click", () => {
    draw.deleteAll().changeMode(button.value);
    input.value = "";
    press(button.value);
  });
}
for (const event of ["draw.create", "draw.update"]) {
  map.on(event, ({ features }) => {
    input.value = JSON.stringify(features[0].geometry);
    input.dispatchEvent(new Event("change"));
  });
}
map.on("draw.modechange", ({ mode }) => press(mode));
tools.dataset.ready = "";
