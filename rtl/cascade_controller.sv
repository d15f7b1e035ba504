// The cascade controller. It walks a query down the tree of class vectors.
//
// A beat passes at a rising edge of the clock while `valid` and `ready` are both high. Unless it is
// held up, the controller takes these cycles:
//   fetch   one for each open node, which leaves as a beat of `select`. The first is the cycle in
//           which `start` passes;
//   branch  the cycle in which `winner` passes, then one for each scored column if the winner opens
//           a node and there is a margin to test;
//   answer  one.
// A pointer or count that is out of range ends the query with an error in the next cycle, even if
// `select` has not had its last beat.
module cascade_controller #(
    parameter int MAX_NODES  = 256,
    parameter int INDEX_BITS = 16,   // Enough for the number of columns, and for MAX_NODES itself.
    parameter int SCORE_BITS = 32
) (
    input logic clock,
    input logic reset,

    // The sizes of the cascade. The depth is the number of steps in its longest walk.
    input logic [INDEX_BITS-1:0] nodes,
    input logic [INDEX_BITS-1:0] columns,
    input logic [INDEX_BITS-1:0] classes,
    input logic [INDEX_BITS-1:0] depth,

    // One beat starts a query.
    input  logic start_valid,
    output logic start_ready,
    input  logic start_last,

    // A beat for each open node, in ascending order.
    output logic                  select_valid,
    input  logic                  select_ready,
    output logic                  select_last,
    output logic [INDEX_BITS-1:0] select_first,
    output logic [INDEX_BITS-1:0] select_count,

    // One beat ends a step.
    input  logic                         winner_valid,
    output logic                         winner_ready,
    input  logic                         winner_last,
    input  logic        [INDEX_BITS-1:0] winner_column,
    input  logic signed [SCORE_BITS-1:0] winner_score,
    input  logic        [INDEX_BITS-1:0] winner_count,   // Of the columns that were scored.

    // One beat ends a query. The label is 0 unless it was answered.
    output logic                  answer_valid,
    input  logic                  answer_ready,
    output logic                  answer_last,
    output logic [INDEX_BITS-1:0] answer_label,
    output logic [           1:0] answer_ending,  // 0 answered, 2 error, 3 time-out.

    // Three tables, which are read without delay. The columns of each node:
    output logic [INDEX_BITS-1:0] node_address,
    input  logic [INDEX_BITS-1:0] node_first,
    input  logic [INDEX_BITS-1:0] node_count,

    // For each column, {its class, 1} or {its node, 0}, and the margin of the node that holds it:
    output logic [INDEX_BITS-1:0] branch_address,
    input  logic [  INDEX_BITS:0] branch_word,
    input  logic [SCORE_BITS-1:0] branch_margin,

    // The columns and scores of the last step, by their place in it:
    output logic        [INDEX_BITS-1:0] score_address,
    input  logic        [INDEX_BITS-1:0] score_column,
    input  logic signed [SCORE_BITS-1:0] score_value
);
  localparam logic [1:0] ANSWERED = 0, ERROR = 2, TIME_OUT = 3;
  localparam logic [2:0] IDLE = 0, FETCH = 1, BRANCH = 2, TEST_MARGIN = 3, ANSWER = 4;
  localparam logic [MAX_NODES-1:0] ROOT = 1;
  localparam int LIMIT_BITS = SCORE_BITS + 2;

  logic        [           2:0] state;
  logic        [ MAX_NODES-1:0] open_nodes;  // A bit for each node that is still to be fetched.
  logic        [INDEX_BITS-1:0] step;        // Counted from 1.
  logic        [INDEX_BITS-1:0] last_place;
  logic signed [LIMIT_BITS-1:0] limit;       // A score above it opens its node too.

  function automatic logic [INDEX_BITS-1:0] lowest_node(input logic [MAX_NODES-1:0] set);
    lowest_node = 0;
    for (int n = MAX_NODES - 1; n >= 0; n--) if (set[n]) lowest_node = n[INDEX_BITS-1:0];
  endfunction

  // Fetch. While the controller is idle, the root stands open.
  logic fetching, node_fits;
  logic [MAX_NODES-1:0] later_nodes;
  assign fetching     = state == FETCH || (state == IDLE && start_valid);
  assign node_address = lowest_node(open_nodes);
  assign later_nodes  = open_nodes & (open_nodes - ROOT);
  assign node_fits    = node_count != 0 && node_first < columns
                        && node_count <= columns - node_first;
  assign start_ready  = state == IDLE;
  assign select_valid = fetching && node_fits;
  assign select_last  = later_nodes == 0;
  assign select_first = node_first;
  assign select_count = node_count;

  // Branch. The column in hand is the winner, or the one whose score is tested.
  logic is_class, branch_fits, winner_fits, is_close;
  logic [INDEX_BITS-1:0] target;
  assign winner_ready   = state == BRANCH;
  assign branch_address = state == TEST_MARGIN ? score_column : winner_column;
  assign is_class       = branch_word[0];
  assign target         = branch_word[INDEX_BITS:1];
  assign branch_fits    = branch_address < columns && (is_class ? target < classes
                          : target < nodes && target < MAX_NODES[INDEX_BITS-1:0]);
  assign winner_fits    = branch_fits && winner_count != 0 && winner_count <= columns;
  assign is_close       = $signed({{2{score_value[SCORE_BITS-1]}}, score_value}) > limit;

  assign answer_valid = state == ANSWER;
  assign answer_last  = 1;

  // Both streams have messages of one beat.
  logic unused_last;
  assign unused_last = start_last | winner_last;

  always_ff @(posedge clock) begin
    if (reset || (answer_valid && answer_ready)) begin
      state         <= IDLE;
      open_nodes    <= ROOT;
      step          <= 1;
      score_address <= 0;
      answer_label  <= 0;
      answer_ending <= ERROR;  // What every way to ANSWER means, unless it says otherwise.
    end else if (fetching) begin
      if (!node_fits) state <= ANSWER;
      else if (select_ready && select_last) state <= BRANCH;
      else state <= FETCH;
      if (select_ready) open_nodes <= later_nodes;
    end else if (winner_valid && winner_ready) begin
      if (!winner_fits) begin
        state <= ANSWER;
      end else if (is_class) begin
        state         <= ANSWER;
        answer_label  <= target;
        answer_ending <= ANSWERED;
      end else if (step >= depth) begin
        state         <= ANSWER;
        answer_ending <= TIME_OUT;
      end else begin
        state         <= branch_margin == 0 ? FETCH : TEST_MARGIN;
        open_nodes    <= ROOT << target;
        step          <= step + 1;
        score_address <= 0;
        last_place    <= winner_count - 1;
        limit         <= {{2{winner_score[SCORE_BITS-1]}}, winner_score} - {2'b0, branch_margin};
      end
    end else if (state == TEST_MARGIN) begin
      if (is_close && !branch_fits) state <= ANSWER;
      else if (score_address == last_place) state <= FETCH;
      if (is_close && !is_class) open_nodes <= open_nodes | (ROOT << target);
      score_address <= score_address + 1;
    end
  end
endmodule
