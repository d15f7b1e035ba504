// The charts that have no axes: the tree of a cascade, and the blocks of a chip.

// `nodes` have an id, the id of their parent, and a name if they are leaves.
function treeChart(nodes) {
  const at = { x: { field: "x" }, y: { field: "y" } };
  return {
    height: Math.max(120, 16 * nodes.filter((node) => node.name !== "").length),
    keepsHeight: true,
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

// Boxes from top to bottom, with an arrow into each that `follows`. A box has a name, and for each
// of the `headings` perhaps a gauge: a text, and the share that its bar fills.
function blockChart(boxes, headings) {
  const [top, pitch, boxHeight, nameShare] = [18, 46, 32, 0.25];
  const part = (1 - nameShare) / headings.length;
  const across = (name) => ({ scale: "x", field: name });
  const down = (offset) => ({ field: "y", offset });
  const rows = boxes.map((box, index) => ({ ...box, y: top + index * pitch, words: box.name.split(" "),
                                            lift: 6.5 * (box.name.split(" ").length - 1) }));
  const gauges = rows.flatMap(({ y, gauges: own }) => own.flatMap((gauge, index) => {
    const x = nameShare + index * part;
    return gauge ? [{ y, x, text: gauge.text, end: x + 0.9 * part, filled: x + 0.9 * part * gauge.share }] : [];
  }));
  const bar = (end, fill) => mark("rect", "gauges",
    { x: across("x"), x2: across(end), y: down(20), ...constants({ height: 7, fill }) });
  const middle = { scale: "x", value: nameShare / 2 };
  return {
    widest: 520, height: top + pitch * (boxes.length - 1) + boxHeight, keepsHeight: true,
    data: [{ name: "boxes", values: rows }, { name: "gauges", values: gauges },
           { name: "arrows", values: rows.filter((row) => row.follows) },
           { name: "headings", values: headings.map((text, index) => ({ text, x: nameShare + index * part })) }],
    scales: [{ name: "x", type: "linear", domain: [0, 1], range: "width" }],
    marks: [
      mark("text", "headings", { x: across("x"), text: { field: "text" }, ...constants({ y: 10, fontWeight: "bold" }) }),
      mark("rule", "arrows", { x: middle, y: down(boxHeight - pitch), y2: down(-3), stroke: { value: "#333" } }),
      mark("symbol", "arrows", { x: middle, y: down(-4), ...constants({ shape: "triangle-down", size: 55, fill: "#333" }) }),
      mark("rect", "boxes", { x: { value: 0 }, x2: { signal: "width" }, y: down(0),
        strokeDash: { signal: "datum.isBlock ? [] : [3, 3]" },
        ...constants({ height: boxHeight, stroke: "#333", strokeWidth: 0.8, cornerRadius: 3 }) }),
      mark("text", "boxes", { x: middle, y: { signal: `datum.y + ${boxHeight / 2} - datum.lift` },
        text: { field: "words" }, ...constants({ align: "center", baseline: "middle", lineHeight: 13 }) }),
      bar("end", "#e3e6eb"), bar("filled", palette[0]),
      mark("text", "gauges", { x: across("x"), y: down(15), text: { field: "text" } }),
    ],
  };
}

function addChipDiagram(section, title, hardware) {
  const blocks = Object.keys(hardware.utilisation);
  const blockOf = (line) => blocks.find((block) => line.component.split(".")[0] === block);
  const gauge = (bill, symbol, block) => {
    const amount = sum(bill.lines.filter((line) => blockOf(line) === block).map((line) => line.amount));
    const area = amount < 1e-7 ? `${digits(amount * 1e12)} µm²` : quantity(amount, symbol);
    return amount > 0 && { text: symbol === "m²" ? area : quantity(amount, symbol), share: amount / bill.total };
  };
  const costs = (block) => [gauge(hardware.energy_j, "J", block), gauge(hardware.area_breakdown_m2, "m²", block)];
  const named = (block) => (block === "winner_take_all" ? "Winner- take-all" : capitalised(spaced(block)));
  const boxes = blocks.map((block, index) => ({
    name: named(block), follows: index > 0, isBlock: true,
    gauges: [...costs(block), { text: percent(hardware.utilisation[block], 1), share: hardware.utilisation[block] }] }));
  const shared = new Set(hardware.energy_j.lines.filter((line) => !blockOf(line)).map((line) => spaced(line.component)));
  if (shared.size > 0) boxes.push({ name: "Shared", gauges: costs(undefined) });
  addChart(section, title,
    "A query passes the blocks from the top. Each has its own clock and control. Bars are shares of the chip's energy and area, and of the time " +
    `at full load. The ${spaced(hardware.limiting_block)} sets the throughput.` +
    (shared.size > 0 ? ` The blocks share ${[...shared].join(", ")}.` : ""),
    blockChart(boxes, ["Energy", "Area", "Load"]));
}
