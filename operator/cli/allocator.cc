// Sets up jemalloc, which the optimised build links. JSON trees are many small blocks, on which glibc's malloc is slow.

#include <malloc.h>

extern "C" {

// One thread does the work, and huge pages would add megabytes to an idle operator.
const char* malloc_conf = "narenas:1,thp:never";

// conda-forge's jemalloc lacks this function, and its free cannot take a block from glibc's.
void* aligned_alloc(size_t alignment, size_t size) noexcept { return memalign(alignment, size); }
}
