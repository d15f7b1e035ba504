// The page of a fitted device: the readings as points, and the model as lines.

// `points` have the model's value as y, and the measured one as `reference`.
function comparisonChart(points, x, y, legend) {
  const seen = { x: field("x"), y: field("y", "reference") };
  return plot(inOrder(points), x, y, { legend, marks: [
    mark("line", "own", { ...place, ...line, strokeWidth: { value: 1.5 } }),
    mark("symbol", "own", { ...seen, ...tooltip, ...marker, size: { field: "size" } }),
  ] });
}

function fitPage({ result, source, summary }) {
  const { levels, scores } = result;
  const unit = unitFor(levels.at(-1).target_s, "S");
  const siemens = (value) => quantity(value, "S");
  addHeading(`A device ${source}`, summary, result.notes);
  addFigures([
    ["Fit", result.poor_fit ? "Poor" : "Adequate", "in mean, spread and tails"],
    ["Error of the mean", percent(greatest(levels.map((level) => level.mean_error))),
     "of g_max, at the worst target"],
    ["Error of the spread", percent(sum(levels.map((level) => level.sd_error)) / levels.length, 1),
     "on average over the targets"],
    ["Beyond three deviations", percent(result.tail_share.data),
     `of the readings; ${percent(result.tail_share.model)} in the model`],
  ]);

  // The palette has eight colours, so of more ages, that many are shown.
  const ages = [...new Set(levels.flatMap((level) => level.ages.map((sample) => sample.age_s)))]
    .sort((first, second) => first - second);
  const shown = ages.filter((_, index) =>
    ages.length <= palette.length || index % 2 === 0 || index === ages.length - 1);
  const samplesOf = (level) => level.ages.filter((sample) => shown.includes(sample.age_s));
  const point = (sample, x, model, data, size = 36) => ({
    x, y: model / unit.size, reference: data / unit.size, size, series: quantity(sample.age_s, "s"),
    tip: `${siemens(data)} in ${counted(sample.readings, "reading")}; the model has ${siemens(model)}`,
  });

  const overview = addSection("By target");
  const byTarget = (title, value, name) => addChart(overview, title,
    "Points are the readings, and lines the model.",
    comparisonChart(levels.flatMap((level) => samplesOf(level).map((sample) => point(sample,
      level.target_s / unit.size, value(sample.model, level), value(sample.data, level)))),
    { title: `Target (${unit.name})` }, { title: `${name} (${unit.name})` }, "Age"));
  byTarget("Mean", (side, level) => side.mean_s - level.target_s, "Mean less target");
  byTarget("Spread", (side) => side.sd_s, "Standard deviation");

  const section = addSection("Distributions");
  // A sample reaches a score only if it has a reading beyond it.
  const needed = (score) => [2, 4, 7, 15, 44, 161][Math.round(2 * Math.abs(score))];
  const read = levels.filter((level) => level.ages.length > 0);
  const picks = new Set([0, 1, 2, 3, 4, 5].map((step) => Math.round(step * (read.length - 1) / 5)));
  for (const level of read.filter((_, index) => picks.has(index))) {
    addChart(section, `Target ${siemens(level.target_s)}`,
      "Quantiles of the readings (points) and of the model (lines). A Gaussian is a straight line.",
      comparisonChart(samplesOf(level).flatMap((sample) => scores.map((score, index) =>
        point(sample, score, sample.model.quantiles_s[index], sample.data.quantiles_s[index],
              sample.readings >= needed(score) ? 36 : 0))),
      { title: "Normal score" }, { title: `Conductance (${unit.name})` }, "Age"));
  }

  addTable("Every target and age",
    ["Target", "Age", "Readings", "Mean", "Model's mean", "Spread", "Model's spread"],
    levels.flatMap((level) => level.ages.map(({ age_s: age, readings, data, model }) => [
      siemens(level.target_s), quantity(age, "s"), readings,
      ...[data.mean_s, model.mean_s, data.sd_s, model.sd_s].map(siemens)])));
  add(addDetails("The device file"), "pre", result.device_file);
  addCredits(result);
}
