// Declares families::kRope and the others that amalgam/table.h lists. Each one's table is in microkernels/.
#pragma once

#include "amalgam/table.h"
#include "dispatch/family.h"

namespace weebill {

#define WEEBILL_DECLARE_FAMILY(Name, Table, ...) \
  struct Table;                                  \
  namespace families {                           \
  extern const Family<Table> k##Name;            \
  }
WEEBILL_FAMILIES(WEEBILL_DECLARE_FAMILY)
#undef WEEBILL_DECLARE_FAMILY

}  // namespace weebill
