# shellcheck shell=bash
# What scripts/run and scripts/test share: getting packages and nvcc, and configuring the build.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/voxscope
# Tests put a pretend machine's /sys, /proc and /usr/local here.
system=${VOXSCOPE_SYSTEM_ROOT:-}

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

# find_nvcc [NEWEST [GPU]] prints the first nvcc of CUDA 12 to NEWEST that is not too new for sm_GPU.
find_nvcc() {
  local newest=${1:-99} gpu=${2:-999} nvcc
  for nvcc in "${CUDACXX:-}" nvcc "$system"/usr/local/cuda{,-*}/bin/nvcc "$cache/cuda/bin/nvcc"; do
    [[ $("$nvcc" --version 2>/dev/null) =~ release\ ([0-9]+) ]] || continue
    # CUDA 13 has dropped the GPUs before sm_75.
    if ((BASH_REMATCH[1] >= 12 && BASH_REMATCH[1] <= newest && (BASH_REMATCH[1] == 12 || gpu >= 75))); then
      command -v "$nvcc"
      return
    fi
  done
}

fetch_nvcc() {
  local client
  for client in micromamba mamba conda; do
    command -v $client >/dev/null || continue
    say "no nvcc suits this driver and GPU, so $client fetches conda-forge's into $cache/cuda"
    # CUDA 12 serves more drivers and GPUs than 13. These packages use the system's own g++.
    $client create -y -p "$cache/cuda" --override-channels -c conda-forge \
      cuda-version=12 cuda-nvcc-impl cuda-cudart-static cuda-nvtx-dev && return
  done
  return 0
}

# ask_gpu FIELD prints the first GPU's value as a whole number: 86 for compute_cap 8.6, 535 for a driver.
ask_gpu() {
  local answer
  answer=$(nvidia-smi "--query-gpu=$1" --format=csv,noheader 2>/dev/null) || return 0
  if [[ $1 == compute_cap ]]; then answer=${answer/./}; fi
  if [[ $answer =~ ^[0-9]+ ]]; then echo "${BASH_REMATCH[0]}"; fi
}

has_nvidia_hardware() {
  local device
  for device in "$system"/sys/bus/pci/devices/*; do
    grep -qs 0x10de "$device/vendor" && grep -qs ^0x03 "$device/class" && return
  done
  return 1
}

# The program repeats the reason, so it must hold no semicolon or quote, which CMake would take apart.
use_cpu() {
  say "this build has the CPU backend only: $1"
  options+=(-DVOXSCOPE_CUDA=OFF "-DVOXSCOPE_WHY_NO_CUDA=$1")
}

add_cuda() {
  local nvcc gpu driver newest=99
  gpu=$(ask_gpu compute_cap)
  driver=$(ask_gpu driver_version)
  : "${driver:=$(sed -nE '1s/.* ([0-9]{3})\.[0-9]+.*/\1/p' "$system/proc/driver/nvidia/version" 2>/dev/null || true)}"
  if ((${gpu:-999} < 70)); then
    use_cpu "the GPU is sm_$gpu, and the kernels need sm_70 or later, such as a GTX 16xx or any RTX"
    return
  elif ((${driver:-999} < 525)); then
    use_cpu "NVIDIA driver $driver is too old for CUDA 12. Install driver 525 or later, and run scripts/run again"
    return
  elif ((${driver:-999} < 580)); then
    newest=12
  fi

  nvcc=$(find_nvcc $newest "$gpu")
  if [[ -z $nvcc && -n $gpu$driver ]]; then
    fetch_nvcc
    nvcc=$(find_nvcc $newest "$gpu")
  fi
  if [[ -z $nvcc ]]; then
    local install="Install micromamba, which fetches it, or cuda-toolkit-12-9 from NVIDIA, and run scripts/run again"
    if ((newest == 12)); then
      use_cpu "driver $driver needs an nvcc of CUDA 12, since CUDA 13 needs driver 580. $install"
    elif [[ -n $gpu$driver ]]; then
      use_cpu "the GPU needs an nvcc of CUDA 12$( ((${gpu:-999} < 75)) || echo " or later"). $install"
    elif has_nvidia_hardware; then
      use_cpu "the NVIDIA GPU has no driver. Install one (nvidia-driver on Debian), reboot, and run scripts/run again"
    else
      use_cpu "no nvcc was found, and no NVIDIA GPU that would need one"
    fi
    return
  fi
  if [[ -f $build/cuda-failed && $(<"$build/cuda-failed") == "$("$nvcc" --version)" ]]; then
    use_cpu "the CUDA build failed. To try it again, delete build/cuda-failed and run scripts/run"
    return
  fi
  cuda_compiler=$nvcc
  options+=(-DVOXSCOPE_CUDA=ON "-DCMAKE_CUDA_COMPILER=$nvcc")
  if [[ -n $gpu && $("$nvcc" --list-gpu-arch) == *"compute_$gpu"* ]]; then
    options+=("-DCMAKE_CUDA_ARCHITECTURES=$gpu")
  fi
}

# configure PRESET [OPTION...] sets $build and any $cuda_compiler, and runs CMake unless it last ran with
# the same options.
configure() {
  local preset=$1 options=("${@:2}")
  build=$root/build
  cuda_compiler=
  if [[ $preset == default ]]; then add_cuda; else build+=-$preset; fi
  add_imgui_backends
  if command -v ccache >/dev/null; then options+=(-DCMAKE_{CXX,CUDA}_COMPILER_LAUNCHER=ccache); fi
  local record=$build/configured-with
  if [[ -f $build/build.ninja && -f $record && $(<"$record") == "${options[*]}" ]]; then return; fi
  rm -f "$record"
  # Given another compiler, CMake would start again by itself, and forget the other options.
  local fresh=() cached
  cached=$(sed -n 's/^CMAKE_CUDA_COMPILER:[A-Z]*=//p' "$build/CMakeCache.txt" 2>/dev/null) || true
  if [[ -n $cuda_compiler && ${cached:-$cuda_compiler} != "$cuda_compiler" ]]; then fresh=(--fresh); fi
  cmake -S "$root" --preset "$preset" --no-warn-unused-cli "${fresh[@]}" "${options[@]}" || return
  echo "${options[*]}" >"$record"
}

# configure_with_peers [OPTION...] configures the default build with the benchmark's optional peers.
configure_with_peers() {
  install_packages build test peers
  if [[ ! -d $cache/npp ]]; then
    micromamba create -qy -p "$cache/npp" --override-channels -c conda-forge --no-deps \
      libnpp-static=13.0 libnpp-dev=13.0 || say "micromamba could not fetch NPP, so it is a peer only if the toolkit has it"
  fi
  configure default -DVOXSCOPE_TESTS=ON "-DCMAKE_PREFIX_PATH=$cache/npp" "$@"
}
