# shellcheck shell=bash
# What scripts/run and scripts/test share: getting packages and nvcc, and configuring the build.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/voxscope

say() { echo "voxscope: $*" >&2; }

# Whether the environment of environment.yml is active.
in_conda() { [[ -f ${CONDA_PREFIX:-/nonexistent}/include/imgui.h ]]; }

apt_get() {
  local sudo=()
  ((EUID == 0)) || sudo=(sudo)
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=300 "$@"
}

# Installs whatever is missing from the named lists in scripts/packages.
install_packages() {
  in_conda && return
  if ! command -v apt-get >/dev/null; then
    say "this is not Debian, so no packages are installed; docs/install.md shows how to get them with conda"
    return
  fi
  local list missing
  mapfile -t missing < <(
    for list; do grep '^[^#]' "$root/scripts/packages/$list.txt"; done |
      grep -vxFf <(dpkg-query -W -f '${db:Status-Status} ${Package}\n' | sed -n 's/^installed //p'))
  ((${#missing[@]} > 0)) || return 0
  if ((EUID != 0)) && ! command -v sudo >/dev/null; then
    say "packages are missing and there is no sudo; as root, run: apt-get install ${missing[*]}"
    exit 1
  fi
  say "installing ${missing[*]}"
  # One dead third-party source fails the update, although Debian's own lists have arrived.
  apt_get update || true
  apt_get install -y --no-install-recommends "${missing[@]}"
}

# Debian keeps ImGui's backends under /usr/share/doc, which slim images leave out.
add_imgui_backends() {
  local backends=usr/share/doc/libimgui-dev/examples/backends version
  if in_conda || [[ -f /$backends/imgui_impl_glfw.cpp ]]; then return; fi
  version=$(dpkg-query -W -f '${Version}' libimgui-dev 2>/dev/null) || return 0
  local folder=$cache/imgui-$version
  if [[ ! -f $folder/$backends/imgui_impl_glfw.cpp ]]; then
    mkdir -p "$folder"
    (
      cd "$folder" || exit
      apt-get -q download libimgui-dev || { apt_get update && apt-get -q download libimgui-dev; }
      dpkg -x libimgui-dev_*.deb .
    )
  fi
  options+=("-DImGui_BACKEND_SOURCE_DIR=$folder/$backends")
}

# Prints the first nvcc of CUDA 12 or later.
find_nvcc() {
  local nvcc
  for nvcc in "${CUDACXX:-}" nvcc /usr/local/cuda/bin/nvcc "$cache/cuda/bin/nvcc"; do
    if [[ $("$nvcc" --version 2>/dev/null) =~ release\ ([0-9]+) ]] && ((BASH_REMATCH[1] >= 12)); then
      command -v "$nvcc"
      return
    fi
  done
}

fetch_nvcc() {
  local client
  for client in micromamba mamba conda; do
    command -v $client >/dev/null || continue
    say "there is an NVIDIA driver but no nvcc, so $client fetches conda-forge's into $cache/cuda"
    # CUDA 12 serves more drivers and GPUs than 13. These packages use the system's own g++.
    $client create -y -p "$cache/cuda" --override-channels -c conda-forge \
      cuda-version=12 cuda-nvcc-impl cuda-cudart-static cuda-nvtx-dev && return
  done
  say "there is an NVIDIA driver but no nvcc, so this build is for the CPU. For the GPU, install the" \
    "CUDA Toolkit 12 or later, or a conda client such as micromamba, and run this again."
}

add_cuda() {
  local nvcc gpu
  gpu=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | sed -n '1s/\.//p') || gpu=
  nvcc=$(find_nvcc)
  if [[ -z $nvcc && (-n $gpu || -e /proc/driver/nvidia/version) ]]; then
    fetch_nvcc
    nvcc=$(find_nvcc)
  fi
  if [[ -z $nvcc ]]; then
    options+=(-DVOXSCOPE_CUDA=OFF)
    say "no nvcc of CUDA 12 or later was found, so this build has the CPU backend only"
    return
  fi
  options+=(-DVOXSCOPE_CUDA=ON "-DCMAKE_CUDA_COMPILER=$nvcc")
  if [[ -n $gpu && $("$nvcc" --list-gpu-arch) == *"compute_$gpu"* ]]; then
    options+=("-DCMAKE_CUDA_ARCHITECTURES=$gpu")
  fi
}

# configure PRESET [OPTION...] sets $build, and runs CMake unless it last ran with the same options.
configure() {
  local preset=$1 options=("${@:2}")
  build=$root/build
  if [[ $preset == default ]]; then add_cuda; else build+=-$preset; fi
  add_imgui_backends
  if command -v ccache >/dev/null; then options+=(-DCMAKE_{CXX,CUDA}_COMPILER_LAUNCHER=ccache); fi
  local record=$build/configured-with
  if [[ -f $build/build.ninja && -f $record && $(<"$record") == "${options[*]}" ]]; then return; fi
  cmake -S "$root" --preset "$preset" --no-warn-unused-cli "${options[@]}"
  echo "${options[*]}" >"$record"
}
