import { panel, save } from "./entries.js";

panel.querySelector(".photos").addEventListener("click", ({ target }) => {
  if (!target.matches("button")) return;
  const label = target.classList.contains("active") ? "" : target.value;
  for (const button of target.parentElement.children) button.classList.toggle("active", button.value === label);
  save({ digest: target.closest("figure").dataset.digest, label });
});
