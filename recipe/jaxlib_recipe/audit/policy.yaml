# The audit's rules. Names and sonames are regular expressions that must match in full.
# Each vendor adds its own, as `audit_rules`.

# Sonames that the operating system provides.
system: 'ld-linux.*|lib(c|m|dl|rt|pthread|util)\.so\.\d+'
macos_system: '/usr/lib/.*|/System/Library/.*'
windows_system: '(advapi32|bcrypt|crypt32|dbghelp|iphlpapi|kernel32|normaliz|ntdll|ole32|oleaut32|psapi|secur32|shell32|shlwapi|user32|version|winmm|ws2_32|api-ms-win-core-.*)\.dll'

# Soname: the packages that provide it. One of them must be a dependency.
providers:
  'libgcc_s\.so\.1': [libgcc, libgcc-ng]
  'libstdc\+\+\.so\.6': [libstdcxx, libstdcxx-ng]
  'libgomp\.so\.1': [_openmp_mutex, libgomp, libgcc]
  'libz\.so\.1': [libzlib]
  'lib(ssl|crypto)\.so.*': [openssl]
  'libdnnl\.so.*': [onednn]
  'libre2\.so.*': [libre2-11]
  'libflatbuffers\.so.*': [flatbuffers]
  'libc\+\+.*\.dylib': [libcxx]
  'libz\..*dylib': [libzlib]
  'lib(ssl|crypto)\..*dylib': [openssl]
  'python3\d*t?\.dll': [python]
  '(vcruntime|msvcp)140(_\w+)?\.dll': [vc14_runtime, vs2015_runtime]
  '(ucrtbase|api-ms-win-crt-.*)\.dll': [ucrt]

# A second copy of these in the process aborts it, so they must be linked in statically.
must_be_static: 'lib(absl_|grpc|gpr|upb|protobuf|utf8_).*|abseil_dll\.dll'

# The oldest libstdcxx that has each symbol version. Earlier ones are in every libstdcxx on conda-forge.
libstdcxx:
  GLIBCXX_3.4.22: "6"
  GLIBCXX_3.4.23: "7"
  GLIBCXX_3.4.24: "7"
  GLIBCXX_3.4.25: "8"
  GLIBCXX_3.4.26: "9"
  GLIBCXX_3.4.27: "9"
  GLIBCXX_3.4.28: "9"
  GLIBCXX_3.4.29: "11"
  GLIBCXX_3.4.30: "12"
  GLIBCXX_3.4.31: "13"
  GLIBCXX_3.4.32: "13"
  GLIBCXX_3.4.33: "14"
  GLIBCXX_3.4.34: "15"
  GLIBCXX_3.4.35: "16"
  CXXABI_1.3.11: "7"
  CXXABI_1.3.12: "9"
  CXXABI_1.3.13: "11"
  CXXABI_1.3.14: "13"
  CXXABI_1.3.15: "14"

# Nothing like these may be installed at run time.
build_only: '.*-(dev|static)(_.*)?|(gcc|gxx|clang|clangxx)(_.*)?'

# What Bazel and pip layouts leave anywhere in an RPATH entry.
rpath_leftovers: '_solib_|\.runfiles'

# Pieces of conda-build's and rattler-build's folder names.
build_paths: [_h_env_placehold, host_env_placehold, /_build_env/, /conda-bld/]
