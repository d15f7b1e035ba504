# What scripts/build-wheel builds with. Only C libraries are taken ready-made, since conda-forge's
# C++ libraries need a newer libstdc++ than a manylinux system has.
channels: [conda-forge, nodefaults]
dependencies:
  - gxx_linux-64 =16
  - sysroot_linux-64 =2.28
  - ccache
  - ninja
  - patchelf
  - eigen =3.4
  - hdf5 =*=nompi*
  - libarchive =*=lgpl* # The other builds bring in LZO, which is under the GPL.
  - libcurl =8.20 # Later builds bring in ICU, which is C++.
  - libdeflate
  - liblzma-devel
  - libmatio
  - libutf8proc
  - xxhash
  - zlib
