// Writes the signals of a traced circuit to a VCD file.
#pragma once

#include <filesystem>
#include <string>

#include "sim/core/circuit.hpp"

namespace hdxbar::hw {

class Waveform : public sc_core::sc_module {
 public:
  /// Build it after all modules that have signals. `scope` gets the clock and the total power.
  Waveform(const sc_core::sc_module_name& name, Circuit& circuit, const std::string& scope,
           std::filesystem::path path);
  Waveform(const Waveform&) = delete;
  Waveform& operator=(const Waveform&) = delete;
  ~Waveform() override;

  /// Puts the file in its place. Without this call it is discarded.
  void save();

 private:
  Circuit& circuit_;
  std::filesystem::path path_;
  std::filesystem::path draft_folder_;
  sc_core::sc_trace_file* file_;
  sc_core::sc_clock clock_;
};

}  // namespace hdxbar::hw
