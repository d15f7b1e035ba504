# Compilers and libraries for those without root; see docs/installing.md.
name: hdxbar
channels: [conda-forge, nodefaults]
dependencies:
  - c-compiler
  - cxx-compiler
  - cmake >=3.22
  - ninja
  - ccache
  - curl
  - xz
  - eigen >=3.4
  - fast_float
  - fmt >=9
  - hdf5 =*=nompi*
  - libarchive
  - libboost-devel >=1.81
  - libcurl
  - libdeflate
  - libhwy >=1.0.3
  - libmatio
  - libutf8proc
  - tbb-devel
  - tomlplusplus >=3.3
  - xxhash
  - python >=3.11
  - pip
