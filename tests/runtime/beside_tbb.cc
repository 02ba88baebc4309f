// usage: beside_tbb LIBRARY before|after. This host uses oneTBB itself, and loads Foothill before
// or after it forks. The child prints how many threads its operators would get.
#include <dlfcn.h>
#include <oneapi/tbb/parallel_for.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <thread>

#include "foothill/info.h"

int main(int /*argc*/, char** argv) {
  std::thread([] { tbb::parallel_for(0, 64, [](int /*index*/) {}); }).join();
  if (argv[2][0] == 'b') dlopen(argv[1], RTLD_NOW);
  if (fork() == 0) {
    void* get_info = dlsym(dlopen(argv[1], RTLD_NOW), "_ZN8foothill7GetInfoEv");
    std::printf("%d\n", reinterpret_cast<decltype(&foothill::GetInfo)>(get_info)().threads);
    return 0;
  }
  wait(nullptr);
}
