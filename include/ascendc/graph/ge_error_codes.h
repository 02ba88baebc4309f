// Host code includes this by name.
#include "ascendc/graph/types.h"
