#include "sim/core/unit.hpp"

namespace hdxbar::hw {

Unit::Unit(const sc_core::sc_module_name& name, Circuit& circuit)
    : sc_module(name),
      circuit_(circuit),
      parts_(circuit.record.parts[basename()]),
      events_(circuit.record.events[basename()]),
      moves_(circuit.record.events[account::data_movement]),
      use_(circuit.record.blocks.size()) {
  circuit.record.blocks.push_back({basename(), circuit.building_stage});
}

TracedSignal* Unit::add_signal(const std::string& own_name, std::size_t width) {
  return circuit_.tracer ? circuit_.tracer->add(name() + ('.' + own_name), width) : nullptr;
}

}  // namespace hdxbar::hw
