// Saves ratings and labels in the order they were given, while the person goes on.
export const panel = document.getElementById("entries");
const unsaved = document.getElementById("unsaved");
let last = Promise.resolve();
let waiting = 0;

async function send(fields) {
  const csrfmiddlewaretoken = panel.querySelector("[name=csrfmiddlewaretoken]").value;
  const body = new URLSearchParams({ ...fields, csrfmiddlewaretoken });
  const response = await fetch(panel.dataset.save, { method: "POST", body }).catch(() => null);
  if (response?.status !== 204) unsaved.hidden = false;
  panel.ariaBusy = String(--waiting > 0);
}

export function save(fields) {
  panel.ariaBusy = String(++waiting > 0);
  last = last.then(() => send(fields));
}

export const failed = () => !unsaved.hidden;
addEventListener("beforeunload", (event) => waiting && event.preventDefault());
panel.ariaBusy = "false";
