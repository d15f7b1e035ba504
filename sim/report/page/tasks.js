// What the page of a run adds for chips that learn or factorize.

function taskFigures({ reference, hardware, cmos }) {
  const { learning, iterations } = hardware;
  const digital = (text) => (cmos ? ` Digital chip: ${text()}` : "");
  if (iterations) {
    return [["Mean iterations", digits(iterations.mean),
      `${digits(reference.iterations.mean)} without noise.${digital(() => digits(cmos.iterations.mean))}`]];
  }
  if (!learning) return [];
  return [["Energy of learning", quantity(learning.energy_j.total, "J"),
    `For ${learning.curve.at(-1).samples} samples and ${digits(learning.column_writes)} column writes.` +
    digital(() => quantity(cmos.learning.energy_j.total, "J"))]];
}

function addLearningSection({ reference, hardware }, whose) {
  const section = addSection(`Learning${whose}`);
  const { curve, energy_j: energy } = hardware.learning;
  const lines = [["Software", reference.learning.curve, "accuracy"], ["Chip", curve, "accuracy"]];
  if (curve[0].new_classes !== null) {
    lines.push(["Chip, known classes", curve, "known_classes"], ["Chip, new classes", curve, "new_classes"]);
  }
  const points = lines.flatMap(([series, own, name]) => own.filter((point) => point[name] !== null).map((point) => (
    { x: point.samples, y: 100 * point[name], series, tip: `${series}: ${percent(point[name])}` })));
  addChart(section, "Accuracy along the stream", "On the test samples, from which nothing is learnt.",
    lineChart(points, { title: "Samples learnt" }, { title: "Accuracy (%)" }));
  addBillChart(section, "Energy of learning", "Energy of the stream", energy, "J");
}
