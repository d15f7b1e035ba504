#include "sim/settings/quantity.hpp"

#include <gtest/gtest.h>

namespace hdxbar {
namespace {

TEST(Quantity, EverySpellingGivesTheSameNumber) {
  for (const char* text : {"25uS", "25 uS", "25 µS", "25μS", "0.025mS", "2.5e-5", " +25000 nS "}) {
    EXPECT_EQ(parse_quantity(text, Unit::siemens), 25e-6) << text;
  }
  for (const char* text : {"1y", "1 year", "1 Year", "365.25 days", "12 months", "8766h"}) {
    EXPECT_EQ(parse_quantity(text, Unit::second), 31557600) << text;
  }
  EXPECT_EQ(parse_quantity("5%", Unit::fraction), 0.05);
  EXPECT_EQ(parse_quantity("0.2 um^2", Unit::square_metre), 0.2e-12);
  EXPECT_EQ(parse_quantity("2 Mohm", Unit::ohm), 2e6);
  EXPECT_EQ(parse_quantity("2 mohm", Unit::ohm), 2e-3);
  EXPECT_EQ(parse_quantity("85 °C", Unit::kelvin), 358.15);
}

TEST(Quantity, AWrongOrAmbiguousUnitIsRefused) {
  for (const char* text : {"1m", "25uS", "", "nan", "inf", "1,5s", "s", "1e999"}) {
    EXPECT_FALSE(parse_quantity(text, Unit::second)) << text;
  }
  EXPECT_FALSE(parse_quantity("25us", Unit::siemens));
}

TEST(Quantity, IsWrittenWithAFittingPrefix) {
  EXPECT_EQ(format_quantity(25e-6, Unit::siemens), "25 uS");
  EXPECT_EQ(format_quantity(3.304e-9, Unit::joule), "3.3 nJ");
  EXPECT_EQ(format_quantity(999.7e-9, Unit::joule), "1000 nJ");
  EXPECT_EQ(format_quantity(86400, Unit::second), "1 d");
  EXPECT_EQ(format_quantity(0.5e-6, Unit::square_metre), "0.5 mm2");
  EXPECT_EQ(format_quantity(0, Unit::volt), "0 V");
}

}  // namespace
}  // namespace hdxbar
