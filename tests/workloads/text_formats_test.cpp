// ARFF, FASTA, lines of text, and the formats that are only named.
#include <fmt/format.h>

#include "hdc/io/archive.hpp"
#include "tests/workloads/user_files.hpp"

namespace hdxbar {
namespace {

using namespace std::string_view_literals;
using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

using Arff = UserFiles;
using Fasta = UserFiles;
using OtherFormats = UserFiles;

const std::string arff_header =
    "% Pebbles\r\n@RELATION 'a b'\r\n\r\n@Attribute 'the width' REAL % in mm\r\n"
    "@attribute grain {1, 2,\r\n  3}\r\n% Between\r\n@attribute kind{'light, "
    "grey',NA}\r\n@DATA\r\n";

TEST_F(Arff, CommentsQuotesAndGapsAreReadAsWekaDoes) {
  const Dataset data = load(arff_header +
                            "1.5, 3, 'light, grey'\r\n% Among the rows\r\n?,1,NA % After one\r\n"
                            "2.5\t3\t\"light, grey\",{4}\r\n");
  EXPECT_THAT(data.schema.classes, ElementsAre("NA", "light, grey"));
  EXPECT_EQ(data.schema.columns[0].name, "the width");
  EXPECT_THAT(values_of(data.train), ElementsAre(1.5, 0, 1, 2, 1, 0, 2.5, 0, 1));
  EXPECT_THAT(data.train.labels, ElementsAre(1, 0, 1));
  EXPECT_THAT(data.notes, Contains(HasSubstr("weights of its rows were left out")));
}

TEST_F(Arff, WhatASparseRowLeavesOutIsZeroOrTheFirstCategory) {
  const Dataset data = load(arff_header + "{0 7, 2 NA}\n{1 2}\n{}\n");
  EXPECT_THAT(values_of(data.train), ElementsAre(7, 1, 0, 0, 0, 1, 0, 1, 0));
  EXPECT_THAT(data.train.labels, ElementsAre(0, 1, 1));
}

TEST_F(Arff, AStringBesideTheClassIsAText) {
  const Dataset data = load(
      "@relation r\n@attribute class {a,b}\n@attribute body string\n@data\n"
      "a,'it\\'s 100%\\nso'\nb,\"no, not so\"\n");
  EXPECT_THAT(data.train.texts, ElementsAre("it's 100%\nso", "no, not so"));
}

TEST_F(Arff, AFaultyRowIsRefusedWithItsLine) {
  for (const auto& [row, cause] : {std::pair{"1,1", "has 2 values, not 3"},
                                   {"1,1,NA,4", "more than 3 values"},
                                   {"x,1,NA", "'x' is not a finite number"},
                                   {",1,NA", "write ? for a missing value"},
                                   {"1,4,NA", "'4' is not among the categories"},
                                   {"1,1,'light", "never closed"},
                                   {"{3 1}", "no index from 0 to 2"},
                                   {"{0 1", "no closing }"}}) {
    EXPECT_THAT(fault(arff_header + row), AllOf(HasSubstr("line 10"), HasSubstr(cause)));
  }
  EXPECT_THAT(fault("@relation r\n@attribute a real\n1\n"), HasSubstr("@data missing"));
  EXPECT_THAT(fault("@relation r\n@attribute a float\n@data\n1\n"), HasSubstr("'float' is none"));
}

std::string fasta_with(std::string_view header) {
  std::string text = "; Reads\n";
  for (int i = 0; i < 4; ++i) {
    text += fmt::format(fmt::runtime(header), i, "ab"[i % 2], "xy"[i / 2]);
    text += fmt::format("\r\nAC\r\n\r\ngt{}\r\n", "ACGT"[i]);
  }
  return text;
}

TEST_F(Fasta, TheLabelIsThePartOfTheHeaderThatRecurs) {
  for (const char* header : {">r{0} {1}", ">{1}|r{0}", ">gi|{0}|{1}", ">r{0} [class={1}] {2}"}) {
    const Dataset data = load(fasta_with(header));
    EXPECT_THAT(data.train.texts, ElementsAre("ACgtA", "ACgtC", "ACgtG", "ACgtT"));
    EXPECT_THAT(data.schema.classes, ElementsAre("a", "b")) << header;
    EXPECT_THAT(data.test.labels, ElementsAre(0, 1, 0, 1)) << header;
  }
  const Schema schema = load(fasta_with(">r{0} Mus {1}")).schema;
  EXPECT_THAT(schema.classes, ElementsAre("Mus a", "Mus b"));
  EXPECT_THAT(load_samples(folder.write("new", ">one\nAC\n"), {}, schema).labels, IsEmpty());
}

TEST_F(Fasta, WhereTheHeadersLeaveItOpenTheUserIsAsked) {
  EXPECT_THAT(fault(fasta_with(">r{0}|{1}|{2}")), HasSubstr("set data.label"));
  EXPECT_THAT(fault(fasta_with(">r{0}")), HasSubstr("data.train_labels"));
  EXPECT_THAT(fault(">a\nAC\n>b\n>c\nGT\n"), HasSubstr("line 3: the header has no sequence"));
  EXPECT_THAT(fault(">a\nAC\n>b\n12\n"), HasSubstr("line 4"));
  options.label = "3";
  EXPECT_THAT(load(fasta_with(">r{0}|{1}|{2}")).train.labels, ElementsAre(0, 0, 1, 1));
  options = {.train_labels = folder.write("y", "1\n0\n0\n1\n"), .test_labels = folder.path("y")};
  EXPECT_THAT(load(fasta_with(">r{0} {1}")).train.labels, ElementsAre(1, 0, 0, 1));
}

TEST_F(Fasta, ATableThatBeginsWithItsMarkIsStillATable) {
  options.label = "first";
  EXPECT_THAT(values_of(load(">50K,1.5\n<=50K,2.5\n").train), ElementsAre(1.5, 2.5));
}

TEST_F(OtherFormats, LinesBesideAFileOfLabelsAreTextsUnlessTheyFormColumns) {
  options = {.train_labels = folder.write("y", "1\n0\n1\n"), .test_labels = folder.path("y")};
  for (const std::string header : {"", "text\n"}) {
    const Dataset data = load(header + "rain, then mist\nsalt\nwind and a hard frost\n");
    EXPECT_THAT(data.train.texts, ElementsAre("rain, then mist", "salt", "wind and a hard frost"));
    EXPECT_EQ(data.test, data.train);
  }
  EXPECT_THAT(values_of(load("1.5 2\n3 4\n5 6\n").train), ElementsAre(1.5, 2, 3, 4, 5, 6));
}

TEST_F(OtherFormats, OneThatIsNotReadIsNamedWithAConversion) {
  const auto zipped = [](const char* name) {
    return zip_bytes(std::vector<Member>{{name, "1"}, {"a/version", "3"}});
  };
  const std::vector<std::pair<std::string, const char*>> files{
      {"PAR1\x15\x04", "pandas.read_parquet"},
      {"\xD0\xCF\x11\xE0\xA1\xB1", "pandas.read_excel"},
      {zipped("[Content_Types].xml"), "pandas.read_excel"},
      {"\x80\x04\x95", "pandas.read_pickle"},
      {"(dp0\nS'X'\n", "pandas.read_pickle"},
      {zipped("a/data.pkl"), "torch.load"},
      {std::string("\0\0\0\0\1\0\0\0\1\0\0\0\0\0\0\0\2\0\0\0X\0"sv), "MATLAB 4"},
      {"{\"x\": 1, \"y\": 2}\n{\"x\": 3, \"y\": 2}\n", "pandas.read_json"},
      {"@r1\nACGT\n+\nIIII\n", "FASTQ"},
      {std::string("\x07\x13\0\x42"sv), "numpy.savez"}};
  for (const auto& [bytes, advice] : files) {
    EXPECT_THAT(fault(bytes), AllOf(HasSubstr(advice), Not(HasSubstr("save the file as UTF-8"))));
  }
  folder.write("pictures/cat/1.png", "\x89PNG\r\n\x1a\n\0"sv);
  EXPECT_THAT(refusal([&] { open("pictures"); }), HasSubstr("is an image"));
  options.train_labels = folder.write("y", "\x80\x04\x95");
  EXPECT_THAT(fault("1,2\n3,4\n"), HasSubstr("y is a Python pickle"));
}

}  // namespace
}  // namespace hdxbar
