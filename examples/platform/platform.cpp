// A processor streams test samples to the chip over TLM-2.0, and takes its answers on interrupts.
//
//   platform MODEL.npz [KEY=VALUE]...
#include <tlm_utils/simple_initiator_socket.h>

#include <cstdint>
#include <exception>
#include <iostream>
#include <stdexcept>

#include "sim/chip/accelerator.hpp"
#include "sim/study/chips.hpp"

namespace {

using hdxbar::Accelerator;

class Processor : public sc_core::sc_module {
 public:
  Processor(const sc_core::sc_module_name& name, const hdxbar::Samples& samples)
      : sc_module(name), samples_(samples) {
    SC_THREAD(run);
  }

  tlm_utils::simple_initiator_socket<Processor> socket{"socket"};
  sc_core::sc_in<bool> interrupt{"interrupt"};
  std::vector<hdxbar::Label> answers;

 private:
  SC_HAS_PROCESS(Processor);

  void transfer(tlm::tlm_command command, std::uint64_t address, void* data, std::size_t length) {
    tlm::tlm_generic_payload payload;
    payload.set_command(command);
    payload.set_address(address);
    payload.set_data_ptr(static_cast<unsigned char*>(data));
    payload.set_data_length(length);
    payload.set_streaming_width(length);
    sc_core::sc_time delay;
    socket->b_transport(payload, delay);
    if (payload.is_response_error()) throw std::runtime_error(payload.get_response_string());
    wait(delay);
  }

  void write(std::uint64_t address, std::uint32_t value) {
    transfer(tlm::TLM_WRITE_COMMAND, address, &value, sizeof value);
  }

  std::uint32_t read(std::uint64_t address) {
    std::uint32_t value = 0;
    transfer(tlm::TLM_READ_COMMAND, address, &value, sizeof value);
    return value;
  }

  void send(std::size_t sample) {
    const std::span<const std::byte> given = samples_.texts.empty()
                                                 ? std::as_bytes(samples_.features.row(sample))
                                                 : std::as_bytes(std::span(samples_.texts[sample]));
    std::vector<std::byte> bytes(given.begin(), given.end());
    if (!bytes.empty())
      transfer(tlm::TLM_WRITE_COMMAND, Accelerator::input, bytes.data(), bytes.size());
    write(Accelerator::input_length, bytes.size());
    write(Accelerator::control, Accelerator::start);
  }

  void run() {
    write(Accelerator::interrupt_enable, Accelerator::ready | Accelerator::answered);
    for (std::size_t sent = 0; answers.size() < samples_.size();) {
      if (!interrupt.read()) wait(interrupt.posedge_event());
      const std::uint32_t status = read(Accelerator::status);
      if ((status & Accelerator::answered) != 0) {
        answers.push_back(static_cast<hdxbar::Label>(read(Accelerator::answer)));
      }
      if ((status & Accelerator::ready) != 0 && sent < samples_.size()) {
        send(sent++);
        if (sent == samples_.size()) write(Accelerator::interrupt_enable, Accelerator::answered);
      }
    }
  }

  const hdxbar::Samples& samples_;
};

void simulate(const std::vector<std::string>& arguments) {
  if (arguments.empty()) throw std::runtime_error("usage: platform MODEL.npz [KEY=VALUE]...");
  std::vector<hdxbar::Assignment> assignments{{"hdc.model", arguments.front()}};
  for (const std::string& text : std::span(arguments).subspan(1)) {
    assignments.push_back(hdxbar::parse_assignment(text));
  }
  const hdxbar::Settings settings = hdxbar::load_settings({}, assignments);
  const hdxbar::Subject subject = hdxbar::prepare_subject(settings);
  const hdxbar::ChipPlan plan = hdxbar::plan_for(subject, settings);
  const hdxbar::RandomStream first_chip = hdxbar::chip_stream(settings, 0);

  Accelerator accelerator("accelerator", plan, first_chip,
                          hdxbar::measure_pace(plan, subject.training_queries, first_chip));
  Processor processor("processor", subject.queries);
  sc_core::sc_signal<bool> interrupt("interrupt");
  processor.socket.bind(accelerator.socket);
  processor.interrupt(interrupt);
  accelerator.interrupt(interrupt);
  sc_core::sc_start();

  std::cout << processor.answers.size() << " answers in " << sc_core::sc_time_stamp()
            << ", accuracy " << hdxbar::agreement(processor.answers, subject.queries.labels)
            << '\n';
}

}  // namespace

int sc_main(int argc, char** argv) {
  try {
    simulate({argv + 1, argv + argc});
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "platform: " << error.what() << '\n';
    return 1;
  }
}
