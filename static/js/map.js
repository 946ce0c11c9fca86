import { Map, NavigationControl, ScaleControl } from "../vendor/maplibre-gl/maplibre-gl.mjs";

const UNKNOWN = "#c8c8c8";
const settings = JSON.parse(document.getElementById("map-settings").textContent);
const box = document.getElementById("map");
const detail = document.getElementById("detail");
const chooser = document.getElementById("map-view");
const [slider, year] = document.getElementById("map-year").children;

const byZoom = (far, near) => ["interpolate", ["linear"], ["zoom"], 10, far, 16, near];
const SHAPES = [
  { type: "fill", geometry: "Polygon", paint: { "fill-opacity": 0.78, "fill-outline-color": "#fff" } },
  { type: "line", geometry: "LineString", paint: { "line-width": byZoom(2.5, 6) } },
  {
    type: "circle",
    geometry: "Point",
    paint: { "circle-radius": byZoom(3, 8), "circle-stroke-width": byZoom(0.4, 1), "circle-stroke-color": "#333" },
  },
];

const sources = {};
const layers = [{ id: "paper", type: "background", paint: { "background-color": "#f7f6f2" } }];
const results = [];

function addLayer(kind, name, path, layer) {
  const source = `${kind}-${name}`;
  sources[source] = { type: "vector", tiles: [location.origin + path], ...settings.zooms };
  layers.push({ id: `${source}-${layer.type}`, source, "source-layer": name, ...layer });
  return layers.at(-1);
}

function addResults({ type, geometry, paint }) {
  for (const [table, path] of Object.entries(settings.tables)) {
    const { id } = addLayer("result", table, path, { type, paint, layout: { visibility: "none" } });
    results.push({ id, table, type, geometry });
  }
}

// Areas lie under the roads; lines and points lie over them.
addResults(SHAPES[0]);
for (const [role, path] of Object.entries(settings.backdrops)) {
  const paint = { "line-color": "#59636b", "line-opacity": 0.35, "line-width": byZoom(0.3, 1.4) };
  addLayer("backdrop", role, path, { type: "line", paint });
}
SHAPES.slice(1).forEach(addResults);

sources.marks = { type: "geojson", data: { type: "FeatureCollection", features: settings.marks } };
const ink = ["get", "colour"];
const marked = (type, geometry, options) =>
  layers.push({ id: `marks-${type}`, source: "marks", type, filter: ["in", geometry, ["geometry-type"]], ...options });
marked("fill", "Polygon", { paint: { "fill-color": ink, "fill-opacity": 0.3 } });
marked("line", "", { paint: { "line-color": ink, "line-width": 2.5 } });
marked("circle", "Point", { paint: { "circle-color": ink, "circle-radius": 4 } });
marked("symbol", "", { layout: { "text-field": ["get", "label"], "text-size": 13, "text-anchor": "bottom", "text-offset": [0, -0.4] }, paint: { "text-halo-color": "#fff", "text-halo-width": 2 } });

function colour({ legend, stepped }, key) {
  const value = ["get", key];
  const pairs = legend.flatMap((swatch) => [swatch.value, swatch.colour]);
  const known = stepped ? ["step", value, ...pairs.slice(1)] : ["match", value, ...pairs, UNKNOWN];
  if (!key) return legend[0].colour;
  return ["case", ["has", key], known, UNKNOWN];
}

export const map = new Map({
  container: box,
  style: { version: 8, sources, layers },
  bounds: settings.bounds,
  fitBoundsOptions: { padding: 30, maxZoom: 16 },
  minZoom: settings.zooms.minzoom,
  attributionControl: false,
  dragRotate: false,
  locale: {
    "NavigationControl.ZoomIn": box.dataset.zoomIn,
    "NavigationControl.ZoomOut": box.dataset.zoomOut,
    "Map.Title": box.ariaLabel,
  },
});
map.addControl(new NavigationControl({ showCompass: false })).addControl(new ScaleControl());
box.map = map;

function showView() {
  const view = settings.views[chooser.selectedIndex];
  if (!view) return;
  slider.parentElement.hidden = !view.years.length;
  if (view.years.length && !slider.max) slider.value = slider.max = String(view.years.length - 1);
  year.value = view.years[slider.value] ?? "";
  const key = year.value ? `${view.key}_${year.value}` : view.key;
  const only = Object.entries(view.only).map(([key, value]) => ["==", ["get", key], value]);
  for (const { id, table, type, geometry } of results) {
    map.setFilter(id, ["all", ["in", geometry, ["geometry-type"]], ...only]);
    map.setPaintProperty(id, `${type}-color`, colour(view, key));
    map.setLayoutProperty(id, "visibility", view.tables.includes(table) ? "visible" : "none");
  }
  document.querySelectorAll(".map-key .legend").forEach((legend, at) => (legend.hidden = at !== chooser.selectedIndex));
}

// A point or line may be missed by a few pixels, but an area must be the one under the pointer.
function featureAt({ x, y }) {
  const among = (wanted) => ({ layers: results.filter(wanted).map(({ id }) => id) });
  const around = [[x - 4, y - 4], [x + 4, y + 4]];
  return (
    map.queryRenderedFeatures(around, among(({ type }) => type !== "fill"))[0] ??
    map.queryRenderedFeatures([x, y], among(({ type }) => type === "fill"))[0]
  );
}

let asked;
async function showDetail({ point }) {
  const feature = featureAt(point);
  if (!feature) return;
  const address = (asked = `${settings.rows}${feature.sourceLayer}/${feature.properties.position}/?fragment`);
  const response = await fetch(address).catch(() => null);
  const html = response?.ok && !response.redirected ? await response.text() : null;
  if (address !== asked) return; // A later click has overtaken this one.
  if (html) detail.innerHTML = html;
  else detail.textContent = detail.dataset.failed;
}

export const ready = map.once("load").then(() => {
  showView();
  chooser.addEventListener("change", showView);
  slider.addEventListener("input", showView);
  if (detail) {
    map.on("click", showDetail);
    map.on("mousemove", ({ point }) => (map.getCanvas().style.cursor = featureAt(point) ? "pointer" : ""));
  }
  map.once("idle", () => (box.dataset.drawn = ""));
  map.triggerRepaint();
});

export const fit = (bounds) => map.fitBounds(bounds, { padding: 30, maxZoom: 16, animate: false });
export const setMarks = (features) => map.getSource("marks").setData({ type: "FeatureCollection", features });
