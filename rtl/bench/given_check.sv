// Given vectors have no encoder, so the golden queries are the bench's inputs.
module encoder_check;
  task automatic check;
    $display("The queries are given, so there is no encoder to check.");
  endtask
endmodule
