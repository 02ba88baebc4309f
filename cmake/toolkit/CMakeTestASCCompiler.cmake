# CMake asks for this file. The compiler is the tree's own, so there is nothing to try.
