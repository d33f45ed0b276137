// The figures of a picture. Each is a graph of the dygraphs library, which draws axes and curves;
// heat maps and lanes are painted under a graph with no curves. They share a `view`, which has the
// `axis`, the `period` that is shown and the `evidence` of a finding.

const COLUMN = 2; // pixels
const LANE = 22;
const darkScheme = matchMedia("(prefers-color-scheme: dark)");

function add(parent, tag, className = "", text = "") {
  return Object.assign(parent.appendChild(document.createElement(tag)), { className, textContent: text });
}

// dygraphs takes its labels for markup.
const asMarkup = (text) => Object.assign(document.createElement("span"), { textContent: text }).innerHTML;

// Lightens a colour that would be lost on a dark page.
function inScheme(colour) {
  const [red, green, blue] = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
  const lack = darkScheme.matches ? Math.max(0, 0.55 - (0.3 * red + 0.59 * green + 0.11 * blue) / 255) : 0;
  return `rgb(${[red, green, blue].map((part) => Math.round(part + (255 - part) * 1.2 * lack))})`;
}

// Whether a line has a key of the evidence, and none that speaks against it.
function isEvidence(line, evidence) {
  const shared = Object.keys(evidence).filter((key) => key in line.keys);
  return shared.length > 0 && shared.every((key) => evidence[key].includes(line.keys[key]));
}

class Figure {
  rows = 1; // at which the arrow keys stop

  constructor(element, view, label, height) {
    this.view = view;
    this.element = add(element, "div", "tplot-live");
    this.legend = add(this.element, "div", "tplot-legend");
    if (label) add(this.legend, "b", "", label);
    this.chart = add(this.element, "div", "tplot-chart");
    Object.assign(this.chart, { tabIndex: 0, role: "group", ariaLabel: label || "Marks" });
    this.canvas = add(this.chart, "div");
    this.canvas.style.cssText = `width: 100%; height: ${height}px`;
    this.rule = add(this.chart, "div", "tplot-rule");
    this.note = add(this.chart, "div", "tplot-note");
  }

  get area() {
    return this.graph.getArea();
  }

  get columnSeconds() {
    const [from, to] = this.view.period;
    return ((to - from) * COLUMN) / Math.max(this.canvas.clientWidth, 100);
  }

  // The start of each column of the period.
  get columns() {
    const [from, to] = this.view.period;
    const width = this.columnSeconds;
    return Array.from({ length: Math.round((to - from) / width) }, (_, x) => from + x * width);
  }

  draw() {
    const { axis, period } = this.view;
    const isNarrow = this.canvas.clientWidth < 600;
    const ticker = (from, to, pixels) => timeTicks(axis, from, to, pixels);
    const { data, y, ...own } = this.options();
    const options = {
      dateWindow: period,
      legend: "never",
      highlightCircleSize: 0,
      interactionModel: {},
      rightGap: 20,
      axisLabelFontSize: 12,
      axisLineColor: "#888",
      gridLineColor: darkScheme.matches ? "#777" : "#aaa",
      underlayCallback: (context, area, graph) => this.paint(context, area, graph),
      // The style sheet centres a time on its tick; dygraphs would push a wide label off it.
      axes: { x: { ticker, axisLabelWidth: 0 }, y: { axisLabelWidth: isNarrow ? 52 : 84, ...y } },
      ...own,
    };
    if (this.graph) this.graph.updateOptions({ file: data, ...options });
    else this.graph = new Dygraph(this.canvas, data, options);
  }

  // The options of a graph that has only a label for each of its rows, counted from the top.
  optionsForRows(labelOf, marked = []) {
    const ticker = (least, most, pixels) => {
      const apart = Math.ceil((15 * this.rows) / pixels);
      const rows = [];
      for (const row of [...marked, ...Array(this.rows).keys()])
        if (labelOf(row) && rows.every((other) => Math.abs(other - row) >= apart)) rows.push(row);
      return rows.map((row) => {
        const label = asMarkup(labelOf(row));
        return { v: this.rows - row - 0.5, label: marked.includes(row) ? `<mark>${label}</mark>` : label };
      });
    };
    const data = this.view.period.map((time) => [time, null]);
    return { data, labels: ["time", "none"], valueRange: [0, this.rows], drawGrid: false, y: { ticker } };
  }

  paintMarkers(context, area, graph) {
    context.fillStyle = darkScheme.matches ? "#ddd" : "#222";
    for (const x of this.view.axis.markers.map((time) => graph.toDomXCoord(time)))
      for (let y = 0; y < area.h && x >= area.x; y += 11)
        context.fillRect(Math.round(x) - 1, area.y + y, 1.5, Math.min(6, area.h - y));
  }
}

// The spans of a lane that are in sight, with their edges in pixels.
function boxesInSight(lane, graph) {
  const [from, to] = graph.xAxisRange();
  const edge = (time) => graph.toDomXCoord(clamp(time, from, to));
  return lane.spans
    .filter(([start, end]) => end >= from && start <= to)
    .map(([start, end, name, number]) => ({ left: edge(start), right: edge(end), name, number }));
}

// Where steps are too narrow to see, a box holds a round number of them, and has the last's number.
function groupSteps(boxes) {
  const [first, last] = [boxes[0], boxes.at(-1)];
  if (boxes.length < 2 || last.right - first.left >= 5 * boxes.length) return boxes;
  const size = roundUp((70 * (last.number - first.number + 1)) / Math.max(last.right - first.left, 1));
  return [...Map.groupBy(boxes, ({ number }) => Math.ceil(number / size))].map(([index, group]) => ({
    left: group[0].left,
    right: group.at(-1).right,
    number: group.at(-1) === last ? last.number : index * size,
    isGroup: true,
  }));
}

function readLane(lane, time) {
  const [start, , name, number] = lane.spans[firstFrom(lane.ends, time)] ?? [];
  if (!(start <= time)) return [];
  const near = lane.isThinned ? "near " : "";
  return [{ label: lane.label, value: lane.kind === "step" ? `${name} ${near}#${number}` : near + name }];
}

class Lanes extends Figure {
  constructor(element, view, lanes, label) {
    super(element, view, label, Math.min(lanes.length * LANE, 400) + 20);
    this.lanes = lanes;
    this.rows = lanes.length;
  }

  options() {
    return this.optionsForRows((row) => this.lanes[row].hasLabel && this.lanes[row].label);
  }

  paint(context, area, graph) {
    const height = area.h / this.rows;
    Object.assign(context, { font: "12px system-ui, sans-serif", textBaseline: "middle" });
    this.lanes.forEach((lane, row) => {
      const boxes = boxesInSight(lane, graph);
      const top = area.y + row * height;
      (lane.kind === "step" ? groupSteps(boxes) : boxes).forEach(({ left, right, name, number, isGroup }, index) => {
        const [width, caption] = [right - left, lane.kind === "step" ? String(number) : name];
        context.fillStyle = lane.kind !== "step" ? this.view.axis.tints[number] : index % 2 ? "#e3e4e6" : "#b8babe";
        context.fillRect(left, top, Math.max(width - (width > 4), 1), height - (height > 6));
        Object.assign(context, { fillStyle: "#1a1a1a", textAlign: isGroup ? "right" : "center" });
        if (height > 13 && width > 10 && context.measureText(caption).width + 6 < width)
          context.fillText(caption, isGroup ? right - 4 : left + width / 2, top + height / 2);
      });
    });
  }

  read(time, row) {
    return row === undefined || this.lanes[row].kind !== "block" ? [] : readLane(this.lanes[row], time);
  }
}

class HeatMap extends Figure {
  constructor(element, view, panel) {
    super(element, view, panel.label, clamp(4 * panel.lines.length, 170, 340));
    this.panel = panel;
    this.lines = panel.lines.toReversed();
    this.rows = panel.lines.length;
    add(this.legend, "span", "", panel.remark);
    const scale = add(this.legend, "span", "tplot-scale", nameNumber(panel.low));
    add(scale, "i").style.background = `linear-gradient(to right, ${view.axis.shades})`;
    scale.append(nameNumber(panel.high));
  }

  options() {
    const marked = [...this.lines.keys()].filter((row) => isEvidence(this.lines[row], this.view.evidence));
    this.marked = marked.length < this.rows ? marked : [];
    return this.optionsForRows((row) => this.lines[row].label, this.marked);
  }

  shadeOf(value) {
    const { low, high, isLogarithmic } = this.panel;
    const { shades } = this.view.axis;
    const scale = isLogarithmic ? (each) => Math.log(Math.max(each, low)) : (each) => each;
    return shades[Math.round(clamp((scale(value) - scale(low)) / (scale(high) - scale(low)), 0, 1) * (shades.length - 1))];
  }

  // Lines that share a row of pixels show the highest.
  paint(context, area, graph) {
    const { columns, columnSeconds } = this;
    const strips = Math.min(this.rows, Math.floor(area.h));
    const edge = (start, length, share) => Math.round(start + length * share);
    for (let strip = 0; strip < strips; strip++) {
      const lines = this.lines.slice((strip * this.rows) / strips, ((strip + 1) * this.rows) / strips);
      const [top, bottom] = [strip, strip + 1].map((at) => edge(area.y, area.h, at / strips));
      columns.forEach((time, x) => {
        const highest = Math.max(...lines.map((line) => valueToDraw(line, time, time + columnSeconds)?.[2] ?? -Infinity));
        const [left, right] = [x, x + 1].map((at) => edge(area.x, area.w, at / columns.length));
        if (highest === -Infinity) return;
        context.fillStyle = this.shadeOf(highest);
        context.fillRect(left, top, right - left, bottom - top);
      });
    }
    context.strokeStyle = "#ff7a1a";
    for (const row of this.marked)
      context.strokeRect(area.x, area.y + (row * area.h) / this.rows - 0.5, area.w, area.h / this.rows + 1);
    this.paintMarkers(context, area, graph);
  }

  read(time, row) {
    const found = row === undefined ? undefined : valueToRead(this.lines[row], time, this.columnSeconds);
    return found ? [{ label: `${this.panel.keys} ${this.lines[row].label}`, value: nameNumber(found[1], 4) }] : [];
  }
}

class Curves extends Figure {
  alone; // the line that the reader has isolated

  constructor(element, view, panel) {
    super(element, view, panel.label, 160);
    this.panel = panel;
    this.buttons = panel.lines.map((line) => {
      const button = add(this.legend, "button", "", line.label);
      button.prepend(document.createElement("i"));
      button.title = "Show only this line, or all again";
      button.addEventListener("click", () => {
        this.alone = this.alone === line ? undefined : line;
        this.draw();
      });
      return button;
    });
    add(this.legend, "span", "", panel.remark);
  }

  get shown() {
    return this.alone ? [this.alone] : this.panel.lines;
  }

  // The evidence of a finding is drawn last, so that no other line hides it.
  get drawn() {
    const rank = (line) => !this.panel.stacked && isEvidence(line, this.view.evidence);
    return this.shown.toSorted((a, b) => rank(a) - rank(b));
  }

  // For dygraphs an area is a band, from the sum of those below it up.
  rowAt(lines, time, width) {
    let below = 0;
    const cells = lines.map((line, index) => {
      const found = valueToDraw(line, time, time + width);
      if (!found) return [NaN, NaN, NaN];
      if (index < this.panel.stacked) return [below, (below += found[1]), below];
      return this.panel.isLogarithmic ? found.map((value) => (value > 0 ? value : this.panel.low / 1e3)) : found;
    });
    return [time + width / 2, ...cells];
  }

  options() {
    const { lines, low, high, stacked, isLogarithmic } = this.panel;
    const { columns, columnSeconds, drawn: shown } = this;
    const marked = lines.filter((line) => isEvidence(line, this.view.evidence));
    const isDimmed = (line) => marked.length > 0 && !marked.includes(line) && !this.alone;
    lines.forEach((line, index) => {
      const button = this.buttons[index];
      button.ariaPressed = line === this.alone;
      button.className = !shown.includes(line) ? "tplot-off" : marked.includes(line) ? "tplot-marked" : "";
      button.firstChild.style.cssText = `background: ${inScheme(line.colour)}; height: ${index < stacked ? 11 : 4}px`;
    });
    const seriesOf = (line, index) => ({
      color: isDimmed(line) ? (darkScheme.matches ? "#454a52" : "#d4d6da") : inScheme(line.colour),
      strokeWidth: index < stacked ? 0.01 : marked.includes(line) ? 2.5 : 1.5,
      fillAlpha: index < stacked ? 1 : Math.min(0.3, 0.6 / shown.length),
    });
    return {
      data: columns.map((time) => this.rowAt(shown, time, columnSeconds)),
      labels: ["time", ...shown.map((_, index) => `line ${index}`)],
      series: Object.fromEntries(shown.map((line, index) => [`line ${index}`, seriesOf(line, index)])),
      customBars: true,
      logscale: Boolean(isLogarithmic),
      // A line by itself gets the whole height, unless it is a percentage.
      valueRange: [low, this.alone && high !== 100 ? Math.max(...this.alone.greatest, low + 1e-9) : high],
      yRangePad: 5,
      pointSize: 4,
      y: isLogarithmic ? { ticker: powerTicks } : { pixelsPerLabel: 18, axisLabelFormatter: (value) => nameNumber(value) },
    };
  }

  paint(context, area, graph) {
    const { lanes, tints, runs } = this.view.axis;
    context.globalAlpha = darkScheme.matches ? 0.1 : 0.3;
    for (const lane of lanes.filter(({ kind }) => kind === "phase" && runs === 1))
      for (const { left, right, number } of boxesInSight(lane, graph)) {
        context.fillStyle = tints[number];
        if (right - left >= 4) context.fillRect(left, area.y, right - left, area.h);
      }
    context.globalAlpha = 1;
    this.paintMarkers(context, area, graph);
  }

  read(time) {
    return this.shown.flatMap((line) => {
      const [least, mean, greatest] = valueToRead(line, time, this.columnSeconds) ?? [];
      const range = least < greatest ? `${nameNumber(least, 4)} to ${nameNumber(greatest, 4)}` : "";
      const value = mean === undefined ? "" : nameNumber(mean, range ? 4 : 6);
      return value ? [{ label: line.label, colour: inScheme(line.colour), value, range }] : [];
    });
  }
}
