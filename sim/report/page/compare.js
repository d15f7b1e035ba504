// The page of a comparison of two designs.

function comparePage({ result, details }) {
  const { difference, first, second, names } = result;
  const signed = (text) => (text.startsWith("-") || Number(text) === 0 ? text : `+${text}`);
  const share = (name, { mean, ...figure }) => [`${name}, points`, signed(inPoints(mean)),
    `${span(figure, inPoints)} (95%); from ${percent(figure.first)} to ${percent(figure.second)}`];
  const cost = (name, figure, symbol) => [name, figure.ratio === null ? "" : `× ${digits(figure.ratio)}`,
    `From ${quantity(figure.first, symbol)} to ${quantity(figure.second, symbol)}`];
  addHeading(`${names[1]} against ${names[0]}, on ${first.data.name}`,
    `${result.verdict} ${counted(first.hardware.accuracy.chips.length, "chip")} of each design met the same ` +
    `${first.data.queries} queries${first.repeats ? `, over ${first.repeats.length} seeds` : ""}.`, result.notes);
  addFigures([
    share("Accuracy", difference.accuracy), share("Balanced accuracy", difference.balanced_accuracy),
    cost("Energy of a query", difference.energy_j, "J"), cost("Mean latency", difference.latency_s, "s"),
    cost("Area", difference.area_m2, "m²"),
  ]);
  addTable("What differs", ["Setting", ...names],
    Object.entries(result.changes).map(([key, values]) => [key, values.first, values.second]),
    Object.keys(result.changes).length <= 12);

  const section = addSection("Differences");
  const shares = { accuracy: "Accuracy", balanced_accuracy: "Balanced accuracy", f1: "Macro F1",
                   reference_accuracy: "In software" };
  addChart(section, "Paired differences",
    `${names[1]} less ${names[0]}, with 95% intervals over ${difference.interval_over}.`,
    barChart(Object.entries(shares).map(([key, name]) => (
      { name, value: 100 * difference[key].mean, low: 100 * difference[key].low,
        high: 100 * difference[key].high, text: inPoints(difference[key].mean) })),
    "Difference (points)"));
  const [before, after] = [first, second].map(({ hardware }) => hardware.accuracy.chips);
  const ends = [least([...before, ...after]), greatest([...before, ...after])].map((value) => 100 * value);
  addChart(section, "Chip by chip", "Each point is one chip in both designs. On the line they are equal.",
    withDiagonal(scatterChart(before.map((value, chip) => (
      { x: 100 * value, y: 100 * after[chip], series: "", size: 40, tip: `Chip ${chip}` })),
    { title: `Accuracy, ${names[0]} (%)` }, { title: `Accuracy, ${names[1]} (%)` }), ends));
  addRecallChart(section, [[names[0], first.hardware], [names[1], second.hardware]]);

  const chips = addSection("The two chips");
  [first, second].forEach(({ hardware }, index) => addChipDiagram(chips, `The chip: ${names[index]}`, hardware));
  addSettings(details.config, first.settings, result);
}
