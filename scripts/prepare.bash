# shellcheck shell=bash
# What the scripts share: getting packages, and configuring the build.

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

# add_cuda [DRIVER GPU...] takes what scripts/choose-cuda chooses, unless a build with it has failed.
add_cuda() {
  local architectures obstacle
  { read -r cuda_compiler && read -r architectures && read -r obstacle; } < <("$root/scripts/choose-cuda" "$@")
  if [[ -n $cuda_compiler && -f $build/cuda-failed && $(<"$build/cuda-failed") == "$("$cuda_compiler" --version)" ]]; then
    cuda_compiler='' obstacle="the CUDA build failed. To try it again, delete build/cuda-failed and run scripts/run"
  fi
  if [[ -n $cuda_compiler ]]; then
    options+=(-DVOXSCOPE_CUDA=ON "-DCMAKE_CUDA_COMPILER=$cuda_compiler" "-DCMAKE_CUDA_ARCHITECTURES=$architectures")
  else
    say "this build has the CPU backend only: $obstacle"
    options+=(-DVOXSCOPE_CUDA=OFF "-DVOXSCOPE_WHY_NO_CUDA=$obstacle")
  fi
}

# configure PRESET [OPTION...] sets $build and any $cuda_compiler, and runs CMake unless it last ran with
# the same options.
configure() {
  local preset=$1 options=("${@:2}")
  build=$root/build
  cuda_compiler=
  [[ $preset == default ]] || build+=-$preset
  case $preset in
    default) add_cuda ;;
    # A package is for the oldest driver, and so for CUDA 12, and for every GPU.
    package) add_cuda 525 70 75 80 86 89 90 100 120 ;;
  esac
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
