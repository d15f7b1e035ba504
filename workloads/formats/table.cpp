// Delimited text.
#include "workloads/table/table.hpp"

#include "workloads/formats/formats.hpp"
#include "workloads/table/grid_records.hpp"

namespace hdxbar {
namespace {

bool looks_like_delimited(const Source& /*source*/, const Request& /*request*/) { return true; }

Contents read_delimited(Source source, const Request& request) {
  const Table table(source.name, std::move(source.single_file()), request.options.table);
  return {grid_records(table, request)};
}

}  // namespace

const Format table_format{"table", "label text ignore categorical separator decimal header skip",
                          looks_like_delimited, read_delimited};

}  // namespace hdxbar
