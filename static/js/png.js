// Pictures to paste into a slide. Each carries its words, so that it cannot be misread once it is alone.
const LINE = 18;

// `lines` are [text, colour]; one with no colour is a heading.
export function savePicture(source, width, lines, name) {
  const canvas = document.createElement("canvas");
  const scale = source.width / width;
  Object.assign(canvas, { width: source.width, height: source.height + scale * (lines.length + 1) * LINE });
  const pen = canvas.getContext("2d");
  pen.fillStyle = "#fff";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.drawImage(source, 0, 0);
  pen.setTransform(scale, 0, 0, scale, 0, source.height);
  lines.forEach(([text, colour], at) => {
    const base = (at + 1) * LINE;
    pen.fillStyle = colour ?? "#fff";
    pen.fillRect(8, base - 11, 12, 12);
    Object.assign(pen, { fillStyle: "#212529", font: "13px sans-serif" });
    pen.fillText(text.trim().replace(/\s+/g, " "), colour ? 26 : 8, base, width - 34);
  });
  canvas.toBlob((blob) => Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: `${name}.png` }).click());
}
