// The pages of a sweep, a search and an injection campaign, and the start of the script.

const sweptFigures = [
  { column: "hardware.energy_j.total", title: "Energy of a query", axis: "Energy per query", symbol: "J" },
  { column: "hardware.latency_s.mean", title: "Mean latency", symbol: "s" },
  { column: "hardware.area_m2", title: "Area", symbol: "m²" },
  { column: "hardware.comparisons_per_query", title: "Comparisons in a query", axis: "Comparisons per query" },
];

const isWide = (values) => greatest(values) >= 30 * least(values.filter((value) => value > 0));

// `view` names the axis along x, the axis of the series, and a place on each of the others.
function drawSweep(section, { axes, columns, rows, places, uneven }, view) {
  const along = axes[view.along];
  const xs = along.numbers ?? along.labels.map((_, index) => index);
  const x = { title: along.title, separate: !along.numbers, log: Boolean(along.numbers) && xs.length > 2 && isWide(xs),
              ticks: xs.map((value, index) => [value, along.labels[index]]).sort((a, b) => a[0] - b[0]) };
  const legend = axes[view.colour]?.title;
  // Side by side, where no line leads the eye.
  const count = axes[view.colour]?.labels.length ?? 1;
  const dodge = (own) => (along.numbers || count < 2 ? 0 : 0.4 * (own[view.colour] - (count - 1) / 2) / count);
  const points = places.flatMap((own, point) =>
    own.every((at, axis) => axis === view.along || axis === view.colour || at === view.places[axis])
      ? [{ x: xs[own[view.along]] + dodge(own), series: axes[view.colour]?.labels[own[view.colour]] ?? "",
           value: (column) => rows[point][columns.indexOf(column)] }]
      : []);
  const shares = (name, more) => points.map(({ value, ...point }) => ({
    ...point, y: 100 * value(`${name}.mean`), low: 100 * value(`${name}.low`),
    high: 100 * value(`${name}.high`), tip: percent(value(`${name}.mean`)), ...more?.(value) }));

  section.replaceChildren();
  addChart(section, "Loss", "The software's accuracy less the chips'. Bands and bars are 95% intervals over chips and " +
    "queries together; with one chip, over the queries.",
  lineChart(shares("hardware.loss", (value) => ({ tip: inPoints(value("hardware.loss.mean")) })),
    x, { title: "Accuracy lost (points)" }, legend));
  addChart(section, "Accuracy",
    "The 95% intervals are of the chips' mean on these queries alone, or with run.repeats over the seeds. " +
    `The software is ${along.numbers ? "dotted" : "a dash"}.`,
    lineChart(shares("hardware.accuracy", (value) => ({ reference: 100 * value("reference.accuracy") })),
      x, { title: "Accuracy (%)" }, legend));
  for (const [name, title] of uneven ? [["balanced_accuracy", "Balanced accuracy"], ["f1", "Macro F1"]] : []) {
    addChart(section, title, "The classes are uneven, and this figure weighs them alike.",
      lineChart(points.map(({ value, ...point }) => ({ ...point, y: 100 * value(`hardware.${name}`),
        reference: 100 * value(`reference.${name}`), tip: percent(value(`hardware.${name}`)) })),
      x, { title: `${title} (%)` }, legend));
  }
  for (const { column, title, axis = title, symbol } of sweptFigures) {
    const values = points.map(({ value }) => value(column));
    if (greatest(values) === least(values)) continue;
    const unit = symbol ? unitFor(greatest(values), symbol) : { size: 1 };
    const log = least(values) > 0 && isWide(values);
    addChart(section, title, "", lineChart(points.map(({ x: at, series }, index) => (
      { x: at, series, y: values[index] / unit.size, tip: digits(values[index] / unit.size) })),
    x, { title: symbol ? `${axis} (${unit.name})` : axis, log, zero: !log }, legend));
  }
  addChart(section, "Yield", "Chips that are good enough by the yield settings, with exact 95% intervals.",
    lineChart(shares("hardware.yield"), x, { title: "Yield (%)", zero: true }, legend));
}

function sweepPage(sweep) {
  const { axes } = sweep;
  addHeading(`Sweep of ${sweep.settings["data.train"] || sweep.settings["data.set"]}`,
    `${sweep.rows.length} points over ${axes.map((axis) => axis.key).join(", ")}.`, sweep.notes);
  const controls = add(main, "div");
  const section = addSection();
  const along = Math.max(0, axes.findIndex((axis) => axis.numbers));
  const view = { along, colour: axes.findIndex((_, axis) => axis !== along), places: axes.map(() => 0) };
  const update = (change) => (index) => {
    change(index);
    if (view.colour === view.along) view.colour = axes.findIndex((_, axis) => axis !== view.along);
    controls.replaceChildren();
    const keys = axes.map((axis) => axis.key);
    if (axes.length > 1) addChoice(controls, "Along x", keys, view.along, update((axis) => { view.along = axis; }));
    if (axes.length > 2) addChoice(controls, "Series", keys, view.colour, update((axis) => { view.colour = axis; }));
    axes.forEach(({ key, labels }, axis) => {
      if (axis === view.along || axis === view.colour) return;
      addChoice(controls, key, labels, view.places[axis], update((at) => { view.places[axis] = at; }));
    });
    drawSweep(section, sweep, view);
  };
  update(() => {})();
  addSettings(sweep.config, sweep.settings, sweep);
}

function searchPage({ result: search, details }) {
  const { baseline, best, trials, winner, objective, metric } = search;
  const merit = { accuracy: "accuracy", balanced_accuracy: "balanced accuracy", f1: "macro F1" }[metric];
  const [key, symbol] = { energy: ["energy_j", "J"], latency: ["latency_s", "s"], area: ["area_m2", "m²"] }[objective];
  const compared = (name, format) => [name, format(best.hardware), `Baseline: ${format(baseline.hardware)}`];
  addHeading(`Design search on ${best.data.name}`,
    `${trials.length} designs, for the least ${objective} within a loss of ` +
    `${counted(digits(100 * search.max_loss), "point")} of ${merit}. The figures below are from the test data.`, search.notes);
  addFigures([
    [`Gain in ${objective}`, `${digits(search.gain)} times`, "Against the baseline"],
    ["Points lost", inPoints(search.test_loss.mean), `${span(search.test_loss, inPoints)} (95%)`],
    compared("Accuracy", (chips) => percent(chips.accuracy.mean)),
    ...(metric === "accuracy" ? [] : [compared(capitalised(merit), (chips) => percent(chips[metric]))]),
    compared("Energy of a query", (chips) => quantity(chips.energy_j.total, "J")),
    compared("Mean latency", (chips) => quantity(chips.latency_s.mean, "s")),
    compared("Area", (chips) => quantity(chips.area_m2, "m²")),
  ]);

  const unit = unitFor(trials[0][key], symbol);
  const floor = trials[0][metric] - search.max_loss;
  const near = trials.filter((trial) => trial[metric] >= floor - Math.max(0.04, 2 * search.max_loss));
  const dots = (series, size, some) => some.map((trial) => ({
    x: trial[key] / unit.size, y: 100 * trial[metric], series, size,
    tip: Object.entries(trial.design).map((entry) => entry.join(" = ")).join("\n") }));
  const fronts = [["pcm", palette[0]], ["digital", palette[2]]]
    .filter(([chip]) => near.some((trial) => trial.on_own_front && trial.chip === chip)).map(([, colour]) => colour);
  addChart(addSection(), "Pareto front",
    "One chip of each design, on a part of the training data. The " +
    "best design is the cheapest that also held on the other parts. Far worse designs are left out.",
    withRule(scatterChart([...dots("Tried", 24, near.filter((trial) => !trial.on_own_front)),
      ...dots("PCM front", 50, near.filter((trial) => trial.on_own_front && trial.chip === "pcm")),
      ...dots("Digital front", 50, near.filter((trial) => trial.on_own_front && trial.chip !== "pcm")),
      ...dots("Baseline", 150, [trials[0]]), ...dots("Best", 150, [winner])],
    { title: `${capitalised(objective)} (${unit.name})`, log: true },
    { title: `Validation ${merit} (%)` }, ["#c3c9d2", ...fronts, palette[6], palette[1]]), "y", 100 * floor, "Least allowed"), "wide");
  addTable("The two designs", ["Setting", "Baseline", "Best"],
    Object.entries(winner.design).map(([name, value]) => [name, trials[0].design[name], value]), true);
  addRunSections(best, details, " of the best design");
  addSettings(details.config, best.settings, search);
}

// Where nothing was seen, only the upper end of the interval says anything.
const estimate = ({ mean, high }) => (mean > 0 || high === 0 ? digits(mean) : `below ${digits(high)}`);
const scaledBy = ({ mean, low, high }, factor) => ({ mean: factor * mean, low: factor * low, high: factor * high });

function addHarmTable(study) {
  const ranged = (interval) => estimate(interval) + (interval.mean > 0 ? ` (${span(interval, digits)})` : "");
  const rows = [
    ["Upsets a day", (chip) => digits(chip.upsets_hz.chip * 86400)],
    ["AVF, for a wrong answer", (chip) => ranged(chip.wrong_answer.avf)],
    ["Added wrong answers an hour", (chip) => ranged(scaledBy(chip.harm.added_wrong_hz, 3600))],
    ["Unanswered queries an hour", (chip) => ranged(scaledBy(chip.harm.unanswered_hz, 3600))],
    ["Accuracy without upsets", (chip) => percent(chip.harm.clean_accuracy)],
    ["Accuracy with them", ({ harm }) => `${percent(harm.accuracy.mean)} (${span(harm.accuracy, percent)})`],
    ["Failed chips, FIT", (chip) => ranged(chip.harm.failed_chips_fit)],
    ["Failed by the end, %", (chip) => ranged(scaledBy(chip.harm.failed_chips, 100))],
  ];
  addTable("PCM against digital", ["Over the mission (95%)", "PCM chip", "Digital chip"],
    rows.map(([name, of]) => [name, of(study), of(study.cmos_upsets)]), true);
}

function addPlans({ plans, most_accuracy_loss: loss, most_failed_chips_fit: fit }) {
  const verdict = (plan) => (plan.reaches_goal ? "by its estimates only" : "no");
  addTable(`Plans for at most ${digits(loss)} of accuracy lost and ${digits(fit)} FIT`,
    ["Settings", "Confirmed", "Accuracy lost", "Failed chips, FIT", "Added energy", "Added area", "Added latency"],
    plans.map((plan) => [
      Object.entries(plan.settings).map((entry) => entry.join(" = ").replaceAll(",", ", ")).join("; "),
      plan.confirmed ? "yes" : verdict(plan), estimate(plan.harm.accuracy_loss), estimate(plan.harm.failed_chips_fit),
      ...[plan.energy_ratio, plan.area_ratio, plan.latency_ratio].map((ratio) => percent(ratio - 1))]), true);
}

function injectPage({ result: study, details }) {
  const { harm, hardening } = study;
  addHeading(`Upsets on ${study.data.name}`,
    `${study.injections} injections into ${study.bits} bits of the first chip, and into its logic. In service a ` +
    `bit meets ${digits(study.upsets_per_bit_s * 86400)} upsets a day.`, study.notes);
  const figure = (name, interval) => [name, estimate(interval), `${span(interval, digits)} (95%)`];
  addFigures([
    figure("Added wrong answers an hour", scaledBy(harm.added_wrong_hz, 3600)),
    ["Accuracy over the mission", percent(harm.accuracy.mean), `${percent(harm.clean_accuracy)} without upsets`],
    figure("Failed chips, FIT", harm.failed_chips_fit),
    ["Hardening", hardening.needed ? "Needed" : "None is needed", "By the mission's limits"],
  ]);
  if (study.cmos_upsets) addHarmTable(study);
  const section = addSection("What needs hardening");
  const bars = (names, of) => names.map((name) => {
    const interval = of(study.targets[name]);
    return { name: name + (study.targets[name].lasting ? "*" : ""), value: interval.mean, low: interval.low,
             high: interval.high, text: estimate(interval) };
  });
  addChart(section, "Accuracy lost by target", "Over the mission, with 95% intervals. * marks state that outlasts a query.",
    barChart(bars(study.ranking, (target) => target.harm.accuracy_loss), "Accuracy lost (share of all queries)", true));
  const failing = study.ranking.filter((name) => study.targets[name].harm.failed_chips_fit.high > 0);
  if (failing.length > 0) {
    addChart(section, "Failure rate by target", "Of chips that stay too far below their accuracy, or stop answering.",
      barChart(bars(failing, (target) => target.harm.failed_chips_fit), "Failure rate (FIT)", true));
  }
  addChart(section, "AVF by target", "The chance that one upset changes the answer of the query that it falls in.",
    barChart(bars(study.ranking, (target) => scaledBy(target.wrong_answer.avf, 100)), "AVF (%)"));
  const mission = study.mission.at(-1).time_s;
  const quarters = (series, chip) => chip.harm.accuracy_by_quarter.map((accuracy, i) => {
    const { mean, low, high } = scaledBy(accuracy, 100);
    return { x: (i + 0.5) / 4 * mission, y: mean, low, high, series, tip: `Quarter ${i + 1}` };
  });
  addChart(section, "Accuracy over the mission", "The mean over all chips in each quarter, with the 95% interval.",
    lineChart(study.cmos_upsets ? [...quarters("PCM chip", study), ...quarters("Digital chip", study.cmos_upsets)] : quarters("", study),
      { title: "Time in service", ticks: quarters("", study).map(({ x }) => [x, quantity(x, "s")]) },
      { title: "Accuracy (%)" }));
  if (hardening.plans.length > 0) addPlans(hardening);
  addSettings(details.config, study.settings, study);
}

const pages = { run: runPage, sweep: sweepPage, compare: comparePage, search: searchPage, inject: injectPage, fit: fitPage };
pages[document.body.dataset.kind](JSON.parse(document.getElementById("content").textContent));
Promise.all(drawings).then(() => { document.body.dataset.drawn = drawings.length; });
