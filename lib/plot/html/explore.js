// Lets the reader explore a picture: one cursor and one zoom for all its figures, by mouse, finger
// or keys. A page shows the evidence of a finding by sending the picture an event "tplot-show",
// whose detail has `from` and `to` in Unix time, and `evidence`: the values of each key to mark.
// The picture sends "tplot-reset" when it no longer does.

const LEAST_DRAG = 6; // pixels
const DEEPEST_ZOOM = 1e5;
const HELP =
  "Drag across a plot to zoom, double-click to go back, click a name to see it alone. " +
  "Keys: Tab, arrows, + and \u2212, 0.";

function fillNote(note, rows) {
  note.replaceChildren();
  for (const { label, colour, value, range } of rows) {
    const line = add(note, "div", "tplot-row");
    if (colour) add(line, "i").style.background = colour;
    add(line, "span", "", label);
    add(line, "b", "", value);
    if (range) add(line, "small", "", range);
  }
}

class Explorer {
  evidence = {};

  constructor(plot, { axis, panels }) {
    this.plot = plot;
    this.axis = axis;
    this.period = [axis.from, axis.to];
    this.time = (axis.from + axis.to) / 2;
    plot.classList.add("tplot-ready");
    plot.prepend(add(plot, "p", "tplot-help", HELP));
    const head = plot.querySelector(".tplot-head");
    const bar = add(head, "div", "tplot-bar");
    if (axis.title) plot.prepend(add(plot, "h3", "tplot-title", axis.title));
    this.status = add(bar, "span", "tplot-status");
    this.reset = add(bar, "button", "tplot-reset", "Show all");
    this.reset.addEventListener("click", () => this.showAll());
    this.timeNote = add(bar, "div", "tplot-time");

    const [strips, blocks] = [false, true].map((wanted) => axis.lanes.filter(({ kind }) => (kind === "block") === wanted));
    this.strips = strips;
    this.figures = [...plot.querySelectorAll(".tplot-panel")].map(
      (element, index) => new (panels[index].isMap ? HeatMap : Curves)(element, this, panels[index]),
    );
    if (strips.length) this.figures.unshift(new Lanes(head, this, strips));
    if (blocks.length) this.figures.push(new Lanes(plot.querySelector(".tplot-foot"), this, blocks, "Blocks"));
    this.figures.forEach((figure) => this.listenTo(figure));
    this.zoom(axis.from, axis.to);

    plot.addEventListener("tplot-show", ({ detail }) => this.showEvidence(detail));
    darkScheme.addEventListener("change", () => this.zoom(...this.period));
    let width = plot.clientWidth;
    new ResizeObserver(() => {
      if (width === plot.clientWidth || !this.figures[0].canvas.clientWidth) return;
      width = plot.clientWidth;
      this.figures.forEach((figure) => figure.graph.resize());
      this.zoom(...this.period);
    }).observe(plot);
  }

  zoom(from, to) {
    const { axis } = this;
    const length = clamp(to - from, (axis.to - axis.from) / DEEPEST_ZOOM, axis.to - axis.from);
    from = clamp((from + to - length) / 2, axis.from, axis.to - length);
    this.period = [from, from + length];
    this.time = clamp(this.time, ...this.period);
    const isZoomed = length < 0.999999 * (axis.to - axis.from);
    const since = axis.isDated ? nameClock(axis, 0).join(" ").slice(0, 19) : "the start";
    const ends = this.period.map((time) => nameElapsed(time, length / 100)).join(" to ");
    this.status.textContent = isZoomed ? ends : `Time since ${since}`;
    this.reset.disabled = !isZoomed && !Object.keys(this.evidence).length;
    this.figures.forEach((figure) => figure.draw());
    this.hideCursor();
  }

  showAll() {
    this.evidence = {};
    this.plot.dispatchEvent(new Event("tplot-reset"));
    this.zoom(this.axis.from, this.axis.to);
  }

  showEvidence({ from, to, evidence }) {
    const margin = Math.max((to - from) / 10, 1);
    this.evidence = evidence;
    this.zoom(from - this.axis.origin - margin, to - this.axis.origin + margin);
    const figure = this.figures.find(({ element }) => element.querySelector(".tplot-marked, mark"));
    (figure?.element ?? this.plot).scrollIntoView({ block: figure ? "center" : "start" });
    (figure ?? this.figures[0]).chart.focus({ preventScroll: true });
  }

  // The time of the cursor, and the marks there.
  readTime() {
    const { axis } = this;
    const step = roundUp((this.period[1] - this.period[0]) / 2000);
    const time = Math.round(this.time / step) * step;
    const rows = [{ label: "time", value: nameElapsed(time, step) }];
    if (axis.clocks.length) {
      const [date, clock] = nameClock(axis, time);
      const hasDate = axis.isDated && axis.to - axis.from > DAY / 2;
      rows.push({ label: "clock", value: `${hasDate ? date : ""} ${clock.slice(0, 8)}`.trim() });
    }
    return [...rows, ...this.strips.flatMap((lane) => readLane(lane, this.time))];
  }

  // Shows the rule in all figures, or the stretch from `anchor` while the reader drags.
  showCursor(active, row, anchor = this.time) {
    this.active = active;
    fillNote(this.timeNote, this.readTime());
    for (const figure of this.figures) {
      const { area, graph, rule, note } = figure;
      const [x, other] = [this.time, anchor].map((time) => graph.toDomXCoord(time));
      rule.style.cssText = `display: block; left: ${Math.min(x, other)}px; width: ${Math.abs(x - other)}px; height: ${area.h}px`;
      fillNote(note, figure.read(this.time, figure === active ? row : undefined));
      note.classList.toggle("tplot-near", figure === active);
      note.style.cssText = x < area.x + area.w / 2 ? `left: ${x + 10}px` : `right: calc(100% - ${x - 10}px)`;
    }
  }

  hideCursor() {
    this.timeNote.replaceChildren();
    for (const { rule, note } of this.figures) {
      rule.style.display = "none";
      note.replaceChildren();
    }
  }

  listenTo(figure) {
    const { chart } = figure;
    let drag; // where the pointer went down
    let row = 0;
    const point = ({ clientX, clientY }) => {
      const { left, top } = chart.getBoundingClientRect();
      this.time = clamp(figure.graph.toDataXCoord(clientX - left), ...this.period);
      row = clamp(Math.floor(((clientY - top) / figure.area.h) * figure.rows), 0, figure.rows - 1);
      figure.note.ariaLive = null;
      this.showCursor(figure, row, drag?.time);
    };
    chart.addEventListener("pointermove", point);
    chart.addEventListener("pointerdown", (event) => {
      point(event);
      if (event.button || !event.isPrimary) return;
      drag = { x: event.clientX, time: this.time };
      chart.setPointerCapture(event.pointerId);
    });
    chart.addEventListener("pointerup", (event) => {
      if (Math.abs(event.clientX - drag?.x) >= LEAST_DRAG)
        this.zoom(Math.min(drag.time, this.time), Math.max(drag.time, this.time));
      drag = undefined;
    });
    chart.addEventListener("pointercancel", () => {
      drag = undefined;
      this.hideCursor();
    });
    chart.addEventListener("pointerleave", (event) => event.pointerType === "touch" || this.hideCursor());
    chart.addEventListener("dblclick", () => this.showAll());
    chart.addEventListener("blur", () => this.active === figure && this.hideCursor());
    chart.addEventListener("keydown", (event) => {
      const down = { ArrowUp: -1, ArrowDown: 1 }[event.key] ?? 0;
      if (event.altKey || event.ctrlKey || event.metaKey || !(down || this.press(event, figure))) return;
      event.preventDefault();
      const next = row + down < 0 || row + down >= figure.rows ? this.figures[this.figures.indexOf(figure) + down] : figure;
      row = clamp(row + down, 0, figure.rows - 1);
      if (!next) return;
      next.chart.focus({ preventScroll: true });
      next.element.scrollIntoView({ block: "nearest" });
      next.note.ariaLive = "polite";
      if (event.key !== "Escape") this.showCursor(next, next === figure ? row : 0);
    });
  }

  // Returns whether the key has a meaning. At an edge, the period moves with the cursor.
  press({ key, shiftKey }, figure) {
    const [from, to] = this.period;
    const move = (time) => {
      this.time = clamp(time, this.axis.from, this.axis.to);
      if (this.time < from || this.time > to) this.zoom(this.time - (to - from) / 2, this.time + (to - from) / 2);
    };
    const scale = (factor) => this.zoom(this.time + factor * (from - this.time), this.time + factor * (to - this.time));
    const stride = shiftKey ? (to - from) / 20 : figure.columnSeconds;
    const action = {
      ArrowLeft: () => move(this.time - stride),
      ArrowRight: () => move(this.time + stride),
      Home: () => move(from),
      End: () => move(to),
      "+": () => scale(0.5),
      "=": () => scale(0.5),
      "-": () => scale(2),
      0: () => this.showAll(),
      Escape: () => this.hideCursor(),
    }[key];
    action?.();
    return Boolean(action);
  }
}

// Where a page has this script more than once, the first takes all pictures.
function exploreAll() {
  for (const plot of document.querySelectorAll(".tplot:has(template)"))
    plot.explorer ??= readSamples(plot).then((samples) => new Explorer(plot, samples));
}

if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", exploreAll);
else exploreAll();
