// A whole chip: the blocks that its design builds, and the channels between them and to the host.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "sim/blocks/matrix_unit.hpp"
#include "sim/blocks/plan.hpp"

namespace hdxbar::hw {

class Chip : public sc_core::sc_module {
 public:
  /// Programs and calibrates the chip that `random` stands for. The plan must outlive it.
  /// Throws an InputError if a list of targets, or a factory, names what the chip does not have.
  Chip(const sc_core::sc_module_name& name, const ChipPlan& plan, const RandomStream& random,
       CircuitOptions options);

  Circuit& circuit() { return circuit_; }
  Pipeline& pipeline() { return pipeline_; }
  const ChipPlan& plan() const { return plan_; }

  // The host's ends of the channels. The last two are null if nothing can be written.
  Sink<Request>* requests = nullptr;
  Source<Reply>* replies = nullptr;
  Sink<Writing>* writes = nullptr;
  Source<Acknowledgement>* acknowledgements = nullptr;

  // The rest is for Design::build().

  /// Starts a stage of the pipeline, to which the blocks that are added next belong.
  Stages add_stage(const std::string& ready_signal);

  /// Adds the user's module of that name, or else `make(name)`. Either has the ports `Ports`.
  template <class Ports, class Make>
  Ports& add(const char* name, const Make& make) {
    std::unique_ptr<Unit> unit = make_replacement(name);
    if (!unit) unit = make(name);
    auto* ports = dynamic_cast<Ports*>(unit.get());
    if (ports == nullptr) refuse_ports(name);
    modules_.push_back(std::move(unit));
    return *ports;
  }
  /// The same for a built-in block that needs only the plan.
  template <class Ports, class BuiltIn>
  Ports& add(const char* name) {
    return add<Ports>(
        name, [this](const char* own) { return std::make_unique<BuiltIn>(own, circuit_, plan_); });
  }

  template <class T>
  void connect(Output<T>& from, Input<T>& to, Border border = {}) {
    Channel<T>& channel = add_channel<T>(border);
    from(channel);
    to(channel);
  }
  void connect_requests(Input<Request>& to, Stages enters);
  void connect_replies(Output<Reply>& from, Stages leaves);
  /// A write holds the whole chip, so call this after the last add_stage().
  void connect_writes(MatrixUnit& unit);

 private:
  template <class T>
  Channel<T>& add_channel(Border border) {
    auto channel = std::make_unique<Channel<T>>(sc_core::sc_gen_unique_name("channel"), circuit_,
                                                pipeline_, border);
    Channel<T>& added = *channel;
    modules_.push_back(std::move(channel));
    return added;
  }
  std::unique_ptr<Unit> make_replacement(const char* name);
  [[noreturn]] static void refuse_ports(const char* name);

  const ChipPlan& plan_;
  Circuit circuit_;
  Pipeline pipeline_{circuit_};
  /// Unless the chip is pipelined, a query holds this stage from its request to its reply.
  Stages whole_chip_ = 0;
  std::size_t stages_ = 0;
  std::vector<std::unique_ptr<sc_core::sc_module>> modules_;
};

}  // namespace hdxbar::hw
