// The chip as a TLM-2.0 target, for virtual platforms. docs/tlm.md has the register map.
#pragma once

#include <tlm_utils/simple_target_socket.h>

#include <array>
#include <cstdint>
#include <deque>
#include <optional>
#include <tlm>
#include <vector>

#include "models/faults/exposure.hpp"
#include "sim/chip/chip.hpp"
#include "sim/chip/simulate.hpp"

namespace hdxbar {

class Accelerator : public sc_core::sc_module {
 public:
  /// The addresses of the 32-bit registers, and of the input window.
  enum Address : std::uint32_t {
    identity = 0x00,
    control = 0x04,
    status = 0x08,
    interrupt_enable = 0x0C,
    answer = 0x10,
    ending = 0x14,
    latency = 0x18,
    input_length = 0x1C,
    input_capacity = 0x20,
    input_kind = 0x24,
    classes = 0x28,
    dimensions = 0x2C,
    energy_low = 0x30,
    energy_high = 0x34,
    input = 0x1000,
  };
  /// Bits of `control`.
  static constexpr std::uint32_t start = 1;
  static constexpr std::uint32_t scrub = 2;
  /// Bits of `status` and of `interrupt_enable`.
  static constexpr std::uint32_t ready = 1;
  static constexpr std::uint32_t answered = 2;
  static constexpr std::uint32_t busy = 4;

  /// Programs the chip that `random` stands for. The plan must outlive it, and have both halves in
  /// hardware. Random upsets need the design's pace, from measure_pace().
  Accelerator(const sc_core::sc_module_name& name, const ChipPlan& plan, const RandomStream& random,
              QueryTiming pace = {});

  tlm_utils::simple_target_socket<Accelerator> socket{"socket"};
  /// High while a bit is set in both `status` and `interrupt_enable`.
  sc_core::sc_out<bool> interrupt{"interrupt"};

  /// What the chip has declared and counted so far.
  const ChipRecord& record() { return chip_.circuit().settled_record(); }

 private:
  SC_HAS_PROCESS(Accelerator);

  struct Slot {
    Samples sample;
    BitMatrix encoded;  ///< Of a given vector.
    hw::Transaction transaction;
    Cycle scrub_cycles = 0;
    sc_core::sc_time started;
  };
  struct Reply {
    std::uint32_t label = 0;
    std::uint32_t ending = 0;
    std::uint32_t cycles = 0;
  };

  void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
  unsigned transport_dbg(tlm::tlm_generic_payload& payload);
  /// `delay` is absent for debug transport, which starts nothing and takes no answer away.
  tlm::tlm_response_status access(tlm::tlm_generic_payload& payload,
                                  const std::optional<sc_core::sc_time>& delay);
  tlm::tlm_response_status read(std::uint64_t address, std::uint32_t& value, bool takes);
  tlm::tlm_response_status write(std::uint64_t address, std::uint32_t value,
                                 const std::optional<sc_core::sc_time>& delay);
  bool stage_query(bool scrubs);
  std::uint32_t status_bits();

  void launch();
  void collect();
  void drive_interrupt();

  hw::Chip chip_;
  Exposure exposure_;
  bool text_;
  std::vector<unsigned char> window_;
  std::uint32_t length_;
  std::uint32_t interrupt_mask_ = 0;

  /// One for each of the two stages of the chip.
  std::array<Slot, 2> slots_;
  std::uint64_t staged_ = 0;
  std::uint64_t launched_ = 0;
  std::uint64_t finished_ = 0;
  std::deque<Reply> replies_;
  sc_core::sc_event due_;
  sc_core::sc_event changed_;
};

}  // namespace hdxbar
