// Checks, bit for bit, that a binary encoder's images turn the golden terms into the golden queries.
// A term binds ARITY rows of the item memory, and a bundle is the majority of its terms. A signal has
// a bundle for each time step, and its query is the majority of their n-grams.
module encoder_check;
  `include "model.vh"

  typedef logic [DIMENSIONS-1:0] vector_t;
  localparam int COUNTER_BITS = $clog2(TERMS + 1);

  vector_t queries[QUERIES];
  vector_t items[ITEMS];
  vector_t tie_breaker[1];
  logic [32*ARITY-1:0] terms[TERMS];
  logic [31:0] term_counts[QUERIES];
  vector_t bundles[BUNDLES];
  vector_t counters[COUNTER_BITS];  // Word b holds bit b of every dimension's counter.

  // Bit d moves up to bit d + places.
  function automatic vector_t rotated(input vector_t bits, input int places);
    return bits << places % DIMENSIONS | bits >> DIMENSIONS - places % DIMENSIONS;
  endfunction

  function automatic vector_t bound(input logic [32*ARITY-1:0] term);
    vector_t operand, parity, all, any;
    for (int i = 0; i < ARITY; i++) begin
      operand = items[term[32*i+:32]];
      if (ROTATES == 1) operand = rotated(operand, ARITY - 1 - i);
      parity = i == 0 ? operand : parity ^ operand;
      all    = i == 0 ? operand : all & operand;
      any    = i == 0 ? operand : any | operand;
    end
    return TWO_MINTERMS == 1 ? all | ~any : parity;
  endfunction

  task automatic count(input vector_t bits);
    vector_t carry, old;
    carry = bits;
    for (int b = 0; b < COUNTER_BITS; b++) begin
      old         = counters[b];
      counters[b] = (old | carry) & ~(old & carry);
      carry       = old & carry;
    end
  endtask

  // Sets the bits whose counter exceeds a half of `total`, or for two minterms a share of
  // 2^(1 - ARITY), and clears the counters.
  task automatic threshold(input int total, output vector_t bits);
    int shift, limit;
    shift = TWO_MINTERMS == 1 ? ARITY - 1 : 1;
    limit = total >> shift;
    bits  = limit << shift == total ? tie_breaker[0] : 0;
    // From the lowest bit up, so that the highest bit that differs from the limit's decides.
    for (int b = 0; b < COUNTER_BITS; b++) begin
      bits        = limit[b] ? bits & counters[b] : bits | counters[b];
      counters[b] = 0;
    end
  endtask

  task automatic join_bundles(output vector_t bits);
    for (int first = 0; first + NGRAM <= BUNDLES; first++) begin
      bits = 0;
      for (int i = 0; i < NGRAM; i++) bits ^= rotated(bundles[first+i], NGRAM - 1 - i);
      count(bits);
    end
    threshold(BUNDLES - NGRAM + 1, bits);
  endtask

  task automatic check;
    vector_t bits;
    int term, each;
    $readmemh("queries.hex", queries, 0, QUERIES - 1);
    $readmemh("items.hex", items, 0, ITEMS - 1);
    $readmemh("tie_breaker.hex", tie_breaker, 0, 0);
    $readmemh("terms.hex", terms, 0, TERMS - 1);
    $readmemh("term_counts.hex", term_counts, 0, QUERIES - 1);
    for (int b = 0; b < COUNTER_BITS; b++) counters[b] = 0;
    term = 0;
    for (int query = 0; query < QUERIES; query++) begin
      each = term_counts[query] / BUNDLES;
      for (int bundle = 0; bundle < BUNDLES; bundle++) begin
        for (int i = 0; i < each && term < TERMS; i++) begin
          count(bound(terms[term]));
          term++;
        end
        threshold(each, bits);
        bundles[bundle] = bits;
      end
      if (BUNDLES > 1) join_bundles(bits);
      // A plain comparison of such wide words would take Verilator long to compile.
      bits = ~(bits ^ queries[query]);
      if ($countones(bits) != DIMENSIONS)
        $fatal(1, "FAILED: query %0d: the encoder differs from queries.hex", query);
    end
    $display("Encoder: all %0d bits are golden", QUERIES * DIMENSIONS);
  endtask
endmodule
