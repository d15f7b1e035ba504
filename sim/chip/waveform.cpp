#include "sim/chip/waveform.hpp"

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "hdc/io/files.hpp"

namespace hdxbar {
namespace {

std::filesystem::path make_draft_folder() {
  std::string name = std::filesystem::temp_directory_path() / "hdxbar-XXXXXX";
  if (mkdtemp(name.data()) == nullptr)
    throw std::system_error(errno, std::generic_category(), name);
  return name;
}

}  // namespace

Waveform::Waveform(const sc_core::sc_module_name& name, Chip& chip, std::filesystem::path path)
    : sc_module(name),
      chip_(chip),
      path_(std::move(path)),
      draft_folder_(make_draft_folder()),
      file_(sc_core::sc_create_vcd_trace_file((draft_folder_ / "trace").c_str())),
      clock_("clock", chip.fabric().clock) {
  const std::string scope = chip.name();
  file_->set_time_unit(1, sc_core::SC_PS);
  sc_trace(file_, clock_.read(), scope + ".clock");
  sc_trace(file_, power_w_.read(), scope + ".power_w");
  for (const Stage* stage : {&chip.fabric().encoding, &chip.fabric().searching}) {
    sc_trace(file_, stage->ready.read(), stage->ready.name());
  }
  SC_METHOD(add_up_power);
  for (const std::unique_ptr<Unit>& unit : chip.units()) {
    for (const Probe& probe : unit->probes()) add(probe);
    sc_trace(file_, unit->power_w.read(), unit->power_w.name());
    sensitive << unit->power_w;
  }
}

Waveform::~Waveform() {
  if (file_ != nullptr) sc_core::sc_close_vcd_trace_file(file_);
  std::error_code ignored;
  std::filesystem::remove_all(draft_folder_, ignored);
}

void Waveform::add(const Probe& probe) {
  if (probe.whole) {
    sc_trace(file_, *probe.whole, probe.signal.name());
  } else {
    sc_trace(file_, probe.signal.read(), probe.signal.name(), static_cast<int>(probe.width));
  }
}

void Waveform::add_up_power() {
  double total_w = chip_.fabric().prices->leakage_w();
  for (const std::unique_ptr<Unit>& unit : chip_.units()) total_w += unit->power_w.read();
  power_w_.write(total_w);
}

void Waveform::save() {
  // SystemC does not report a failed write, so a mark at the end shows that nothing was lost.
  const std::string mark = "end of trace";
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

}  // namespace hdxbar
