#include "workloads/table/table.hpp"

#include <fmt/format.h>

#include <cmath>

#include "hdc/random.hpp"
#include "tests/workloads/user_files.hpp"

namespace hdxbar {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

using Tables = UserFiles;

TEST_F(Tables, EveryUsualWayOfSavingOneTableGivesTheSameSamples) {
  for (const char* text : {
           "1.5,-2,oak\n3,1400,elm\n0.25,6,oak\n7,8,elm\n",
           "a,b,kind\n1.5,-2,oak\n3,1400,elm\n0.25,6,oak\n7,8,elm",
           "a;b;kind\n1,5;-2;oak\n3;1.400,0;elm\n0,25;6;oak\n7;8;elm\n",
           "a\tb\tkind\r1.5\t-2\toak\r3\t1.4e3\telm\r.25\t+6\toak\r7.\t8\telm\r",
           "  1.5    -2 oak\n  3    1400 elm\n  0.25    6 oak\n  7       8 elm\n",
           "1,5 -2 oak\n3 1400 elm\n0,25 6 oak\n7 8 elm\n",
           "leaf size  leaf mass  kind\n1.5  -2  oak\n3  1400  elm\n0.25  6  oak\n7  8  elm\n",
           "\uFEFFa,b,kind,\r\n\r\n1.5,-2,oak,\r\n3,1400,elm,\r\n,,,\r\n0.25,6,oak\r\n7,8,elm,\r\n",
           "Trees, 2024\n\na,b,kind\n1.5,-2,oak\n3,1400,elm\n0.25,6,oak\n7,8,elm\n",
           "Trees,,\na,b,kind\n1.5, \u22122, oak\n3, 1400, elm\n0.25, 6, oak\n7, 8, elm\n",
           "My tree table\na b kind\n1.5 -2 oak\n3 1400 elm\n0.25 6 oak\n7 8 elm\n",
           "Trees\n1.5,-2,oak\n3,1400,elm\n# 9,9,ash\n0.25,6,oak\n7,8,elm\n",
           "sep=;\na;b;kind\n1.5;-2;oak\n3;1400;elm\n0.25;6;oak\n7;8;elm\n",
           "\"a,\n\"\"x\"\"\",b,c\n\"1,5\",-2,\"oak\"\n\"3\",1400,elm\n0.25,6,oak\n7,8,elm\n",
           ",a,b,kind\n9,1.5,-2,oak\n4,3,1400,elm\n2,0.25,6,oak\n5,7,8,elm\n",
           "Unnamed: 0,0,1,label\n0,1.5,-2,oak\n1,3,1400,elm\n2,0.25,6,oak\n3,7,8,elm\n",
           "a b kind\n1 1.5 -2 oak\n2 3 1400 elm\n3 0.25 6 oak\n4 7 8 elm\n",
           "ID,a,CLASS,b\nw,1.5,oak,-2\nx,3,elm,1400\ny,0.25,oak,6\nz,7,elm,8\n",
           "# a,class,b\n1.5,oak,-2\n3,elm,1400\n0.25,oak,6\n7,elm,8\n",
           "oak|1.5|-2\nelm|3|1400\noak|0.25|6\nelm|7|8\n",
       }) {
    SCOPED_TRACE(text);
    Dataset data;
    EXPECT_EQ(refusal([&] { data = load(text); }), "no error");
    EXPECT_THAT(values_of(data.train), ElementsAre(1.5, -2, 3, 1400, 0.25, 6, 7, 8));
    EXPECT_THAT(data.train.labels, ElementsAre(1, 0, 1, 0));
    EXPECT_THAT(data.schema.classes, ElementsAre("elm", "oak"));
    EXPECT_EQ(data.test, data.train);
  }
}

TEST_F(Tables, RandomTablesComeBackExactlyInEveryDialect) {
  for (std::uint64_t trial = 0; trial < 100; ++trial) {
    const RandomStream random = RandomStream(7).fork(trial);
    const std::string separator(1, ",;\t| "[random.below(0, 5)]);
    const bool commas = separator != "," && random.below(1, 2) == 0;
    const std::size_t width = 1 + random.below(2, 6);
    std::string text;
    for (std::size_t i = 0; trial % 2 == 0 && i <= width; ++i) {
      text += fmt::format("c{}{}", i, i < width ? separator : "\n");
    }
    std::vector<float> values(8 * width);
    random.normals(1, values);
    for (std::size_t i = 0; i < values.size(); ++i) {
      std::string cell = fmt::format("{:.10e}", values[i]);
      if (commas) std::ranges::replace(cell, '.', ',');
      text += cell + separator;
      if ((i + 1) % width == 0) text += fmt::format("{}\n", i / width % 2);
    }
    EXPECT_EQ(values_of(load(text).train), values) << text;
  }
}

TEST_F(Tables, WhatCannotBeToldIsRefusedWithItsPlaceAndTheSettingThatSettlesIt) {
  const std::vector<std::array<const char*, 3>> cases{
      {"1,2,a\n3,4,b\n5,a\n6,7,b\n", "train.csv, line 3: found 2 field(s)", "has 3"},
      {"1,2,a,\n3,4,b,\n5,6,7,a,\n", "line 3: found 4 field(s)", "has 3"},
      {"a,1,2,\nb,3,4,\na,5,\nb,6,7,\n", "line 3: found 2 field(s)", "has 3"},
      {"1,a\n1,2,a\n3,4,b\n5,6,b\n", "line 1: found 2 field(s)", "data.skip"},
      {"1,2,a\n3,4,b\n5,6,\"b\n", "line 3", "not closed"},
      {"1,234\t2\ta\n5\t6\tb\n", "line 1: '1,234'", "data.decimal"},
      {"1.234;2,5;a\n5;6;b\n", "line 1: '1.234'", "data.decimal"},
      {"x,2,3,4\n1,2,3,4\n5,6,7,8\n", "line 1", "data.header"},
      {"u,v,w\n1,2,a\n3,4O,b\n5,6,a\n", "line 3: '4O' in column 2 ('v')", "data.categorical"},
      {"u,v,w\n1,2,a\n3,inf,b\n5,6,a\n", "line 3: 'inf'", "finite"},
      {"u,v,w\n1,2,a\n3,1e39,b\n5,6,a\n", "line 3: '1e39'", "finite"},
      {"u,v,class\n1,2 kg,a\n3,2 kg,b\n5,6 kg,a\n", "line 2: '2 kg'", "data.categorical"},
      {"1,0.5,1\n2,0.5,1\n1,0.7,2\n2,0.1,2\n", "column 1 or column 3", "data.label"},
      {"m,0.5,7\nf,0.5,7\nm,0.7,9\nf,0.1,9\n", "column 1 or column 3", "data.label"},
      {"x,label:a,label:b\n0.5,1,0\n0.5,0,1\n0.7,1,0\n0.1,0,1\n", "'label:a'", "data.label"},
      {"x,target\n1,0.5\n2,0.6\n3,0.7\n", "measurements, not classes", "data.label"},
      {"1,2,a\n3,4,?\n5,6,b\n7,8,a\n", "line 2: the label is missing", "data.unknown_labels"},
      {"1,2,m\n3,4,M\n5,6,f\n7,8,m\n", "line 2: 'M' may or may not mean 'm'", "data.spelling"},
      {"1,2,a\n3,4,caf\xe9\n", "line 2: byte 0xe9", "UTF-8"},
      {"a,b,c\n", "no rows", "data.header"},
  };
  for (const auto& [text, found, advice] : cases) {
    EXPECT_THAT(fault(text), AllOf(HasSubstr(found), HasSubstr(advice))) << text;
  }
}

TEST_F(Tables, TheSettingsSettleWhatIsAmbiguous) {
  options.table.decimal = DecimalMark::point;
  EXPECT_THAT(values_of(load("1,234\ta\n5\tb\n").train), ElementsAre(1234, 5));
  options.table.decimal = DecimalMark::comma;
  EXPECT_THAT(values_of(load("1,234\ta\n5\tb\n").train), ElementsAre(1.234F, 5));
  options = {.label = "FIRST", .ignore = "t*", .table = {.header = Header::yes, .skip = 1}};
  const Dataset data = load("9,9,9,9\n7,t1,t2,8\n1,x,y,5\n2,z,w,6\n");
  EXPECT_THAT(values_of(data.train), ElementsAre(5, 6));
  EXPECT_THAT(data.schema.classes, ElementsAre("1", "2"));
  options = {.label = "kind"};
  EXPECT_THAT(fault("u,v\n1,a\n2,b\n"), AllOf(HasSubstr("data.label = 'kind'"), HasSubstr("u, v")));
}

TEST_F(Tables, SpellingsOfOneLabelAreOneClassAndNumbersSortByValue) {
  EXPECT_THAT(load("x,class\n0,42\n0,7.\n0,7.0\n0,3\n0,+3\n").schema.classes,
              ElementsAre("3", "7", "42"));
  const char* const text = "x,class\n0,caf\u00e9\n0,caf\u00e9\n0,CAFE\u0301\n0,tea\n0,tea.\n";
  options.spelling = Spelling::loose;
  EXPECT_THAT(load(text).schema.classes, ElementsAre("caf\u00e9", "tea"));
  EXPECT_THAT(load(text, "x,class\n0,Tea\n").test.labels, ElementsAre(1));
  EXPECT_EQ(load("x,class\n0,9007199254740993\n0,9007199254740992\n").schema.classes.size(), 2U);
  options.spelling = Spelling::exact;
  EXPECT_EQ(load(text).schema.classes.size(), 4U);
}

TEST_F(Tables, TestColumnsAreMatchedByName) {
  const char* const train = "a,b,kind\n1,2,x\n3,4,y\n";
  const Dataset data = load(train, "Kind,note,B,a\ny,hello,20,10\n");
  EXPECT_THAT(values_of(data.test), ElementsAre(10, 20));
  EXPECT_THAT(data.test.labels, ElementsAre(1));
  EXPECT_THAT(fault(train, "a,c,kind\n1,2,x\n"), HasSubstr("test.csv has no column 'b'"));
  EXPECT_THAT(fault(train, "1,x\n2,y\n"), HasSubstr("test.csv has 2 columns"));
}

TEST_F(Tables, GapsAreFilledFromTheTrainingDataAndCategoriesEncoded) {
  const Dataset data = load("a,colour,class\n1,red,x\n?,blue,y\n5,red,x\nNA,,y\n",
                            "a,colour,class\nNaN,green,x\n100,blue,y\n");
  EXPECT_THAT(values_of(data.train), ElementsAre(1, 0, 1, 3, 1, 0, 5, 0, 1, 3, 0, 1));
  EXPECT_THAT(values_of(data.test), ElementsAre(3, 0, 0, 100, 1, 0));
  EXPECT_EQ(data.missing_filled, 4U);
  EXPECT_THAT(data.notes, Contains(HasSubstr("1 cell(s) hold a category")));
}

TEST_F(Tables, RowNumbersAreLeftOutAndNamesOfRowsAreRefused) {
  std::string numbered;
  std::string named = "who,x,class\n";
  for (int row = 0; row < 12; ++row) {
    numbered += fmt::format("{},0.5,{}\n", 5 * row % 12, row / 6);
    named += fmt::format("p{},0.5,{}\n", row, row / 6);
  }
  EXPECT_EQ(load(numbered).test.features.columns(), 1U);
  EXPECT_THAT(fault(named), AllOf(HasSubstr("'who'"), HasSubstr("data.ignore")));
  EXPECT_THAT(values_of(load("time,x,class\n0.1,5,a\n0.2,6,b\n").train), ElementsAre(5, 6));
  EXPECT_THAT(values_of(load("time,x,class\n9,5,a\n2,6,b\n").train), ElementsAre(9, 5, 2, 6));
  options.label = "first";
  EXPECT_THAT(fault(numbered), HasSubstr("the label or an index"));
}

TEST_F(Tables, AnUnseenTestLabelIsRefusedOrDropped) {
  EXPECT_THAT(fault("1,a\n2,b\n", "3,b\n4,c\n5,b\n"),
              HasSubstr("test.csv, line 2: the label 'c' never occurs"));
  options.unknown_labels = UnknownLabels::drop;
  const Dataset data = load("1,a\n2,b\n", "3,b\n4,c\n5,b\n");
  EXPECT_THAT(values_of(data.test), ElementsAre(3, 5));
  EXPECT_EQ(data.rows_dropped, 1U);
}

TEST_F(Tables, NewSamplesMayComeWithOrWithoutLabels) {
  const Schema schema = load("class,a,b\nx,1,2\ny,3,4\n").schema;
  const auto read = [&](const char* text) {
    return load_samples(folder.write("new", text), {}, schema);
  };
  for (const char* text : {"5,6\n", "b,a\n6,5\n", ",a,b\n0,5,6\n", "?,5,6\n", "y,5,6\n"}) {
    EXPECT_THAT(values_of(read(text)), ElementsAre(5, 6)) << text;
    EXPECT_EQ(read(text).labels, text[0] == 'y' ? std::vector{1} : std::vector<Label>{});
  }
  EXPECT_THAT(refusal([&] { read("5,6,7\n"); }), HasSubstr("'5' never occurs"));
}

TEST(Table, GivesNamedCellsWithTheirLines) {
  const Table table("m.csv", "Wafer 3\n\nTime;G (uS)\n1 h;2,5\n\n1 d;\n");
  EXPECT_THAT(table.named("time"), ElementsAre(0));
  EXPECT_EQ(table.text(0, 0), "1 h");
  EXPECT_EQ(table.number(0, 0), std::nullopt);
  EXPECT_EQ(table.number(0, 1), 2.5);
  EXPECT_TRUE(std::isnan(*table.number(1, 1)));
  EXPECT_EQ(table.where(1), "m.csv, line 6");
}

}  // namespace
}  // namespace hdxbar
