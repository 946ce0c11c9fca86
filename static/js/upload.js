// Sends a file in pieces as soon as it and its role are chosen, then submits the form that names the upload.
import { downloadZip } from "../vendor/client-zip/index.js";

const settings = JSON.parse(document.getElementById("upload-settings").textContent);
const [form, drop, fault, blank] = ["uploading", "drop", "upload-fault", "blank"].map((id) => document.getElementById(id));
const bar = form.querySelector("progress");
let files = [];
let sending;

function refuse(text) {
  Object.assign(fault, { textContent: text, hidden: false });
  bar.hidden = true;
}

async function pack() {
  const members = files.map((input) => ({ input, name: input.webkitRelativePath || input.name }));
  const name = `${members[0].name.split(/[/.]/)[0]}.zip`;
  const lastModified = files.reduce((latest, file) => Math.max(latest, file.lastModified), 0);
  return new File([await downloadZip(members).blob()], name, { lastModified });
}

async function send() {
  const role = settings.roles[form.elements.role.value];
  document.getElementById("role-help").textContent = role?.help ?? "";
  Object.assign(blank, { href: role?.blank ?? "", hidden: !role?.blank });
  sending?.abort();
  if (!role || !files.length) return;
  const size = files.reduce((sum, file) => sum + file.size, 0);
  if (size > settings.most) return refuse(settings.too_large.replace("{mb}", Math.floor(size / 2 ** 20)));
  [fault.hidden, bar.hidden] = [true, false];
  bar.removeAttribute("value");
  const file = files.length > 1 || /\.(shp|dbf|shx)$/i.test(files[0].name) ? await pack() : files[0];
  if (!role.suffixes.some((suffix) => file.name.toLowerCase().endsWith(suffix))) {
    return refuse(role.wrong.replace("{file}", () => file.name));
  }
  const upload = (sending = new tus.Upload(file, {
    endpoint: settings.address,
    chunkSize: settings.piece,
    retryDelays: [0, 1000, 3000, 10000, 30000, 60000, 120000],
    metadata: { filename: file.name },
    headers: { "X-CSRFToken": form.elements.csrfmiddlewaretoken.value },
    removeFingerprintOnSuccess: true,
    onProgress: (sent, all) => (bar.value = all ? sent / all : 1),
    onShouldRetry: ({ originalResponse: answer }) => !answer || [409, 423, 500, 502, 503, 504].includes(answer.getStatus()),
    onError: ({ originalResponse: answer }) => refuse(answer?.getStatus() === 507 ? answer.getBody() : fault.dataset.broken),
    onSuccess() {
      form.elements.upload.value = upload.url.split("/").at(-1);
      form.submit();
    },
  }));
  const [earlier] = await upload.findPreviousUploads();
  if (earlier) upload.resumeFromPreviousUpload(earlier);
  upload.start();
}

form.addEventListener("change", ({ target }) => {
  if (target.files) [files, target.value] = [[...target.files], ""];
  send();
});
drop.addEventListener("dragover", (event) => event.preventDefault());
drop.addEventListener("drop", (event) => {
  event.preventDefault();
  files = [...event.dataTransfer.files];
  files.length && !form.elements.role.value ? form.reportValidity() : send();
});
send();
form.dataset.ready = "";
