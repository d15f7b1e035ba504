#include "sim/chip/query_buffer.hpp"

namespace hdxbar {

QueryBuffer::QueryBuffer(const sc_core::sc_module_name& name, Fabric& shared, Register source)
    : Block(name, shared, Component::query_buffer),
      errors_(shared.random.fork("query errors")),
      source_(source),
      bits_(declare_vector("bits")) {}

void QueryBuffer::garble(Query& query) const {
  std::vector<float> lots(plan().dimensions());
  errors_.uniforms(query.number, lots);
  for (std::size_t bit = 0; bit < lots.size(); ++bit) {
    if (lots[bit] < options().faults.query_error_rate) flip_bit(query.bits, bit);
  }
}

void QueryBuffer::work(QueryBatch& batch) {
  for (Query* query : batch.active) {
    spend(*query, Phase::handover, 1);
    query->handed_over = query->cycle;
    read_vector(query->upsets, source_, 0, plan().dimensions(), query->bits, [&](std::size_t bit) {
      return Live{query->bits_start + static_cast<Cycle>(bit / query->bits_per_cycle) + 1,
                  query->cycle};
    });
    if (options().faults.query_error_rate > 0) garble(*query);
    if (stepping()) show(bits_.probe, query->cycle, query->bits);
  }
  count_moves(batch.active.size() * plan().dimensions());
  count_writes(bits_, batch.active.size() * state_of(bits_).words);
}

void QueryBuffer::pass_on(QueryBatch& batch) {
  fabric.encoding.release();
  next->take(batch);
}

void QueryBuffer::read(Query& query, std::span<Word> bits, Cycle now) const {
  read_vector(query.upsets, bits_, 0, plan().dimensions(), bits,
              [&](std::size_t /*bit*/) { return Live{query.handed_over, now, query.last_drive}; });
  query.last_drive = now;
}

VectorOutput::VectorOutput(const sc_core::sc_module_name& name, Fabric& shared,
                           const QueryBuffer& buffer)
    : Block(name, shared, Component::controller), buffer_(buffer) {}

void VectorOutput::work(QueryBatch& batch) {
  for (Query* query : batch.active) {
    spend(*query, Phase::answer, plan().bus_cycles(plan().dimensions()));
    buffer_.read(*query, query->bits, query->cycle);
  }
  count_moves(batch.active.size() * plan().dimensions());
}

}  // namespace hdxbar
