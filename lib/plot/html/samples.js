// The data of a picture, as samples.c writes it, and times in words. A time is in seconds since the
// picture's origin, and a period is a pair of them. This file, figure.js and explore.js make one script.

const MINUTE = 60;
const HOUR = 3600;
const DAY = 86400;

const clamp = (value, least, most) => Math.max(least, Math.min(value, most));

// The least of 1, 2, 5, 10, 20 ... that is not below a value.
const roundUp = (value) =>
  [1, 2, 5, 10].map((digit) => digit * 10 ** Math.floor(Math.log10(value))).find((round) => round >= value);

function inflate(template) {
  const bytes = Uint8Array.from(atob(template.content.textContent), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

function unpackTimes(times, axis) {
  const [starts, ends, gaps] = [[], [], []];
  for (let i = 0, ticks = 0; i < times.length; i += 2) {
    gaps.push(times[i] < 0);
    starts.push(axis.from + axis.tick * (ticks += times[i] < 0 ? -times[i] - 1 : times[i]));
    ends.push(axis.from + axis.tick * (ticks += times[i + 1]));
  }
  return { starts, ends, gaps };
}

async function readSamples(plot) {
  const [axis, ...panels] = await Promise.all([...plot.querySelectorAll("template")].map(inflate));
  let times;
  for (const line of panels.flatMap((panel) => panel.lines)) {
    times = line.times ? unpackTimes(line.times, axis) : times;
    Object.assign(line, times, { least: line.least ?? line.means, greatest: line.greatest ?? line.means });
  }
  for (const lane of axis.lanes) lane.ends = lane.spans.map(([, end]) => end);
  return { axis, panels };
}

// The index of the first of some sorted times that is not before `time`.
function firstFrom(times, time) {
  let [low, high] = [0, times.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (times[middle] < time) low = middle + 1;
    else high = middle;
  }
  return low;
}

const bucketOf = (line, index) => [line.least[index], line.means[index], line.greatest[index]];

// The least, the mean and the greatest of a line's samples in a period; or nothing.
function sumUp(line, from, to) {
  let [least, sum, weights, greatest] = [Infinity, 0, 0, -Infinity];
  for (let i = firstFrom(line.ends, from); line.starts[i] < to; i++) {
    const weight = Math.max(Math.min(line.ends[i], to) - Math.max(line.starts[i], from), 1e-9);
    least = Math.min(least, line.least[i]);
    greatest = Math.max(greatest, line.greatest[i]);
    sum += weight * line.means[i];
    weights += weight;
  }
  return weights ? [least, clamp(sum / weights, least, greatest), greatest] : undefined;
}

// What to draw in a column: between two readings, the straight line that joins them.
function valueToDraw(line, from, to) {
  const found = sumUp(line, from, to);
  const next = firstFrom(line.ends, from);
  if (found || line.gaps[next] !== false) return found;
  const share = ((from + to) / 2 - line.ends[next - 1]) / (line.starts[next] - line.ends[next - 1]);
  return Array(3).fill(line.means[next - 1] + share * (line.means[next] - line.means[next - 1]));
}

// What the cursor reads, which is never made up: the sample at its time, or else the nearest. Only
// where several share its `width` is it their mean.
function valueToRead(line, time, width) {
  const next = firstFrom(line.ends, time);
  if (line.starts[next] <= time && line.ends[next] - line.starts[next] >= width) return bucketOf(line, next);
  const found = sumUp(line, time - width / 2, time + width / 2);
  if (found || line.gaps[next] !== false) return found;
  return bucketOf(line, time - line.ends[next - 1] < line.starts[next] - time ? next - 1 : next);
}

function nameNumber(value, digits = 6) {
  const isWhole = Math.abs(value) >= 10 ** (digits - 1) && Math.abs(value) < 1e12;
  return String(isWhole ? Math.round(value) : +value.toPrecision(digits));
}

// To the nearest `step`: "12.5 s", "5 h 20 min".
function nameElapsed(time, step) {
  const decimals = clamp(Math.ceil(-Math.log10(step)), 0, 6);
  let rest = +Math.abs(time).toFixed(decimals);
  const words = [];
  for (const [unit, name] of rest < 2 * MINUTE ? [] : [[DAY, "d"], [HOUR, "h"], [MINUTE, "min"]]) {
    if (rest >= unit) words.push(`${Math.floor(rest / unit)} ${name}`);
    rest %= unit;
  }
  if (rest || !words.length) words.push(`${+rest.toFixed(decimals)} s`);
  return (time < 0 && words[0] !== "0 s" ? "\u2212" : "") + words.join(" ");
}

const clockShift = (axis, time) => (axis.clocks.findLast(([since]) => since <= time) ?? axis.clocks[0])[1];

// The date and the time of day, in the zone of the run.
const nameClock = (axis, time) =>
  new Date(Math.round(1000 * (time + clockShift(axis, time)))).toISOString().slice(0, -1).split("T");

function nameTick(axis, time, step) {
  if (!axis.byClock) return nameElapsed(time, step);
  const [date, clock] = nameClock(axis, time);
  if (axis.isDated && clock === "00:00:00.000") return date;
  return clock.slice(0, step < 1 ? 12 : step < MINUTE ? 8 : 5);
}

// Powers of ten, and where those are few, 2 and 5 times each.
function powerTicks(low, high) {
  const [first, last] = [Math.floor(Math.log10(low)), Math.ceil(Math.log10(high))];
  const digits = high / low <= 200 ? [1, 2, 5] : [1];
  const values = [];
  for (let power = last; power >= first; power--)
    if (power % Math.ceil((last - first) / 7) === 0) values.push(...digits.map((digit) => +`${digit}e${power}`));
  return values.map((v) => ({ v, label: v < 1e-4 || v > 1e6 ? v.toExponential() : String(v) }));
}

// As many as have room for their labels.
function timeTicks(axis, from, to, pixels, apart = 50) {
  const rough = ((to - from) * apart) / Math.max(pixels, 100);
  const steps = [2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, HOUR, 2 * HOUR, 3 * HOUR, 6 * HOUR, 12 * HOUR, DAY];
  const step = rough <= 1 ? roundUp(rough) : (steps.find((each) => each >= rough) ?? DAY * roundUp(rough / DAY));
  const shift = axis.byClock ? clockShift(axis, from) : 0;
  const ticks = [];
  for (let i = Math.ceil((from + shift) / step); i * step - shift <= to; i++)
    ticks.push({ v: i * step - shift, label: nameTick(axis, i * step - shift, step) });
  const needed = 8 * Math.max(...ticks.map(({ label }) => label.length)) + pixels / 30;
  return ticks.length > 2 && needed > (pixels * step) / (to - from) ? timeTicks(axis, from, to, pixels, 1.3 * apart) : ticks;
}
