#include "sim/core/kernel.hpp"

#include <cstdlib>
#include <memory>
#include <mutex>
#include <utility>

/// SystemC's library refers to this even where nothing calls it. A user's own takes its place.
extern "C" __attribute__((weak, visibility("default"))) int sc_main(int /*argc*/, char** /*argv*/) {
  return EXIT_FAILURE;
}

namespace hdxbar {
namespace {

/// Swapping the context is Accellera's own facility, and not part of IEEE 1666.
class FreshContext {
 public:
  FreshContext()
      : current_(std::exchange(sc_core::sc_curr_simcontext, context_.get())),
        global_(std::exchange(sc_core::sc_default_global_context, context_.get())),
        // Notes go to standard output, where they would spoil a result. A warning is our fault.
        on_info_(sc_core::sc_report_handler::set_actions(sc_core::SC_INFO, sc_core::SC_DO_NOTHING)),
        on_warning_(
            sc_core::sc_report_handler::set_actions(sc_core::SC_WARNING, sc_core::SC_THROW)) {}
  FreshContext(const FreshContext&) = delete;
  FreshContext& operator=(const FreshContext&) = delete;
  ~FreshContext() {
    sc_core::sc_report_handler::set_actions(sc_core::SC_WARNING, on_warning_);
    sc_core::sc_report_handler::set_actions(sc_core::SC_INFO, on_info_);
    context_.reset();
    sc_core::sc_curr_simcontext = current_;
    sc_core::sc_default_global_context = global_;
  }

 private:
  std::unique_ptr<sc_core::sc_simcontext> context_ = std::make_unique<sc_core::sc_simcontext>();
  sc_core::sc_simcontext* current_;
  sc_core::sc_simcontext* global_;
  sc_core::sc_actions on_info_;
  sc_core::sc_actions on_warning_;
};

}  // namespace

void with_fresh_kernel(const std::function<void()>& job) {
  static std::mutex turn;
  const std::scoped_lock lock(turn);
  const FreshContext context;
  job();
}

}  // namespace hdxbar
