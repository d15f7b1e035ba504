// Writes a chip's signals to a VCD file.
#pragma once

#include <filesystem>
#include <string>

#include "sim/chip/chip.hpp"

namespace hdxbar {

class Waveform : public sc_core::sc_module {
 public:
  /// The chip must run at cycle level, with tracing on.
  Waveform(const sc_core::sc_module_name& name, Chip& chip, std::filesystem::path path);
  Waveform(const Waveform&) = delete;
  Waveform& operator=(const Waveform&) = delete;
  ~Waveform() override;

  void add(const Probe& probe);

  /// Puts the file in its place. Without this call it is discarded.
  void save();

 private:
  SC_HAS_PROCESS(Waveform);

  void add_up_power();

  Chip& chip_;
  std::vector<const Block*> blocks_;
  std::filesystem::path path_;
  std::filesystem::path draft_folder_;
  sc_core::sc_trace_file* file_;
  sc_core::sc_clock clock_;
  sc_core::sc_signal<double> power_w_{"power_w"};
};

}  // namespace hdxbar
