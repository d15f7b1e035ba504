// Checks that the cosine encoder's images turn the golden inputs into the golden queries:
//   angle = gain * (the sum over f of input[f] * base[f][d]) + phase[d],
// and bit d is set where the angle is within arc[d] of a whole turn. The golden queries come from
// floating point, so a bit is not judged if its angle is within the tolerance of the arc's end.
module encoder_check;
  `include "model.vh"

`ifdef __ICARUS__
  // Icarus interprets, so it takes every STRIDE-th dimension, from another start in each query.
  localparam int WANTED = $rtoi(1.0 * QUERIES * FEATURES * DIMENSIONS / 5e6) + 1;
  localparam int STRIDE = WANTED < QUERIES ? WANTED : QUERIES;
`else
  localparam int STRIDE = 1;
`endif

  logic [DIMENSIONS-1:0] queries[QUERIES];
  logic [63:0] gains[QUERIES];
  logic [15:0] tolerances[QUERIES];
  image #("inputs.hex", QUERIES, FEATURES) inputs ();
  image #("base.hex", FEATURES, DIMENSIONS) base ();
  image #("phase.hex", 1, DIMENSIONS) phase ();
  image #("arc.hex", 1, DIMENSIONS) arc ();
  logic signed [63:0] sums[DIMENSIONS];

  task automatic project(input int query);
    logic signed [63:0] code;
    int row;
    for (int d = query % STRIDE; d < DIMENSIONS; d += STRIDE) sums[d] = 0;
    for (int f = 0; f < FEATURES; f++) begin
      code = 64'(inputs.fields[query*FEATURES+f]);
      row  = f * DIMENSIONS;
      for (int d = query % STRIDE; d < DIMENSIONS; d += STRIDE)
        sums[d] = sums[d] + code * 64'(base.fields[row+d]);
    end
  endtask

  task automatic check;
    logic [DIMENSIONS-1:0] golden;
    logic [63:0] turns;  // Whole turns overflow, and so drop out.
    logic signed [15:0] angle;
    int inside_by, tolerance, judged, close;
    $readmemh("queries.hex", queries, 0, QUERIES - 1);
    $readmemh("gains.hex", gains, 0, QUERIES - 1);
    $readmemh("tolerances.hex", tolerances, 0, QUERIES - 1);
    inputs.load();
    base.load();
    phase.load();
    arc.load();
    judged = 0;
    close  = 0;
    for (int query = 0; query < QUERIES; query++) begin
      project(query);
      golden    = queries[query];
      tolerance = {16'b0, tolerances[query]};
      for (int d = query % STRIDE; d < DIMENSIONS; d += STRIDE) begin
        turns     = gains[query] * sums[d];
        angle     = turns[63:48] + phase.fields[d];
        inside_by = {16'b0, arc.fields[d]} - (angle < 0 ? -int'(angle) : int'(angle));
        if (inside_by >= -tolerance && inside_by <= tolerance) close++;
        else if (golden[d] === (inside_by > 0)) judged++;
        else $fatal(1, "FAILED: query %0d, bit %0d: the encoder differs from queries.hex", query, d);
      end
    end
    if (judged == 0) $fatal(1, "FAILED: tolerances.hex leaves no bit of the encoder to judge");
    $display("Encoder: %0d of %0d bits are golden, and %0d are too close to judge", judged,
             QUERIES * DIMENSIONS, close);
  endtask
endmodule
