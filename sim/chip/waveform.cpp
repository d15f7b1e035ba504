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
  for (const std::unique_ptr<ChipUnit>& unit : chip.units()) {
    for (const Probe& probe : unit->probes()) add(probe);
    if (const auto* block = dynamic_cast<const Block*>(unit.get())) {
      blocks_.push_back(block);
      sc_trace(file_, block->power_w.read(), block->power_w.name());
      sensitive << block->power_w;
    }
  }
}

Waveform::~Waveform() {
  if (file_ != nullptr) sc_core::sc_close_vcd_trace_file(file_);
  std::error_code ignored;
  std::filesystem::remove_all(draft_folder_, ignored);
}

void Waveform::add(const Probe& probe) {
  if (!probe.driven) return;
  if (probe.whole) {
    sc_trace(file_, *probe.whole, probe.signal.name());
  } else {
    sc_trace(file_, probe.signal.read(), probe.signal.name(), static_cast<int>(probe.width));
  }
}

void Waveform::add_up_power() {
  double total_w = chip_.fabric().prices->leakage_w();
  for (const Block* block : blocks_) total_w += block->power_w.read();
  power_w_.write(total_w);
}

void Waveform::save() {
  // SystemC does not report a failed write, so this legend at the end also shows that nothing was
  // lost.
  std::string mark = "The upset signals name the state that is struck:";
  for (std::size_t id = 0; id < chip_.fabric().record.state.size(); ++id) {
    mark += "\n  " + std::to_string(id + 1) + ' ' + chip_.fabric().record.state[id].name;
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

}  // namespace hdxbar
