# Everything that building and testing needs, from conda-forge, for systems other than Debian 12.
# See docs/install.md.
name: voxscope
channels:
  - conda-forge
  - nodefaults
dependencies:
  - c-compiler
  - cxx-compiler
  - cmake >=3.25
  - ninja
  - pkg-config
  - pip
  - cuda-version=12  # CUDA 13 needs driver 580
  - cuda-nvcc
  - cuda-cudart-dev
  - cuda-cudart-static
  - cuda-nvtx-dev
  - libcufft-dev
  - bzip2
  - cli11
  - dbus
  - ffmpeg
  - flatbuffers
  - fmt
  - glew
  - glfw
  - imgui
  - libgl-devel
  - libglu
  - libheif
  - libiconv
  - libjpeg-turbo
  - libopencv=4
  - libtiff
  - nlohmann_json
  - openexr
  - pugixml
  - tbb-devel
  - xorg-libx11
  - xorg-xorgproto
  - yaml-cpp
  - zlib
  - gmock
  - gtest
  - py-opencv
  - scikit-image
  - tifffile
