// Ascend's headers bring in more of the standard library than they need, and operators rely on
// that.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <iostream>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "ascendc/graph/operator.h"
