// The formats that a lean build has no library for.
#include "hdc/error.hpp"
#include "workloads/formats/signatures.hpp"

namespace hdxbar {
namespace {

// NOLINTNEXTLINE(performance-unnecessary-value-param): every reader takes its source so.
Contents refuse_absent(Source source, const Request& /*request*/) {
  throw InputError(source.name +
                   " needs the MATLAB or HDF5 reader, which a build with HDXBAR_LEAN lacks; save "
                   "its arrays with numpy.savez()");
}

}  // namespace

const Format matlab_format{"matlab", "", looks_like_matlab, refuse_absent};
const Format hdf5_format{"hdf5", "", looks_like_hdf5, refuse_absent};

}  // namespace hdxbar
