// Buttons that save a figure as SVG or PNG. They take the figure that a page has without scripts,
// so a file always has the whole run, on white.

const PNG_SCALE = 2;

// A panel of a run goes between the strips of its marks and the title of the time axis.
function compose(figure) {
  const parts = [".tplot-head", null, ".tplot-foot"]
    .map((selector) => (selector ? figure.parentNode.querySelector(selector) : figure))
    .flatMap((part) => part?.querySelector("svg") ?? []);
  const { width } = parts[0].viewBox.baseVal;
  let height = 0;
  const shapes = parts.map((part) => {
    const { y, height: own } = part.viewBox.baseVal;
    const group = `<g transform="translate(0 ${height - y})">`;
    height += own;
    return group + [...part.children].map((child) => new XMLSerializer().serializeToString(child)).join("") + "</g>";
  });
  const opening = `<svg xmlns="${parts[0].namespaceURI}" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}">`;
  return new Blob([opening, `<rect width="100%" height="100%" fill="white"/>`, ...shapes, "</svg>\n"], { type: "image/svg+xml" });
}

async function toPng(svg) {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(svg) });
  await image.decode();
  const canvas = new OffscreenCanvas(PNG_SCALE * image.width, PNG_SCALE * image.height);
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

async function save(figure, type) {
  const label = [...figure.querySelectorAll("text[transform*=rotate]")].at(-1)?.textContent ?? "plot";
  const file = type === "PNG" ? await toPng(compose(figure)) : compose(figure);
  const download = `${label.match(/[\p{L}\p{N}]+/gu)?.join("-") ?? "plot"}.${type.toLowerCase()}`;
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download }).click();
}

function addButtons() {
  for (const figure of document.querySelectorAll(".tplot-panel:not(:has(.tplot-save))")) {
    const buttons = Object.assign(figure.appendChild(document.createElement("div")), { className: "tplot-save" });
    for (const type of ["SVG", "PNG"]) {
      const button = buttons.appendChild(document.createElement("button"));
      Object.assign(button, { textContent: type, title: `Save the whole of this plot as ${type}` });
      button.addEventListener("click", () => save(figure, type));
    }
  }
}

if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", addButtons);
else addButtons();
