#include <cstddef>

#include "xla/ffi/api/ffi.h"

namespace ffi = xla::ffi;
using Floats = ffi::Buffer<ffi::F32>;

// out = a * x + y
static ffi::Error Compute(float a, Floats x, Floats y, ffi::Result<Floats> out) {
  if (x.element_count() != out->element_count() || y.element_count() != out->element_count()) {
    return ffi::Error::InvalidArgument("x, y and the result must have one size");
  }
  for (std::size_t i = 0; i < x.element_count(); ++i) {
    out->typed_data()[i] = a * x.typed_data()[i] + y.typed_data()[i];
  }
  return ffi::Error::Success();
}

XLA_FFI_DEFINE_HANDLER_SYMBOL(Axpy, Compute,
                              ffi::Ffi::Bind().Attr<float>("a").Arg<Floats>().Arg<Floats>().Ret<Floats>());
