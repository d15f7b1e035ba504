// The kinds of chart, as Vega specifications. A user's text is only ever a value in their data.

const loaded = {};
function load(name) {
  // This one module goes by another name than its file.
  const file = name === "vega-selections" ? "vega-selection" : name;
  if (!loaded[file]) {
    loaded[file] = { exports: {} };
    modules[file](loaded[file].exports, loaded[file], load);
  }
  return loaded[file].exports;
}
Object.assign(load("vega-dataflow").transforms,
  ...["transforms", "view-transforms", "encode", "hierarchy"].map((name) => load(`vega-${name}`)));

// Okabe and Ito's colours, which stay apart for colour-blind readers.
const palette = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#999999"];
// A series also has a marker and a line of its own, so that a chart can be printed in grey.
const shapes = ["circle", "square", "triangle-up", "diamond", "triangle-down", "cross", "triangle-left",
                "triangle-right", "wedge"];
const dashes = [[], [7, 3], [9, 3, 2, 3], [4, 2], [12, 2], [8, 2, 2, 2, 2, 2], [4, 5]];
const dotted = [1.5, 3];
const font = "Helvetica, Arial, sans-serif";
const theme = {
  axis: { labelFont: font, titleFont: font, labelFontSize: 12, titleFontSize: 12, titleFontWeight: "normal",
          titlePadding: 8, gridColor: "#eceef2", labelLimit: 240 },
  legend: { labelFont: font, titleFont: font, labelFontSize: 12, titleFontSize: 12, titleFontWeight: "normal",
            labelLimit: 260, titleLimit: 330 },
  text: { font, fontSize: 12 },
};
const drawings = [];
// A column of 88 mm has so many pixels, which makes the text 8 points high.
const column = { mm: 88, pixels: 374 };

const sizeOf = (svg) => svg.match(/ width="([\d.]+)" height="([\d.]+)"/);

// Draws the chart so that, with its axes, labels and legend, it is about `width` pixels wide.
async function drawAtWidth(spec, width, container) {
  const whole = { padding: 6, background: "white", ...structuredClone(spec), width: width - 70,
                  height: spec.keepsHeight ? spec.height : Math.max(170, Math.min(300, 0.5 * width)) };
  if (spec.series?.length > 1) {
    const entry = (spec.legends[0].symbolSize ? 50 : 30) + 6.5 * greatest(spec.series.map((name) => name.length));
    whole.legends[0].columns = Math.max(1, Math.floor((width - 60) / entry));
  }
  const view = new (load("vega-view").View)(load("vega-parser").parse(whole, theme), { renderer: "svg", container });
  // What lies around the plot is known only once it is drawn, and moves a little with it.
  for (let pass = 0; pass < 3; ++pass) {
    const excess = sizeOf(await view.toSVG())[1] - width;
    if (Math.abs(excess) <= 2) break;
    view.width(Math.max(70, view.width() - excess));
  }
  return view.runAsync();
}

function addChart(parent, title, caption, spec, className = "") {
  const figure = add(parent, "figure", "", className);
  const header = add(figure, "header");
  add(header, "h3", title);
  const link = add(header, "a", "Save as SVG");
  link.title = `${column.mm} mm wide, for a column of a paper`;
  add(figure, "p", caption);
  const holder = add(figure, "div");
  // The page has its layout only once all charts have been added.
  drawings.push(Promise.resolve().then(async () => {
    await drawAtWidth(spec, Math.max(300, Math.min(holder.clientWidth, spec.widest ?? Infinity)), holder);
    const printed = await (await drawAtWidth(spec, column.pixels)).toSVG();
    const [size, width, height] = sizeOf(printed);
    const svg = printed.replace(size,
      ` width="${column.mm}mm" height="${(column.mm * height / width).toFixed(1)}mm"`);
    link.href = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(svg)}`;
    link.download = `${title.toLowerCase().replace(/[^a-z0-9]+/g, "-")}.svg`;
  }));
}

const field = (scale, name = scale) => ({ scale, field: name });
const mark = (type, data, update) => ({ type, from: { data }, encode: { update } });
const constants = (values) =>
  Object.fromEntries(Object.entries(values).map(([key, value]) => [key, { value }]));
const tooltip = { tooltip: { field: "tip" } };

// `axis` has a title, and perhaps `log`, `zero`, `separate`, or `ticks`: pairs of a value and its label.
function numberAxis(name, values, axis) {
  const positive = values.filter((value) => value > 0);
  const type = !axis.log ? "linear" : positive.length < values.length ? "symlog" : "log";
  const scales = [{
    name, type, range: name === "x" ? "width" : "height", domain: [least(values), greatest(values)],
    zero: Boolean(axis.zero), nice: type === "linear" && !axis.ticks, padding: axis.zero ? 0 : axis.separate ? 40 : 10,
    ...(type === "symlog" && { constant: least(positive) / 2 }),
  }];
  const guide = { scale: name, orient: name === "x" ? "bottom" : "left", title: axis.title,
                  grid: true, tickCount: 6, labelOverlap: "greedy", labelSeparation: 6 };
  if (axis.ticks) {
    guide.tickCount = axis.ticks.length;
    guide.values = axis.ticks.map(([value]) => value);
    scales.push({ name: `${name}Labels`, type: "ordinal", domain: guide.values,
                  range: axis.ticks.map(([, label]) => label) });
    guide.encode = { labels: { update: { text: field(`${name}Labels`, "value") } } };
  } else if (axis.log) {
    guide.format = "~g";
  }
  return { scales, guide };
}

// `points` have x, y and series, and perhaps a band from low to high, and a dotted reference.
// `key` says what else than its colour the legend shows of a series.
function plot(points, x, y, { legend, marks, colours = palette, key = { shape: "shape" } }) {
  const ys = points.flatMap((point) => [point.y, point.low, point.high, point.reference]);
  const axes = [numberAxis("x", points.flatMap((point) => [point.x, point.x2 ?? point.x]), x),
                numberAxis("y", ys.filter(Number.isFinite), y)];
  const series = [...new Set(points.map((point) => point.series))];
  const looks = Object.entries({ colour: colours, shape: shapes, dash: dashes });
  return {
    series,
    data: [{ name: "points", values: points }],
    scales: [...axes.flatMap((axis) => axis.scales),
             ...looks.map(([name, range]) => ({ name, type: "ordinal", domain: series, range }))],
    axes: axes.map((axis) => axis.guide),
    legends: series.length < 2 ? [] : [{ fill: "colour", ...key, title: legend, orient: "bottom",
                                         direction: "horizontal" }],
    marks: [{ type: "group", from: { facet: { name: "own", data: "points", groupby: "series" } },
              marks }],
  };
}

const colour = field("colour", "series");
const marker = { fill: colour, shape: field("shape", "series") };
const line = { stroke: colour, strokeDash: field("dash", "series") };
const place = { x: field("x"), y: field("y") };
const words = (text, at) => ({ type: "text", encode: { update: { ...at, ...constants({ text, align: "right", fill: "#333" }) } } });
const inOrder = (points) => {
  const series = [...new Set(points.map((point) => point.series))];
  return points.slice().sort((first, second) =>
    series.indexOf(first.series) - series.indexOf(second.series) || first.x - second.x);
};

// If the values along x are `separate` things, no line joins them and intervals are bars.
function lineChart(points, x, y, legend) {
  const has = (name) => points.some((point) => point[name] !== undefined);
  const alike = new Set(points.map((point) => `${point.x} ${point.reference}`)).size ===
                new Set(points.map((point) => point.x)).size;
  const series = [...new Set(points.map((point) => point.series))];
  // More than two bands could not be told apart, so they become bars that stand side by side.
  const hasBars = has("low") && series.length > 2;
  const at = { ...place, x: { ...field("x"), ...(hasBars && !x.separate && { offset: field("shift", "series") }) } };
  const band = { x: at.x, y: field("y", "low"), y2: field("y", "high") };
  const reference = { x: field("x"), y: field("y", "reference"), stroke: alike ? { value: "#444" } : colour };
  const bars = mark("rule", "own", { ...band, stroke: colour, strokeWidth: { value: 1.2 } });
  const joined = [
    has("low") && (hasBars ? bars : mark("area", "own", { ...band, fill: colour, fillOpacity: { value: 0.15 } })),
    has("reference") && mark("line", "own", { ...reference, ...constants({ strokeDash: dotted, strokeWidth: 1.5 }) }),
    mark("line", "own", { ...at, ...line, strokeWidth: { value: 1.6 } })];
  const separate = [
    has("low") && bars,
    has("reference") && mark("symbol", "own", { ...reference, ...constants({ shape: "stroke", size: 260 }) })];
  const spec = plot(inOrder(points), x, y, { legend, marks: [...(x.separate ? separate : joined),
    mark("symbol", "own", { ...at, ...tooltip, ...marker, size: { value: 48 } })].filter(Boolean) });
  spec.scales.push({ name: "shift", type: "ordinal", domain: series,
                     range: series.map((_, index) => 14 * ((index + 0.5) / series.length - 0.5)) });
  if (has("reference")) {
    const last = inOrder(points).filter((point) => point.series === series[0]).at(-1);
    spec.marks.push(words("Software", { x: { scale: "x", value: last.x }, y: { scale: "y", value: last.reference, offset: -5 } }));
  }
  return spec;
}

function scatterChart(points, x, y, colours) {
  return plot(points, x, y, { colours, marks: [
    mark("symbol", "own", { ...place, ...tooltip, ...marker, size: { field: "size" } })] });
}

// Adds the line on which x equals y, between two values.
function withDiagonal(spec, [from, to]) {
  for (const scale of spec.scales.filter(({ name }) => name === "x" || name === "y")) scale.domain = [from, to];
  const at = (scale, value) => ({ scale, value });
  spec.marks.push({ type: "rule", encode: { update: { x: at("x", from), y: at("y", from), x2: at("x", to),
    y2: at("y", to), ...constants({ stroke: "#333", strokeDash: dotted }) } } });
  return spec;
}

// The outline of a histogram for each series. Each point is the middle of a bin.
function outlineChart(points, x, y, legend) {
  return plot(points, x, { ...y, zero: true }, { legend,
    key: { fill: undefined, stroke: "colour", strokeDash: "dash", symbolType: "stroke", symbolSize: 600 },
    marks: [mark("line", "own", { ...place, ...line, strokeWidth: { value: 1.5 } })] });
}

// `dots` have a row, which indexes `names`, a value and a series.
function dotChart(dots, names, title) {
  const ticks = names.map((name, row) => [-row, name]);
  const spec = plot(dots.map((dot) => ({ ...dot, x: dot.value, y: -dot.row })), { title }, { ticks }, { marks: [
    mark("symbol", "own", { ...place, ...tooltip, shape: marker.shape, stroke: colour,
                            ...constants({ size: 70, strokeWidth: 1.5, fill: "transparent" }) })],
  key: { fill: undefined, stroke: "colour", shape: "shape" } });
  spec.axes[1].labelOverlap = false;
  return { ...spec, height: 20 * names.length + 20, keepsHeight: true };
}

// Each bin reaches from x to x2.
function histogram(bins, x, y) {
  return plot(bins, x, { ...y, zero: true }, { marks: [
    mark("rect", "own", { ...place, x2: field("x", "x2"), y2: { scale: "y", value: 0 },
                          fill: colour, fillOpacity: { value: 0.75 } })] });
}

// Adds a named, dashed line across a plot, at a value of its scale "x" or "y".
function withRule(spec, scale, value, name) {
  const { domain } = spec.scales.find((candidate) => candidate.name === scale);
  domain.splice(0, 2, Math.min(domain[0], value), Math.max(domain[1], value));
  const [across, size] = scale === "x" ? ["y", "height"] : ["x", "width"];
  spec.marks.push({ type: "rule", encode: { update: {
    [scale]: { scale, value }, [`${across}2`]: { signal: size },
    ...constants({ [across]: 0, stroke: "#333", strokeDash: [5, 4] }) } } });
  const label = words(name, scale === "x" ? { x: { scale, value }, y: { value: -4 } }
    : { x: { signal: "width" }, y: { scale, value, offset: -4 } });
  if (scale === "x") label.encode.update.align = { value: "center" };
  spec.marks.push(label);
  return spec;
}

// `bars` have a name, a value and its text, and perhaps an interval from low to high.
function barChart(bars, title, log = false) {
  const rows = bars.map((bar) => ({ ...bar, end: Math.max(0, bar.high ?? bar.value) }));
  const ends = rows.flatMap((bar) => [bar.low ?? bar.value, bar.end]);
  const decades = Array.from({ length: 41 }, (_, index) => 10 ** (index - 20))
    .filter((value) => value >= least(ends.filter((end) => end > 0)) && value <= greatest(ends));
  const { scales, guide } = numberAxis("x", [0, ...ends], { title, zero: true,
    ...(log && decades.length > 2 && { log, ticks: decades.map((value) => [value, digits(value)]) }) });
  const middle = { ...field("y", "name"), band: 0.5 };
  return {
    height: 22 * bars.length, keepsHeight: true,
    data: [{ name: "bars", values: rows },
           { name: "intervals", values: rows.filter((bar) => bar.high !== undefined) }],
    scales: [...scales, { name: "y", type: "band", range: "height", padding: 0.25,
                          domain: rows.map((bar) => bar.name) }],
    axes: [guide, { scale: "y", orient: "left", ticks: false, labelPadding: 6 }],
    marks: [
      mark("rect", "bars", { x: { scale: "x", value: 0 }, x2: field("x", "value"), y: field("y", "name"),
                             height: { scale: "y", band: 1 }, fill: { value: palette[5] } }),
      mark("rule", "intervals", { x: field("x", "low"), x2: field("x", "high"), y: middle }),
      mark("text", "bars", { x: { ...field("x", "end"), offset: 5 }, y: middle, text: { field: "text" },
                             baseline: { value: "middle" } }),
    ],
  };
}

// `cells` have a row and a column, which index `names`, and a share in percent.
function matrixChart(cells, names, [rowTitle, columnTitle, shareTitle]) {
  const places = names.map((_, index) => index);
  const text = field("names", "value");
  const side = Math.max(180, Math.min(420, 15 * names.length));
  const turned = names.some((name) => name.length > 1);
  return {
    height: side, keepsHeight: true, widest: side + 220,
    data: [{ name: "cells", values: cells }],
    scales: [{ name: "x", type: "band", range: "width", domain: places },
             { name: "y", type: "band", range: "height", domain: places },
             { name: "names", type: "ordinal", domain: places, range: names },
             { name: "colour", type: "linear", domain: [0, greatest(cells.map((cell) => cell.share))],
               range: ["#e6f0f7", "#003c5f"] }],
    axes: [{ scale: "x", orient: "bottom", title: columnTitle, labelLimit: 110,
             ...(turned && { labelAngle: -90, labelAlign: "right", labelBaseline: "middle" }),
             encode: { labels: { update: { text } } } },
           { scale: "y", orient: "left", title: rowTitle, labelLimit: 110,
             encode: { labels: { update: { text } } } }],
    legends: [{ fill: "colour", type: "gradient", title: shareTitle, gradientLength: 140 }],
    marks: [mark("rect", "cells", { x: field("x", "column"), y: field("y", "row"), ...tooltip,
      width: { scale: "x", band: 1 }, height: { scale: "y", band: 1 }, fill: field("colour", "share") })],
  };
}
