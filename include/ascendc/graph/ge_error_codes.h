// Host code includes this by name.
#include "types.h"
