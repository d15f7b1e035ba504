// An image of 16-bit fields, as one flat array. $readmemh can read the same files, but simulators
// are slow on words of 16 bits times thousands of dimensions.
module image #(
    parameter     FILE   = "",
    parameter int WORDS  = 1,
    parameter int FIELDS = 1
);
  logic signed [15:0] fields[WORDS*FIELDS];  // Field f of word w is at w * FIELDS + f.

  task automatic load;
    int file;
    logic [31:0] text;  // Four hexadecimal digits.
    file = $fopen(FILE, "r");
    if (file == 0) $fatal(1, "FAILED: cannot open %0s", FILE);
    for (int word = 0; word < WORDS; word++) begin
      // The first line is a comment.
      do text = $fgetc(file); while (text != "\n" && text != -1);
      for (int field = FIELDS - 1; field >= 0; field--) begin
        if ($fread(text, file) != 4) $fatal(1, "FAILED: %0s ends in word %0d", FILE, word);
        // A letter has bit 6 set, and its lowest four bits are 9 less than its value.
        text = (text & 32'h0f0f0f0f) + 9 * (text >> 6 & 32'h01010101);
        fields[word*FIELDS+field] = {text[27:24], text[19:16], text[11:8], text[3:0]};
      end
    end
    $fclose(file);
  endtask
endmodule
