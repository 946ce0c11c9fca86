// Keeps each progress bar fresh, and reloads the page when its job ends. A bar marked data-stay only
// shows the end, because its page has a form that someone may be filling in.
const PAUSE_MS = 1000;

async function follow(box) {
  for (;;) {
    await new Promise((resume) => setTimeout(resume, PAUSE_MS));
    const response = await fetch(box.dataset.poll).catch(() => null);
    if (!response || response.status >= 500) continue; // The server may be restarting.
    if (!response.ok || response.redirected) return location.reload();
    box.innerHTML = await response.text();
    if (!["queued", "running"].includes(box.firstElementChild.dataset.state)) {
      return "stay" in box.dataset || location.reload();
    }
  }
}

document.querySelectorAll("[data-poll]").forEach(follow);
