const form = document.getElementById("weights");
const shown = document.getElementById("map") && import("./map.js");

form.addEventListener("submit", (event) => event.preventDefault());
form.elements.unit.addEventListener("change", () => form.submit());
form.addEventListener("input", ({ target }) => {
  if (target.type === "range") target.labels[0].querySelector("output").value = target.value;
  history.replaceState(null, "", `?${new URLSearchParams(new FormData(form))}`);
});
document.getElementById("ranking").addEventListener("answered", async () => {
  const classes = document.getElementById("classes");
  if (!shown || !classes) return;
  const { ready, settings, showView } = await shown;
  await ready;
  settings.views[0].by_position = JSON.parse(classes.textContent);
  showView();
});
document.getElementById("map")?.addEventListener("picked", ({ detail }) => {
  form.elements.search.value = detail.values.title;
  form.dispatchEvent(new Event("input"));
});
