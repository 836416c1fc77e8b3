#include <dlfcn.h>

#include <filesystem>
#include <fstream>
#include <thread>

// A swap that blocks as a hidden window's does, while the working folder has a file "hide". It then makes a
// file "held".
extern "C" [[gnu::visibility("default")]] void glfwSwapBuffers(void* window) {  // NOLINT(*-identifier-naming)
  if (std::filesystem::exists("hide")) std::ofstream("held").flush();
  while (std::filesystem::exists("hide")) std::this_thread::sleep_for(std::chrono::milliseconds(10));
  reinterpret_cast<void (*)(void*)>(dlsym(RTLD_NEXT, "glfwSwapBuffers"))(window);
}
