// Declares kF32Gemm, kRope and the other families of amalgam/table.h. Each one's table is in microkernels/.
#pragma once

#include "amalgam/table.h"
#include "dispatch/family.h"

namespace weebill {

#define WEEBILL_DECLARE_FAMILY(Name, Table, ...) \
  struct Table;                                  \
  extern const Family<Table> k##Name;
WEEBILL_FAMILIES(WEEBILL_DECLARE_FAMILY)
#undef WEEBILL_DECLARE_FAMILY

}  // namespace weebill
