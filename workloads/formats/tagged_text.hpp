// What ARFF and .ts files share: comments, a header of lines that begin with @, and lines of data.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "workloads/text.hpp"

namespace hdxbar {

struct TaggedText {
  std::vector<Line> header;  ///< Before @data. Both are trimmed, and without lines of comment.
  std::vector<Line> data;
};

/// A comment begins with % or #, and among the data with one of `marks`. A header line without a
/// tag is an InputError.
TaggedText split_tagged(std::string_view bytes, const std::string& source, std::string_view marks);

/// The first word of a line, in small letters, and all that follows it.
std::string tag_of(const Line& line);
std::string_view after_tag(const Line& line);

/// The tag of the first line that is no comment.
std::string first_tag(std::string_view bytes);

/// "file, line 12".
std::string line_place(const std::string& source, const Line& line);

/// A finite number, or NaN for a missing value. Anything else is an InputError that names `place`.
double tagged_number(std::string_view cell, const std::string& place);

}  // namespace hdxbar
