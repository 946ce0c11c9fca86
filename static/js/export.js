// GeoJSON is always in WGS84.
for (const choice of document.querySelectorAll("select[name=crs]")) {
  const update = () => (choice.form.querySelector("[data-kind=geojson]").disabled = Boolean(choice.value));
  choice.addEventListener("change", update);
  update();
}
