// The cursor of one picture. It reads the hidden elements of readout.c: a group for the time and
// the marks, one for each panel and one for the blocks. A group has rows, and a row has a cell for
// each column of the picture. A cell ends in a tab, and is empty if it repeats the one before.
(() => {
  "use strict";
  const NOTHING = "-";
  const ROW_HEIGHT = 17; // of a note, in the page's pixels
  const plot = document.currentScript.parentNode;
  const svg = plot.querySelector("svg");
  const data = plot.querySelector(".tplot-data");
  const { width, height } = svg.viewBox.baseVal;
  const left = +data.dataset.left;
  const right = +data.dataset.right;
  const columns = +data.dataset.columns;

  const clamp = (value, least, most) => Math.max(least, Math.min(value, most));

  function add(parent, tag, className, text) {
    const element = parent.appendChild(document.createElement(tag));
    if (className) element.className = className;
    if (text) element.textContent = text;
    return element;
  }

  const cursor = add(plot, "div", "tplot-cursor");
  const notes = add(cursor, "div");
  const rule = add(cursor, "div", "tplot-rule");
  const groups = [...data.children].map((element) => ({
    kind: element.dataset.kind,
    top: +element.dataset.top,
    bottom: +element.dataset.bottom,
    title: element.firstChild.textContent,
    rows: [...element.querySelectorAll("p")],
  }));
  const top = groups[0].top;
  const bottom = groups[groups.length - 1].bottom;
  const hasRowsInPicture = (group) => group.kind === "map" || group.kind === "lanes";
  const parsed = new Map();
  let column = columns >> 1;
  let y = top;

  function cellOf(row) {
    if (!parsed.has(row)) {
      let last = NOTHING;
      parsed.set(row, row.lastChild.textContent.split("\t").map((cell) => (last = cell || last)));
    }
    return parsed.get(row)[column] || NOTHING;
  }

  // A heat map or a stack of lanes gives only the row under the pointer.
  function rowsToRead(group, isNear) {
    if (!hasRowsInPicture(group)) return group.rows;
    const place = (y - group.top) / (group.bottom - group.top);
    return isNear ? [group.rows[Math.floor(place * group.rows.length)]] : [];
  }

  function addRow(list, group, row) {
    const line = add(list, "div", "tplot-row");
    const cell = cellOf(row);
    const [value, least, most] = group.kind === "curves" ? cell.split(" ") : [cell];
    if (row.dataset.colour) add(line, "i").style.background = row.dataset.colour;
    add(line, "span", "", row.firstChild.textContent.trim());
    add(line, "b", "", value === NOTHING ? "\u2013" : value);
    if (least) add(line, "small", "", `${least} to ${most}`);
  }

  // Returns the note, or nothing if there is nothing to read.
  function addNote(group, scale) {
    const isNear = y >= group.top && y < group.bottom;
    const rows = rowsToRead(group, isNear).filter(
      (row) => hasRowsInPicture(group) || cellOf(row) !== NOTHING,
    );
    if (!rows.length) return null;
    const note = add(notes, "div", isNear ? "tplot-note tplot-near" : "tplot-note");
    if (group.title) add(note, "b", "", group.title);
    const list = add(note, "div", "tplot-rows");
    const room = Math.floor(((group.bottom - group.top) * scale) / ROW_HEIGHT);
    const sides = group.kind === "curves" && scale > 0.6 && rows.length > room ? 2 : 1;
    list.style.gridTemplateRows = `repeat(${Math.ceil(rows.length / sides)}, auto)`;
    rows.forEach((row) => addRow(list, group, row));
    return note;
  }

  // On a phone there is no room for two notes side by side.
  function moveClear(note, other) {
    const [a, b] = [note.getBoundingClientRect(), other.getBoundingClientRect()];
    if (a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom)
      note.style.top = `${other.offsetTop + other.offsetHeight + 4}px`;
  }

  // Values stand on the side of the rule that has more room. The time stands on the other, or near
  // an edge next to them, and follows the pointer so that it is in sight on a long page.
  function show() {
    const pageWidth = svg.getBoundingClientRect().width;
    const scale = pageWidth / width;
    const x = (left + ((column + 0.5) / columns) * (right - left)) * scale;
    const onRight = x < pageWidth / 2;
    const beside = (note, isRight, gap) => (isRight ? x + gap : x - gap - note.offsetWidth);
    const place = (note, noteLeft, noteTop) => {
      note.style.left = `${clamp(noteLeft, 0, pageWidth - note.offsetWidth)}px`;
      note.style.top = `${clamp(noteTop, 0, height * scale - note.offsetHeight)}px`;
    };

    cursor.hidden = false;
    rule.style.cssText = `left:${x}px;top:${top * scale}px;height:${(bottom - top) * scale}px`;
    notes.replaceChildren();
    const [time, ...values] = groups.map((group) => addNote(group, scale));
    values.forEach((note, index) => {
      const group = groups[index + 1];
      const noteTop = hasRowsInPicture(group) ? y * scale - ROW_HEIGHT : group.top * scale + 2;
      if (note) place(note, beside(note, onRight, 10), noteTop);
    });
    const fits = time.offsetWidth + 10 < (onRight ? x : pageWidth - x);
    const widest = Math.max(0, ...values.map((note) => (note ? note.offsetWidth + 6 : 0)));
    const timeLeft = fits ? beside(time, !onRight, 10) : beside(time, onRight, 10 + widest);
    place(time, timeLeft, y * scale - time.offsetHeight - 8);
    values.forEach((note) => note && moveClear(time, note));
  }

  function hide() {
    cursor.hidden = true;
  }

  function point(event) {
    const box = svg.getBoundingClientRect();
    const x = ((event.clientX - box.left) * width) / box.width;
    column = clamp(Math.floor(((x - left) / (right - left)) * columns), 0, columns - 1);
    y = ((event.clientY - box.top) * width) / box.width;
    notes.removeAttribute("aria-live");
    show();
  }

  // Up and down stop at each panel of curves, and at each row of a heat map.
  function nextStop(direction) {
    const stops = groups.slice(1).flatMap((group) => {
      const count = hasRowsInPicture(group) ? group.rows.length : 1;
      const step = (group.bottom - group.top) / count;
      return Array.from({ length: count }, (_, row) => group.top + (row + 0.5) * step);
    });
    if (direction < 0) stops.reverse();
    return stops.find((stop) => (stop - y) * direction > 0.01) ?? y;
  }

  function press(event) {
    const stride = event.shiftKey ? Math.ceil(columns / 25) : 1;
    const actions = {
      ArrowLeft: () => (column -= stride),
      ArrowRight: () => (column += stride),
      ArrowUp: () => (y = nextStop(-1)),
      ArrowDown: () => (y = nextStop(1)),
      Home: () => (column = 0),
      End: () => (column = columns - 1),
    };
    if (event.key === "Escape") hide();
    if (!actions[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    actions[event.key]();
    column = clamp(column, 0, columns - 1);
    notes.setAttribute("aria-live", "polite");
    show();
  }

  // Images are crisper unsmoothed, but scaled down that way they would lose a spike of one pixel.
  function fit() {
    svg.classList.toggle("tplot-enlarged", plot.clientWidth * devicePixelRatio >= width);
    if (!cursor.hidden) show();
  }

  hide();
  plot.addEventListener("pointermove", point);
  plot.addEventListener("pointerdown", point);
  plot.addEventListener("pointerleave", (event) => event.pointerType === "touch" || hide());
  plot.addEventListener("keydown", press);
  plot.addEventListener("blur", hide);
  new ResizeObserver(fit).observe(plot);
})();
