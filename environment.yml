# Compilers and libraries for those without root; see docs/installing.md.
name: hdxbar
channels: [conda-forge, nodefaults]
dependencies:
  - gcc >=16
  - gxx >=16
  - cmake >=4.4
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
