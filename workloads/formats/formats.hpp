// The file formats that samples are read from. A new one is a source file and a line in
// formats.cpp.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "workloads/records.hpp"
#include "workloads/source.hpp"

namespace hdxbar {

struct Format {
  std::string_view name;
  std::string_view settings;  ///< Those that act on it, of the ones that not every format heeds.
  bool (*recognises)(const Source& source, const Request& request);
  Contents (*read)(Source source, const Request& request);
};

extern const Format numpy_format, matlab_format, hdf5_format, choir_format, idx_format,
    text_files_format, arff_format, ts_format, fasta_format, libsvm_format, labelled_text_format,
    table_format;

/// The values of data.format: "auto", then each format.
std::vector<std::string> format_names();

/// Reads by the format that the options name, or else by the first that recognises the source.
/// With `labels_path`, the labels come from that file.
Contents read_source(Source source, const Request& request, const std::string& labels_path = "");

/// Unpacks a training and a test source side by side, then reads the second by the first's columns.
Contents read_pair(const std::function<Source()>& open_train,
                   const std::function<Source()>& open_test, const Request& request);

}  // namespace hdxbar
