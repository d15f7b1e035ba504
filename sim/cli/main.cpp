#include <unistd.h>

#include <cstdlib>
#include <iostream>

#include "sim/cli/cli.hpp"

int main(int argc, char** argv) {
  return hdxbar::run_cli({argv + 1, argv + argc}, std::cout, std::cerr, isatty(STDERR_FILENO) == 1);
}
