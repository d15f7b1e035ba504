#include "workloads/formats/foreign.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "hdc/error.hpp"
#include "hdc/io/array.hpp"
#include "workloads/text.hpp"

namespace hdxbar {
namespace {

using namespace std::string_view_literals;

struct Foreign {
  std::string_view name;
  std::string_view conversion;
  std::vector<std::string_view> signatures;            ///< How such a file begins,
  std::string_view extensions;                         ///< or, if it is binary, how its name ends,
  bool (*recognises)(const Source& source) = nullptr;  ///< or a test of its own.
};

bool has_member(const Source& source, std::string_view ending) {
  return std::ranges::any_of(source.members,
                             [&](const Member& member) { return member.name.ends_with(ending); });
}

bool is_torch(const Source& source) { return has_member(source, "/data.pkl"); }

bool is_workbook(const Source& source) {
  return has_member(source, "[Content_Types].xml") || has_member(source, "META-INF/manifest.xml");
}

/// Five numbers: a code of four digits, rows, columns, a flag, and the length of the name.
bool is_matlab_4(const Source& source) {
  return std::ranges::any_of(std::array{false, true}, [&](bool big_endian) {
    const Array head{{}, *decode_numbers(source.bytes.substr(0, 20), {'u', 4, big_endian})};
    return head.size() == 5 && head.number(0) < 5000 && head.number(3) <= 1 &&
           head.number(4) >= 2 && head.number(4) <= 64 &&
           source.bytes.find('\0', 20) == 19 + static_cast<std::size_t>(head.number(4));
  });
}

/// A row of a table does not open with a bracket, unless that is part of a word or a unit.
bool is_json(const Source& source) {
  std::string start(without_mark(source.bytes).substr(0, 64));
  std::erase_if(start, [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; });
  return start.starts_with("{\"") || start.starts_with("[{") || start.starts_with("[[");
}

bool is_fastq(const Source& source) {
  if (!source.bytes.starts_with('@')) return false;
  const std::vector<Line> lines = split_lines(source.bytes, 4);
  return lines.size() == 4 && lines[2].text.starts_with('+') &&
         lines[1].text.size() == lines[3].text.size();
}

/// With one matrix in it, it is a table under comments.
bool is_octave_text(const Source& source) {
  return source.bytes.starts_with("# Created by Octave") &&
         source.bytes.find("# name:") != source.bytes.rfind("# name:");
}

bool is_edf(const Source& source) {
  return source.bytes.starts_with("0       ") && lower_case(source.name).ends_with(".edf");
}

const std::vector<Foreign>& foreign_formats() {
  static const std::vector<Foreign> formats{
      {"a Parquet file",
       "pandas.read_parquet(FILE).to_csv('data.csv', index=False)",
       {"PAR1\x15"},
       ".parquet"},
      {"an Arrow or Feather file",
       "pandas.read_feather(FILE).to_csv('data.csv', index=False)",
       {"ARROW1\0"sv},
       ".arrow .feather"},
      {"an Excel or OpenDocument workbook",
       "pandas.read_excel(FILE).to_csv('data.csv', index=False)",
       {"\xD0\xCF\x11\xE0"},
       ".xls",
       is_workbook},
      {"a PyTorch file",
       "numpy.savez('data.npz', **torch.load(FILE))",
       {"\x80\x02\x8A\x0A\x6C\xFC"},
       ".pt .pth",
       is_torch},
      {"a joblib file", "numpy.savez('data.npz', **joblib.load(FILE))", {}, ".joblib"},
      {"a Python pickle",
       "numpy.savez('data.npz', **pandas.read_pickle(FILE)), or .to_csv('data.csv') on a data "
       "frame",
       {"\x80\x02", "\x80\x03", "\x80\x04", "\x80\x05", "(dp0\n", "(lp0\n", "(dp1\n", "(lp1\n",
        "cnumpy", "ccopy_reg\n"},
       ".pkl .pickle"},
      {"a MATLAB 4 file",
       "scipy.io.savemat('data.mat', scipy.io.loadmat(FILE))",
       {},
       "",
       is_matlab_4},
      {"an Octave file",
       "octave --eval 'load FILE; save -v7 data.mat' in a shell",
       {"Octave-1-"},
       "",
       is_octave_text},
      {"an R data file",
       "pyreadr.read_r(FILE).popitem()[1].to_csv('data.csv', index=False)",
       {"RDX2\n", "RDX3\n", "X\n\0\0"sv},
       ".rds .rda .rdata"},
      {"an SPSS file",
       "pandas.read_spss(FILE).to_csv('data.csv', index=False)",
       {"$FL2", "$FL3"},
       ".sav"},
      {"a Stata file",
       "pandas.read_stata(FILE).to_csv('data.csv', index=False)",
       {"<stata_dta>"},
       ".dta"},
      {"a SAS file",
       "pandas.read_sas(FILE).to_csv('data.csv', index=False)",
       {"HEADER RECORD*******"},
       ".sas7bdat"},
      {"an SQLite database",
       "pandas.read_sql('select * from TABLE', sqlite3.connect(FILE)).to_csv('data.csv', "
       "index=False)",
       {"SQLite format 3"}},
      {"a classic NetCDF file",
       "numpy.savez('data.npz', **xarray.open_dataset(FILE))",
       {"CDF\x01", "CDF\x02", "CDF\x05"}},
      {"a safetensors file",
       "numpy.savez('data.npz', **safetensors.numpy.load_file(FILE))",
       {},
       ".safetensors"},
      {"a Matrix Market file",
       "scipy.sparse.save_npz('data.npz', scipy.sparse.csr_array(scipy.io.mmread(FILE)))",
       {"%%MatrixMarket"}},
      {"a JSON file",
       "pandas.read_json(FILE).to_csv('data.csv', index=False), with lines=True for JSON Lines",
       {},
       "",
       is_json},
      {"an XML file", "pandas.read_xml(FILE).to_csv('data.csv', index=False)", {"<?xml"}},
      {"a web page",
       "pandas.read_html(FILE)[0].to_csv('data.csv', index=False), unless it is a download that "
       "failed",
       {"<!DOCTYPE html", "<!doctype html", "<html"}},
      {"a FASTQ file", "Bio.SeqIO.convert(FILE, 'fastq', 'data.fasta', 'fasta')", {}, "", is_fastq},
      {"an EDF recording",
       "mne.io.read_raw(FILE).to_data_frame().to_csv('data.csv', index=False)",
       {"\xFF"
        "BIOSEMI"},
       "",
       is_edf},
      {"a WAV sound", "numpy.save('data.npy', scipy.io.wavfile.read(FILE)[1])", {}, ".wav"},
      {"an image",
       "numpy.savez('data.npz', X=[PIL.Image.open(f) for f in FILES], y=LABELS)",
       {"\x89PNG", "\xFF\xD8\xFF"},
       ".bmp .gif .tif .tiff"},
      {"a 7z or RAR archive", "7z x FILE in a shell", {"7z\xBC\xAF", "Rar!\x1A"}},
      {"a pointer of Git LFS", "git lfs pull in a shell", {"version https://git-lfs"}},
  };
  return formats;
}

/// Even random bytes are a ninth control characters. The readers of text say what to do about a
/// stray one, and about UTF-16.
bool is_binary(std::string_view bytes) {
  const std::string_view start = bytes.substr(0, 4096);
  const auto controls = std::ranges::count_if(
      start, [](unsigned char byte) { return byte < ' ' && (byte < '\t' || byte > '\r'); });
  return controls > 1 && 32 * controls > std::ssize(start) && !start.starts_with("\xFF\xFE") &&
         !start.starts_with("\xFE\xFF");
}

const Foreign* find_foreign(std::string_view name, std::string_view bytes) {
  const std::string extension = lower_case(std::filesystem::path(name).extension().native());
  for (const Foreign& format : foreign_formats()) {
    const auto begins = [&](std::string_view signature) { return bytes.starts_with(signature); };
    if (std::ranges::any_of(format.signatures, begins) ||
        (is_binary(bytes) &&
         std::ranges::count(split_words(format.extensions, " "), extension) > 0)) {
      return &format;
    }
  }
  return nullptr;
}

InputError not_read(std::string_view place, const Foreign& format) {
  return InputError(fmt::format("{} is {}, which is not read; convert it with {}", place,
                                format.name, format.conversion));
}

}  // namespace

void refuse_foreign(const Source& source) {
  for (const Foreign& format : foreign_formats()) {
    if (format.recognises != nullptr && format.recognises(source))
      throw not_read(source.name, format);
  }
  if (const Foreign* format = find_foreign(source.name, source.bytes)) {
    throw not_read(source.name, *format);
  }
  // Among texts, a web page is a text like any other.
  for (const auto& [name, bytes] : source.members) {
    const Foreign* format = is_binary(bytes) ? find_foreign(name, bytes) : nullptr;
    if (format != nullptr) throw not_read(fmt::format("{} in {}", name, source.name), *format);
  }
  require(!is_binary(source.bytes),
          source.name +
              " is neither UTF-8 text nor in a binary format that is read; save its arrays with "
              "numpy.savez('data.npz', X=X, y=y), or its table as CSV in UTF-8");
}

}  // namespace hdxbar
