#pragma once
#include <cstdlib>
#define TUNE(name, value)                                          \
  ([]() -> size_t {                                                \
    static size_t v = getenv(name) ? atol(getenv(name)) : (value); \
    return v;                                                      \
  }())
