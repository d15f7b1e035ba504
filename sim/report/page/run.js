// The page of one run, whose sections the pages of the studies share.

function describeRun({ data, reference, hardware, settings, repeats }) {
  const task = hardware.iterations
    ? `${data.queries} products of ${settings["factorizer.factors"]} factors, each one of ${data.classes} vectors; `
    : `${data.classes} classes, ${data.queries} test queries; ${reference.encoder} encoder, `;
  return task +
    `D = ${reference.dimensions}; ${counted(hardware.accuracy.chips.length, "chip")} at the age of ` +
    `${quantity(settings["device.age"], "s")}.` + (repeats ? ` The figures are means over ${repeats.length} seeds.` : "");
}

// Joins `[whole number, count]` pairs into at most 40 bins, with x in multiples of `step`.
function binned(pairs, step) {
  const values = pairs.map(([value]) => value);
  const first = least(values);
  const width = Math.ceil((greatest(values) - first + 1) / 40);
  const total = sum(pairs.map(([, count]) => count));
  const bins = [];
  for (const [value, count] of pairs) {
    const index = Math.floor((value - first) / width);
    const start = first + index * width - 0.5;
    bins[index] ??= { x: start * step, x2: (start + width) * step, y: 0, series: "" };
    bins[index].y += 100 * count / total;
  }
  return bins.filter(Boolean);
}

function addChipsChart(section, { data, reference, hardware, settings }) {
  const chips = hardware.accuracy.chips;
  const bins = binned(chips.map((share) => [Math.round(share * data.queries), 1]), 100 / data.queries);
  addChart(section, "Accuracy of the chips",
    `${percent(hardware.yield.mean, 1)} of the chips reach ` +
    `${percent(hardware.yield.least_accuracy)} in ${settings["yield.metric"].replace("-", " ")} (95% interval: ` +
    `${span(hardware.yield, (share) => percent(share, 1))}).`,
    withRule(histogram(bins, { title: "Accuracy (%)" }, { title: "Share of the chips (%)" }),
      "x", 100 * reference.accuracy, "Software"));
}

function addLossChart(section, { mapping, effects }) {
  const losses = [["mapping", mapping], ...Object.entries(effects).map(([name, { alone }]) => [name, alone])];
  addChart(section, "Loss by cause", "Each effect alone, with its 95% interval. A negative loss is a gain.",
    barChart(losses.map(([name, { mean, low, high }]) => (
      { name: capitalised(name), value: 100 * mean, low: 100 * low, high: 100 * high, text: inPoints(mean) })),
    "Accuracy lost (points)"));
}

// `sides` are pairs of a name, and of figures that have each class's recall.
function addRecallChart(section, sides) {
  const most = 12;
  const recalls = Object.entries(sides[0][1].recall).filter(([, recall]) => recall !== null)
    .map(([name]) => [name, sum(sides.map(([, { recall }]) => recall[name]))]);
  const names = recalls.sort((first, second) => first[1] - second[1]).slice(0, most).map(([name]) => name);
  addChart(section, "Recall by class",
    `The share of a class's queries that are answered rightly${recalls.length > most ? `, for the ${most} worst classes` : ""}.`,
    dotChart(sides.flatMap(([series, { recall }]) => names.map((name, row) => (
      { row, series, value: 100 * recall[name], tip: percent(recall[name]) }))), names, "Recall (%)"));
}

function addConfusionChart(section, { classes, confusions }) {
  const most = 28;
  const nameOf = (label) => classes[label] ?? "(no answer)";
  const totals = new Map();
  const errors = confusions.filter(([label, answer]) => label !== answer);
  for (const [label, , count] of confusions) totals.set(label, (totals.get(label) ?? 0) + count);
  if (errors.length === 0) return;
  const shown = new Set(classes.length <= most ? classes.keys() : []);
  for (const [label, answer] of errors.sort((first, second) => second[2] - first[2])) {
    if (new Set([...shown, label, answer]).size <= most + 1) shown.add(label).add(answer);
  }
  const labels = [...shown].sort((first, second) => first - second);
  const cells = errors.filter(([label, answer]) => shown.has(label) && shown.has(answer))
    .map(([label, answer, count]) => ({
      row: labels.indexOf(label), column: labels.indexOf(answer), share: 100 * count / totals.get(label),
      tip: `${nameOf(label)} taken for ${nameOf(answer)}: ${percent(count / totals.get(label), 1)}`,
    }));
  addChart(section, "Confusions",
    `Wrong answers of all chips${classes.length > most ? ", for the most confused classes" : ""}.`,
    matrixChart(cells, labels.map(nameOf), ["True class", "Answer", "% of class"]));
}

function addTreeChart(section, { reference }, { classes, nodes }) {
  if (nodes.length < 2) return;
  // Nodes open from the root down for as long as the leaves fit.
  const tree = [{ id: 0, node: 0 }];
  let leaves = 1;
  for (const entry of tree) {
    const branches = nodes[entry.node];
    const opens = branches && (entry.id === 0 || leaves + branches.length <= 60);
    entry.name = opens ? "" : branches ? `(${branches.length} more branches)` : classes[entry.label];
    if (!opens) continue;
    leaves += branches.length - 1;
    for (const branch of branches) tree.push({ ...branch, id: tree.length, parent: entry.id });
  }
  addChart(section, "Cascade",
    `A query meets ${digits(reference.comparisons_per_query)} of the ${reference.stored_vectors} ` +
    "stored vectors, on average.",
    treeChart(tree.map(({ id, parent, name }) => ({ id: `n${id}`, parent: id ? `n${parent}` : null, name }))));
}

function addBillChart(section, title, axis, bill, symbol) {
  const unit = unitFor(bill.total, symbol);
  const parts = Object.entries(bill.parts).sort((first, second) => second[1] - first[1]);
  if (parts.length > 11) parts.push(["the rest", sum(parts.splice(10).map(([, value]) => value))]);
  if (!(bill.total > 0)) return;
  addChart(section, title,
    `${quantity(bill.total, symbol)} in all, of which ${percent(bill.unverified_share, 0)} rests on ` +
    "recalled or assumed prices.",
    barChart(parts.map(([name, value]) => (
      { name: capitalised(spaced(name)), value: value / unit.size, text: percent(value / bill.total, 1) })),
    `${axis} (${unit.name})`));
}

const isDigital = (result) => result.settings["chip.design"] === "digital";

function addPowerChart(section, result) {
  const { hardware, cmos } = result;
  const chips = [["This chip", hardware], ...(cmos && !isDigital(result) ? [["Digital", cmos]] : [])];
  const points = chips.flatMap(([name, { power_curve: curve }]) => curve.flatMap((point) =>
    [[name, point.always_on_w], [`${name}, gated`, point.gated_w]].map(([series, y]) => (
      { x: point.rate_hz, y, series, tip: `${quantity(y, "W")} at ${quantity(point.rate_hz, "Hz")}` }))));
  const decades = (name, symbol, step) => Array.from({ length: 31 }, (_, index) => 10 ** (index - 18))
    .filter((value, index) => index % step === 0 && value >= least(points.map((point) => point[name])) &&
                              value <= greatest(points.map((point) => point[name])))
    .map((value) => [value, quantity(value, symbol)]);
  addChart(section, "Mean power",
    "Each chip always on, and switched off between queries wherever that saves energy.",
    lineChart(points, { title: "Query rate", log: true, ticks: decades("x", "Hz", 2) },
      { title: "Mean power", log: true, ticks: decades("y", "W", 1) }));
}

function addLatencyChart(section, { latency_s: latency }, details) {
  const unit = unitFor(latency.mean, "s");
  addChart(section, "Latency",
    `99% of the queries take at most ${quantity(latency.p99, "s")}.`,
    withRule(histogram(binned(details.latency_cycles, details.clock_s / unit.size),
      { title: `Latency (${unit.name})` }, { title: "Share of the queries (%)" }),
    "x", latency.mean / unit.size, "Mean"));
}

function addConductanceChart(section, { bin_s: width, age_s: age, devices, levels }) {
  const unit = unitFor(levels.at(-1).target_s, "S");
  const bins = levels.flatMap(({ target_s: target, counts }) => {
    const peak = greatest(counts);
    return counts.map((count, bin) => (
      { x: (bin + 0.5) * width / unit.size, y: count / peak, series: quantity(target, "S") }));
  });
  addChart(section, "Conductances",
    `${devices} devices for each target, read once at the age of ${quantity(age, "s")}.`,
    outlineChart(bins, { title: `Conductance (${unit.name})`, zero: true },
      { title: "Devices, relative to the peak" }, "Target"));
}

function addRunSections(result, details, whose = "") {
  const { hardware } = result;
  if (hardware.learning) addLearningSection(result, whose);
  const accuracy = addSection(`Accuracy${whose}`);
  addChipsChart(accuracy, result);
  if (result.explanation) addLossChart(accuracy, result.explanation);
  if (!hardware.iterations) addRecallChart(accuracy, [["Software", result.reference], ["Chip", hardware]]);
  if (!isDigital(result)) addConductanceChart(accuracy, details.conductances);
  if (!hardware.iterations) addConfusionChart(accuracy, details);
  addTreeChart(accuracy, result, details);
  const costs = addSection(`Costs${whose}`);
  addChipDiagram(costs, "The chip", hardware);
  addBillChart(costs, "Energy of a query", "Energy per query", hardware.energy_j, "J");
  addBillChart(costs, "Area", "Area", hardware.area_breakdown_m2, "m²");
  addPowerChart(costs, result);
  addLatencyChart(costs, hardware, details);
  addTable("The energy of a query, line by line",
    ["Component", "Item", "Count", "Unit price (SI)", "Energy", "Uncertainty (factor)", "Provenance", "Source"],
    hardware.energy_j.lines.map((line) => [spaced(line.component), spaced(line.item), digits(line.count),
      digits(line.unit_price), quantity(line.amount, "J"), digits(line.uncertainty), line.provenance, line.source]));
}

function runPage({ result, details }) {
  const { reference, hardware, cmos } = result;
  const { chips } = hardware.accuracy;
  const digital = (text) => (cmos ? `Digital chip: ${text()}` : "");
  addHeading(result.data.name, describeRun(result), result.notes);
  addFigures([
    ["Points lost", inPoints(hardware.loss.mean),
      `${span(hardware.loss, inPoints)} (95%, over ${hardware.loss.interval_over})`],
    ["Software", percent(reference.accuracy), `${percent(hardware.agreement, 1)} of chip answers agree`],
    ["Hardware", percent(hardware.accuracy.mean),
      `Chips from ${span({ low: least(chips), high: greatest(chips) }, percent)}. ${digital(() => percent(cmos.accuracy))}`],
    ...(details.uneven ? [
      ["Balanced accuracy", percent(hardware.balanced_accuracy),
        `${percent(reference.balanced_accuracy)} in software; ${span(hardware.balanced_loss, inPoints)} points lost (95%)`],
      ["Macro F1", percent(hardware.f1),
        `${percent(reference.f1)} in software; ${span(hardware.f1_loss, inPoints)} points lost (95%)`]] : []),
    ...taskFigures(result),
    ["Energy of a query", quantity(hardware.energy_j.total, "J"),
      `The prices allow ${span(hardware.energy_j, (value) => quantity(value, "J"))}. ` +
      digital(() => quantity(cmos.energy_j.total, "J"))],
    ["Power", quantity(hardware.power_w, "W"),
      `${digits(hardware.operations_per_j / 1e12)} TOPS/W. ${digital(() => quantity(cmos.power_w, "W"))}`],
    ["Mean latency", quantity(hardware.latency_s.mean, "s"), digital(() => quantity(cmos.latency_s, "s"))],
    ["Area", quantity(hardware.area_m2, "m²"), digital(() => quantity(cmos.area_m2, "m²"))],
    ...Object.entries(hardware.array_errors).map(([name, error]) =>
      ["Effective bits", error.effective_bits.toFixed(1), `In the ${spaced(name)}`]),
  ]);
  addRunSections(result, details);
  addSettings(details.config, result.settings, result);
}
