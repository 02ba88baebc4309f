/* The C library's header defines assert anew each time, which would undo the kernels' own. */
#pragma GCC system_header
#include_next <assert.h>

#ifdef FOOTHILL_KERNEL_ASSERT
#undef assert
#ifdef NDEBUG
#define assert(...) FoothillAssert()
#else
#define assert(...) FOOTHILL_KERNEL_ASSERT(__VA_ARGS__)
#endif
#endif
