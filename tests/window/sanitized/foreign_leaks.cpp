// Linked into the window under AddressSanitizer, so that the leaks it reports are voxscope's own.

// NOLINTBEGIN(*-reserved-identifier, readability-identifier-naming): the names are libc's and the
// sanitizer's.
extern "C" {

/// Mesa keeps memory in globals, which would count as lost once its driver was unloaded.
[[gnu::visibility("default")]] int dlclose(void* /*library*/) { return 0; }

/// GCC 12's leak check can misread the thread-local storage of a loaded driver, and then crashes.
[[gnu::visibility("default")]] const char* __asan_default_options() { return "intercept_tls_get_addr=0"; }

/// Qt, behind OpenCV's plain window, never frees its connection to the desktop.
[[gnu::visibility("default")]] const char* __lsan_default_suppressions() { return "leak:libdbus-1.so"; }
}
// NOLINTEND(*-reserved-identifier, readability-identifier-naming)
