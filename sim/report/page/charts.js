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
const theme = {
  axis: { labelFontSize: 12, titleFontSize: 12, titleFontWeight: "normal", titlePadding: 8,
          gridColor: "#eceef2", labelLimit: 240 },
  legend: { labelFontSize: 12, titleFontSize: 12, titleFontWeight: "normal", labelLimit: 260,
            titleLimit: 400 },
  text: { fontSize: 12 },
  range: { category: palette },
};
const drawings = [];

function addChart(parent, title, caption, spec, className = "") {
  const figure = add(parent, "figure", "", className);
  const header = add(figure, "header");
  add(header, "h3", title);
  const link = add(header, "a", "Save as SVG");
  add(figure, "p", caption);
  const whole = { width: 440, height: 240, padding: 6, background: "white", ...spec };
  const view = new (load("vega-view").View)(load("vega-parser").parse(whole, theme),
    { renderer: "svg", container: add(figure, "div") });
  drawings.push(view.runAsync().then(() => view.toSVG()).then((svg) => {
    link.href = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(svg)}`;
    link.download = `${title.toLowerCase().replace(/[^a-z0-9]+/g, "-")}.svg`;
  }));
}

const field = (scale, name = scale) => ({ scale, field: name });
const mark = (type, data, update) => ({ type, from: { data }, encode: { update } });
const constants = (values) =>
  Object.fromEntries(Object.entries(values).map(([key, value]) => [key, { value }]));
const tooltip = { tooltip: { field: "tip" } };

// `axis` has a title, and perhaps `log`, `zero`, or `ticks`: pairs of a value and its label.
function numberAxis(name, values, axis) {
  const positive = values.filter((value) => value > 0);
  const type = !axis.log ? "linear" : positive.length < values.length ? "symlog" : "log";
  const scales = [{
    name, type, range: name === "x" ? "width" : "height", domain: [least(values), greatest(values)],
    zero: Boolean(axis.zero), nice: type === "linear" && !axis.ticks, padding: axis.zero ? 0 : 10,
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

// `points` have x, y and series, and perhaps a band from low to high, and a dashed reference.
function plot(points, x, y, { legend, marks, colours = palette }) {
  const ys = points.flatMap((point) => [point.y, point.low, point.high, point.reference]);
  const axes = [numberAxis("x", points.flatMap((point) => [point.x, point.x2 ?? point.x]), x),
                numberAxis("y", ys.filter(Number.isFinite), y)];
  const series = [...new Set(points.map((point) => point.series))];
  return {
    data: [{ name: "points", values: points }],
    scales: [...axes.flatMap((axis) => axis.scales),
             { name: "colour", type: "ordinal", domain: series, range: colours }],
    axes: axes.map((axis) => axis.guide),
    legends: series.length < 2 ? [] : [{ fill: "colour", title: legend, orient: "bottom",
                                         direction: "horizontal", columns: 5 }],
    marks: [{ type: "group", from: { facet: { name: "own", data: "points", groupby: "series" } },
              marks }],
  };
}

const colour = field("colour", "series");
const place = { x: field("x"), y: field("y") };

function lineChart(points, x, y, legend) {
  const has = (name) => points.some((point) => point[name] !== undefined);
  const alike = new Set(points.map((point) => `${point.x} ${point.reference}`)).size ===
                new Set(points.map((point) => point.x)).size;
  return plot(points.slice().sort((first, second) => first.x - second.x), x, y, { legend, marks: [
    has("low") && mark("area", "own", { x: field("x"), y: field("y", "low"), y2: field("y", "high"),
                                        fill: colour, fillOpacity: { value: 0.18 } }),
    has("reference") && mark("line", "own", { x: field("x"), y: field("y", "reference"),
      stroke: alike ? { value: "#555" } : colour, ...constants({ strokeDash: [5, 4], strokeWidth: 1.2 }) }),
    mark("line", "own", { ...place, stroke: colour, strokeWidth: { value: 2 } }),
    mark("symbol", "own", { ...place, ...tooltip, fill: colour, size: { value: 36 } }),
  ].filter(Boolean) });
}

function scatterChart(points, x, y, colours) {
  return plot(points, x, y, { colours, marks: [
    mark("symbol", "own", { ...place, ...tooltip, fill: colour, size: { field: "size" } })] });
}

// Each bin reaches from x to x2.
function histogram(bins, x, y, legend) {
  return plot(bins, x, { ...y, zero: true }, { legend, marks: [
    mark("rect", "own", { ...place, x2: field("x", "x2"), y2: { scale: "y", value: 0 },
                          fill: colour, fillOpacity: { value: 0.75 } })] });
}

// Adds a dashed line across a plot, at a value of its scale "x" or "y".
function withRule(spec, scale, value) {
  const { domain } = spec.scales.find((candidate) => candidate.name === scale);
  domain.splice(0, 2, Math.min(domain[0], value), Math.max(domain[1], value));
  const [across, size] = scale === "x" ? ["y", "height"] : ["x", "width"];
  spec.marks.push({ type: "rule", encode: { update: {
    [scale]: { scale, value }, [`${across}2`]: { signal: size },
    ...constants({ [across]: 0, stroke: "#333", strokeDash: [5, 4] }) } } });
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
    width: 270, height: 22 * bars.length,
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
    width: side, height: side,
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

// `nodes` have an id, the id of their parent, and a name if they are leaves.
function treeChart(nodes) {
  const at = { x: { field: "x" }, y: { field: "y" } };
  return {
    width: 320, height: Math.max(120, 16 * nodes.filter((node) => node.name !== "").length),
    data: [{ name: "tree", values: nodes, transform: [
             { type: "stratify", key: "id", parentKey: "parent" },
             { type: "tree", method: "cluster", separation: false, as: ["y", "x", "depth", "children"],
               size: [{ signal: "height" }, { signal: "width" }] }] },
           { name: "links", source: "tree", transform: [
             { type: "treelinks" }, { type: "linkpath", orient: "horizontal", shape: "diagonal" }] }],
    marks: [mark("path", "links", { path: { field: "path" }, stroke: { value: "#b5bdc9" } }),
            mark("symbol", "tree", { ...at, ...constants({ size: 30, fill: palette[0] }) }),
            mark("text", "tree", { ...at, text: { field: "name" },
                                   ...constants({ dx: 7, baseline: "middle", limit: 170 }) })],
  };
}
