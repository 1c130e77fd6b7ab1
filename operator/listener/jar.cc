#include "operator/listener/jar.h"

namespace spark_operator::listener {

std::string_view JarInBase64() {
  return
#include "operator/listener/jar.inc"
      ;
}

}  // namespace spark_operator::listener
