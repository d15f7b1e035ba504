#include "sim/core/trace.hpp"

#include <algorithm>
#include <boost/crc.hpp>
#include <vector>

#include "hdc/error.hpp"

namespace hdxbar::hw {

Tracer::Tracer(const sc_core::sc_module_name& name, const sc_core::sc_time& clock,
               bool whole_vectors)
    : sc_module(name), clock_(clock), whole_vectors_(whole_vectors) {
  SC_METHOD(apply);
  sensitive << due_;
}

TracedSignal* Tracer::add(std::string name, std::size_t width) {
  return &signals_.emplace_back(TracedSignal{std::move(name), width});
}

TracedSignal* Tracer::add_vector(std::string name, std::size_t bits) {
  constexpr std::size_t digest_bits = 32;
  TracedSignal* signal = add(std::move(name), bits <= word_bits ? bits : digest_bits);
  if (whole_vectors_) signal->whole.emplace(static_cast<int>(bits));
  return signal;
}

void Tracer::book(TracedSignal* signal, Cycle cycle, std::uint64_t value) {
  at(cycle, [=] { signal->value = value & (~std::uint64_t{0} >> (word_bits - signal->width)); });
}

void Tracer::book(TracedSignal* signal, Cycle cycle, std::span<const Word> bits,
                  std::size_t count) {
  if (signal->whole) {
    at(cycle, [signal, kept = std::vector(bits.begin(), bits.end())] {
      for (int bit = 0; bit < signal->whole->length(); ++bit) {
        (*signal->whole)[bit] = test_bit(kept, bit);
      }
    });
  } else if (count <= word_bits) {
    book(signal, cycle, bits.front());
  } else {
    boost::crc_32_type digest;
    digest.process_bytes(bits.data(), divide_up(count, 8));
    book(signal, cycle, digest.checksum());
  }
}

void Tracer::book_power(TracedSignal* signal, Cycle cycle, double power_w) {
  at(cycle, [=] { signal->power_w = power_w; });
}

void Tracer::at(Cycle cycle, std::function<void()> change) {
  constexpr Cycle most_cycles = 10'000'000;
  if (cycle > most_cycles) {
    throw InputError(
        "the waveform would have over 10,000,000 cycles; lower run.vcd_queries, or lengthen "
        "chip.clock");
  }
  const sc_core::sc_time& now = sc_core::sc_time_stamp();
  const sc_core::sc_time time = std::max(now, sc_core::sc_time::from_value(clock_.value() * cycle));
  changes_.emplace(time, std::move(change));
  due_.notify(time - now);
}

void Tracer::apply() {
  const sc_core::sc_time& now = sc_core::sc_time_stamp();
  while (!changes_.empty() && changes_.begin()->first <= now) {
    changes_.extract(changes_.begin()).mapped()();
  }
  total_w_ = base_w;
  for (const TracedSignal& signal : signals_) total_w_ += signal.power_w;
  if (!changes_.empty()) due_.notify(changes_.begin()->first - now);
}

}  // namespace hdxbar::hw
