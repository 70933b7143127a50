// A chart that is laid out again for every width, so that its text keeps its size.
//
// chart({label, height, x, y, paint, left, onPoint}) gives an element with `.repaint(changes)`,
// where `changes` replaces any of those options.
//   x, y     {label, min, max}, and perhaps: log, knee (linear below it, squeezed above), whole,
//            reversed, categories (names at 0, 1, ...), ticks ([[value, text], ...]),
//            gaps (a lane where null is drawn)
//   left     the least margin on the left, in pixels
//   paint    (plot) => draws with the methods of `plotter`, in data units, bottom layer first
//   onPoint  (x, y, pressed) => a mouse moved, or a finger tapped or dragged; a gaps lane gives null
function chart(options) {
  const picture = svg("svg", { role: "img" });
  const box = el("div", { class: "lt-chart" }, picture);
  let width, room, plot, frame;

  function layOut() {
    const height = room ?? options.height ?? 260;
    const y = scale(options.y, height - 38, 10, 42);
    const widest = Math.max(0, ...y.ticks.map(([, text]) => text.length));
    const left = Math.max(options.left ?? 0, 26 + 6.8 * widest);
    const x = scale(options.x, left, width - 12, 75);
    const area = { left, right: width - 12, top: 10, bottom: height - 38 };
    fill(picture, { viewBox: `0 0 ${width} ${height}`, style: `height:${height}px` });
    plot = plotter(x, y, area);
    frame = axes(x, y, area);
  }

  box.repaint = (changes = {}) => {
    Object.assign(options, changes);
    if (!width) return;
    if (!plot || changes.x || changes.y || changes.height) layOut();
    plot.marks = [];
    options.paint(plot);
    picture.setAttribute("aria-label", options.label);
    put(picture, frame, plot.marks);
  };

  function point(event) {
    if (!plot) return;
    const [x, y] = pointOn(picture, width, event);
    options.onPoint(plot.x.invert(x), plot.y.invert(y), event.buttons > 0);
  }
  if (options.onPoint) {
    box.addEventListener("pointerdown", (event) => box.setPointerCapture(event.pointerId));
    onPointer(box, point);
  }
  picture.setAttribute("aria-label", options.label);
  picture.style.height = `${options.height ?? 260}px`;
  onWidth(box, (...size) => {
    [width, room] = size;
    box.repaint({ x: options.x });
  });
  return box;
}

// Looks that several charts share: a line to judge by, and the ring round a best score.
const GUIDE = { stroke: "var(--lt-line)", "stroke-dasharray": "4 4", "stroke-width": 1 };
const BEST = { r: 9, fill: "none", stroke: "var(--lt-warm)", "stroke-width": 2 };

// An axis that holds these values, with a margin at each end.
function axisAround(label, values) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const margin = 0.08 * (high - low) || 0.05;
  return { label, min: low - margin, max: high + margin };
}

// Data units to pixels, with `.invert`, `.ticks`, and the ends of the gaps lane in `.lane`.
function scale(axis, from, to, spacing) {
  const { min, max, knee, log, gaps } = axis;
  const [bend, unbend] = log ? [Math.log, Math.exp]
    : knee ? [(v) => Math.asinh(v / knee), (v) => Math.sinh(v) * knee] : [(v) => v, (v) => v];
  const way = Math.sign(to - from);
  const lane = gaps && [to - way * (way > 0 ? 50 : 24), to];
  if (gaps) to = lane[0] - way * 6;
  if (axis.reversed) [from, to] = [to, from];
  const [low, span] = [bend(min), bend(max) - bend(min) || 1];
  const place = (value) =>
    value == null ? (lane[0] + lane[1]) / 2 : from + ((bend(clamp(value, min, max)) - low) / span) * (to - from);
  place.invert = (at) => (gaps && (at - lane[0]) * way > 0 ? null : unbend(low + clamp((at - from) / (to - from), 0, 1) * span));
  const room = Math.abs(to - from);
  const ticks = [];
  for (const [value, text] of axis.ticks ?? tickValues(axis, room, spacing)) {
    const needs = (other) => (way > 0 ? 3.4 * (text.length + other.length) + 8 : 14);
    const isClear = ticks.every(([at, other]) => Math.abs(place(value) - place(at)) >= needs(other));
    if (value >= min && value <= max && isClear) ticks.push([value, text]);
  }
  if (gaps) ticks.push([null, "missing"]);
  return Object.assign(place, { axis, lane, ticks });
}

function tickValues({ min, max, log, knee, whole, categories }, room, spacing) {
  if (categories) {
    const letters = spacing < 50 ? 12 : Math.max(6, Math.floor(room / categories.length / 7) - 1);
    return categories.map((name, at) => [at, shorten(name, letters)]);
  }
  const brief = (value) =>
    value && Math.abs(value) < 1e-4 ? value.toExponential().replace(/\.?0{5,}\d*|(?<=9)9{5,}\d*/, "")
      : value.toLocaleString("en", { maximumSignificantDigits: 12, notation: Math.max(max, -min) >= 1e5 && max - min > 1e4 ? "compact" : "standard" });
  if (log || knee) {
    const first = Math.floor(Math.log10(knee ?? min));
    const powers = range(Math.ceil(Math.log10(max)) - first + 1).map((at) => first + at);
    const values = (powers.length > 4 ? [1] : [1, 3]).flatMap((lead) => powers.map((power) => +`${lead}e${power}`));
    return [...(knee ? [0] : []), ...values].filter((value) => !whole || value % 1 === 0).map((value) => [value, brief(value)]);
  }
  const rough = (max - min || 1) / Math.max(3, room / spacing);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = Math.max(whole ? 1 : 0, power * [1, 2, 5, 10].find((lead) => lead * power >= rough * 0.8));
  const first = Math.ceil(min / step - 1e-9);
  return range(Math.floor(max / step + 1e-9) - first + 1)
    .map((at) => +((first + at) * step).toPrecision(14) + 0)
    .map((value) => [value, brief(value)]);
}

function axes(x, y, { left, right, top, bottom }) {
  const title = ({ label = "", knee }, room) => shorten(label, Math.floor(room / 7)) + (knee ? " (squeezed scale)" : "");
  const text = (words, attributes) => svg("text", { "text-anchor": "middle", ...attributes }, words);
  const lines = [...x.ticks.map(([at]) => `M${x(at)} ${bottom}v4`), `M${left} ${bottom}H${right}`];
  const inside = (at, words) => Math.min(at, right + 12 - 3.4 * words.length);
  return svg("g", {},
    svg("path", { class: "lt-grid", d: y.ticks.map(([at]) => `M${left} ${y(at)}H${right}`).join("") }),
    svg("path", { stroke: "var(--lt-line)", d: lines.join("") }),
    x.ticks.map(([at, words]) => text(words, { class: "lt-soft", x: inside(x(at), words), y: bottom + 17 })),
    y.ticks.map(([at, words]) => text(words, { class: "lt-soft", x: left - 6, y: y(at) + 4, "text-anchor": "end" })),
    text(title(x.axis, right - left), { class: "lt-axis", x: (left + right) / 2, y: bottom + 34 }),
    text(title(y.axis, bottom + top), { class: "lt-axis", transform: `translate(12 ${(top + bottom) / 2}) rotate(-90)` }));
}

// Each method's last argument adds SVG attributes, such as {stroke: colour(1), "stroke-dasharray": "5 4"}.
function plotter(x, y, area) {
  const trace = (xs, ys) => xs.map((at, i) => (ys[i] == null ? "" : `L${pixel(x(at))} ${pixel(y(ys[i]))}`)).join("");
  const drawn = new WeakMap();
  // A box's side is [low, high], where null is the end of the axis, or "gaps" for the lane.
  const side = (to, ends) => (ends === "gaps" ? [...to.lane] : [to(ends[0] ?? to.axis.min), to(ends[1] ?? to.axis.max)]).sort((a, b) => a - b);
  const plot = {
    x, y, ...area,
    add(tag, attributes, ...children) {
      plot.marks.push(svg(tag, attributes, children));
      return plot.marks.at(-1);
    },
    // Draw a mark that depends only on `key`, an object, and reuse it until the chart is laid out again.
    once(key, draw) {
      if (drawn.has(key)) plot.marks.push(drawn.get(key));
      else drawn.set(key, draw());
    },
    line: (xs, ys, more) => plot.add("path", { d: trace(xs, ys).replace("L", "M"), fill: "none", stroke: "var(--lt-accent)", "stroke-width": 2.2, "stroke-linejoin": "round", ...more }),
    band: (xs, lows, highs, more) =>
      plot.add("path", { d: (trace(xs, lows) + trace([...xs].reverse(), [...highs].reverse())).replace("L", "M"), fill: "var(--lt-accent)", opacity: 0.16, ...more }),
    // A staircase across the x axis, which is cut into `cells`. From cell turns[i] on, it is at levels[i].
    steps(cells, turns, levels, more) {
      const [left, right] = [x(x.axis.min), x(x.axis.max)];
      const d = turns.map((cell, at) => `H${pixel(left + (cell * (right - left)) / cells)}V${pixel(y(levels[at]))}`).join("");
      return plot.add("path", { d: `M${left} ${pixel(y(levels[0]))}${d}H${right}`, fill: "none", stroke: "var(--lt-accent)", "stroke-width": 2.4, ...more });
    },
    vertical: (at, more) => plot.add("path", { d: `M${x(at)} ${area.top}V${area.bottom}`, stroke: "var(--lt-ink)", ...more }),
    horizontal: (at, more) => plot.add("path", { d: `M${area.left} ${y(at)}H${area.right}`, stroke: "var(--lt-ink)", ...more }),
    dot: (atX, atY, more) => plot.add("circle", { cx: x(atX), cy: y(atY), r: 5, fill: "var(--lt-accent)", stroke: "var(--lt-paper)", "stroke-width": 1.5, ...more }),
    // Words above a point, or moved from there by `dx` and `dy` pixels, and kept inside the chart.
    text(atX, atY, words, { dx = 0, dy = 0, ...more } = {}) {
      const half = 3.4 * words.length;
      const [across, down] = [clamp(x(atX), area.left + half, area.right - half), Math.max(y(atY) - 10, 11)];
      const place = { x: clamp(across + dx, area.left + half, area.right + 11 - half), y: Math.min(down + dy, area.bottom - 3) };
      return plot.add("text", { class: "lt-halo", ...place, "text-anchor": "middle", ...more }, words);
    },
    box(across, up, more) {
      const [[left, right], [top, bottom]] = [side(x, across), side(y, up)];
      return plot.add("rect", { x: left, y: top, width: right - left, height: bottom - top, ...more });
    },
    // The points of `scatter_state`: {x, y} and k (classes) or tone (quantities, 0 to 1).
    // `only(i)` picks some of them, `hollow` draws outlines, and `r` is the radius, or r(i).
    points(points, { only, hollow, r } = {}) {
      const n = points.x.length;
      const usual = n <= 30 ? 6 : n <= 200 ? 4 : 2.8;
      const paths = new Map();
      for (const i of range(n).filter(only ?? (() => true))) {
        const paint = points.k ? colour(points.k[i]) : points.tone ? tone(Math.round(points.tone[i] * 12) / 12) : "var(--lt-c0)";
        const spread = (at, to) => to(at) + (at == null ? ((i * 0.618) % 1 - 0.5) * 0.6 * (to.lane[1] - to.lane[0]) : 0);
        const outline = shape(points.k?.[i] ?? 0, spread(points.x[i], x), spread(points.y[i], y), r?.call ? r(i) : r ?? usual);
        // Several paths a colour, so that no class lies wholly on top of another.
        const key = `${Math.floor((6 * i) / n)} ${paint}`;
        paths.set(key, [paint, (paths.get(key)?.[1] ?? "") + outline]);
      }
      const look = (paint) => (hollow ? { fill: "var(--lt-paper)", stroke: paint, "stroke-width": 1.5 } : { fill: paint, stroke: points.tone ? "var(--lt-muted)" : "var(--lt-paper)", "stroke-width": n > 200 ? 0.4 : 0.8 });
      return plot.add("g", { class: "lt-points", "fill-opacity": n > 200 ? 0.8 : 1 }, [...paths.values()].map(([paint, d]) => svg("path", { d, ...look(paint) })));
    },
  };
  return plot;
}
