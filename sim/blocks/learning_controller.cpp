#include "sim/blocks/learning_controller.hpp"

#include <algorithm>

#include "hdc/algebra/packed.hpp"
#include "sim/blocks/phases.hpp"

namespace hdxbar::hw {
namespace {

constexpr std::size_t precise_bits = 16;
constexpr std::size_t precise_product = precise_bits * precise_bits;

}  // namespace

LearningController::LearningController(const sc_core::sc_module_name& name, Circuit& circuit,
                                       const ChipPlan& plan)
    : SearchController(name, circuit),
      state_(*plan.learning),
      dimensions_(plan.dimensions()),
      lanes_(std::min(options().lanes, dimensions_)),
      code_(plan.query_code()),
      label_(*this, "label", bits_for(plan.scores.columns - 1)),
      answer_(*this, "answer", label_.width()),
      lessons_(circuit.slots) {
  state_.marks.resize(plan.scores.columns);
  // Beside the classes, it holds the queries' mean direction and the mean class vector.
  add_parts(Item::sram_bit, (plan.scores.columns + 2) * dimensions_ * precise_bits);
  add_parts(Item::sram_port, lanes_ * precise_bits);
  add_parts(Item::multiplier_bit, lanes_ * precise_product);
  add_parts(Item::adder_bit, lanes_ * precise_bits);

  serve<Request>(requests, [this](Messages<Request>& messages) {
    for (const auto& [transaction, request] : messages) {
      lessons_[*transaction] = request.lesson;
      if (request.lesson) label_.write(*transaction, request.lesson->label, transaction->cycle);
    }
    samples->put(messages);
  });
  serve<Acknowledgement>(acknowledgements, [this](Messages<Acknowledgement>& messages) {
    for (const auto& message : messages) answer(*message.transaction);
    flush();
  });
}

void LearningController::start(Transaction& transaction) {
  spend(transaction, phase::fetch, 1);
  select(transaction, state_.learner.in_use());
}

void LearningController::walk(Transaction& transaction, std::size_t vectors, Walk work) {
  const std::size_t weights = vectors * dimensions_;
  count(Item::sram_bit, weights * work.accesses * precise_bits);
  count(Item::adder_bit, weights * work.additions * precise_bits);
  count(Item::multiplier_bit, weights * work.product_bits);
  // The memory has one port.
  spend(transaction, phase::learn,
        static_cast<Cycle>(vectors * work.accesses * divide_up(dimensions_, lanes_)));
}

void LearningController::learn(Transaction& transaction, const Winner& winner, Label label) {
  std::vector<std::int16_t> codes(dimensions_);
  unpack_codes(query(transaction).all_written(transaction), code_.bits, -1, codes);
  std::vector<float> values(codes.begin(), codes.end());
  for (float& value : values) value *= code_.step;
  std::vector<float> scores(count_columns(winner.columns));
  for (std::size_t place = 0; place < scores.size(); ++place) {
    scores[place] = static_cast<float>(winner.scores->read(transaction, place, transaction.cycle));
  }

  const auto [bundled, vectors] = state_.learner.learn(values, scores, label);
  // A query bit only chooses between adding and subtracting.
  const std::size_t query_product = code_.bits == 1 ? 0 : code_.bits * precise_bits;
  if (bundled) {
    // The query's product with the mean direction, and then the new mean from three vectors.
    walk(transaction, 1, {1, 1, query_product});
    walk(transaction, 1, {4, 4, query_product + 2 * precise_product});
    return;
  }
  // Each score becomes an error by a subtraction and a product.
  spend(transaction, phase::learn, static_cast<Cycle>(scores.size()));
  count(Item::adder_bit, scores.size() * precise_bits);
  count(Item::multiplier_bit, scores.size() * precise_product);
  walk(transaction, vectors, {2, 1, query_product});
}

bool LearningController::write(Transaction& transaction, double time_s) {
  const std::vector<std::size_t> classes = state_.learner.write();
  if (classes.empty()) return false;
  ++state_.occasions;
  for (const std::size_t k : classes) {
    state_.marks[k] = {time_s, state_.occasions, state_.marks[k].writes + 1};
  }
  writing_ = state_.written_since(state_.occasions - 1);
  // Coarse cells take an addition, for the point from which each rounds up.
  walk(transaction, classes.size(), {1, state_.learner.stored().levels == 0 ? 0U : 1U, 0});
  count_moves(classes.size() * dimensions_ * precise_bits);
  Messages<Writing> message{{&transaction, writing_}};
  writes->put(message);
  return true;
}

void LearningController::answer(Transaction& transaction) {
  spend(transaction, phase::answer, 1);
  count_moves(answer_.width());
  reply(transaction, static_cast<Label>(answer_.read(transaction, transaction.cycle)));
}

void LearningController::resume(Transaction& transaction, const Winner& winner) {
  spend(transaction, phase::branch, 1);
  answer_.write(transaction, winner.column->read(transaction, transaction.cycle),
                transaction.cycle);
  if (const std::optional<Lesson>& lesson = lessons_[transaction]) {
    learn(transaction, winner, lesson->label);
    if (lesson->writes && write(transaction, lesson->time_s)) return;
  }
  answer(transaction);
}

}  // namespace hdxbar::hw
