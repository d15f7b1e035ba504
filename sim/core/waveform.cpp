#include "sim/core/waveform.hpp"

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "hdc/io/files.hpp"

namespace hdxbar::hw {
namespace {

std::filesystem::path make_draft_folder() {
  std::string name = std::filesystem::temp_directory_path() / "hdxbar-XXXXXX";
  if (mkdtemp(name.data()) == nullptr)
    throw std::system_error(errno, std::generic_category(), name);
  return name;
}

}  // namespace

Waveform::Waveform(const sc_core::sc_module_name& name, Circuit& circuit, const std::string& scope,
                   std::filesystem::path path)
    : sc_module(name),
      circuit_(circuit),
      path_(std::move(path)),
      draft_folder_(make_draft_folder()),
      file_(sc_core::sc_create_vcd_trace_file((draft_folder_ / "trace").c_str())),
      clock_("clock", circuit.clock) {
  file_->set_time_unit(1, sc_core::SC_PS);
  sc_trace(file_, clock_.read(), scope + ".clock");
  sc_trace(file_, circuit.tracer->total_w(), scope + ".power_w");
  for (const TracedSignal& signal : circuit.tracer->signals()) {
    if (signal.whole) {
      sc_trace(file_, *signal.whole, signal.name);
    } else if (signal.width == 0) {
      sc_trace(file_, signal.power_w, signal.name);
    } else {
      sc_trace(file_, signal.value, signal.name, static_cast<int>(signal.width));
    }
  }
}

Waveform::~Waveform() {
  if (file_ != nullptr) sc_core::sc_close_vcd_trace_file(file_);
  std::error_code ignored;
  std::filesystem::remove_all(draft_folder_, ignored);
}

void Waveform::save() {
  // SystemC does not report a failed write, so this legend at the end also shows that nothing was
  // lost.
  std::string mark = "The upset signals name the state that is struck:";
  for (std::size_t id = 0; id < circuit_.record.state.size(); ++id) {
    mark += "\n  " + std::to_string(id + 1) + ' ' + circuit_.record.state[id].name;
  }
  file_->write_comment(mark);
  sc_core::sc_close_vcd_trace_file(std::exchange(file_, nullptr));
  const std::string text = read_file(draft_folder_ / "trace.vcd");
  if (text.rfind(mark) == std::string::npos) {
    throw std::system_error(std::make_error_code(std::errc::io_error),
                            "cannot write the waveform in " + draft_folder_.string());
  }
  // The header's date is left out, so that the same run gives the same file.
  write_file(path_, std::string_view(text).substr(text.find("$version")));
}

}  // namespace hdxbar::hw
