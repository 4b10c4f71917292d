# shellcheck shell=bash
# Shared by the other scripts and by .ci/run. It installs what is missing, and builds.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
conda_prefix=$root/build-deps

# What each purpose needs, as Debian's packages and as conda-forge's.
apt_packages() {
  case $1 in
  build) echo g++ cmake ninja-build llvm-22-dev libcli11-dev libfmt-dev doctest-dev zlib1g-dev \
    libzstd-dev libarchive-dev liblzma-dev libbz2-dev nettle-dev python3 ;;
  test) echo clang-22 clang-tools-22 lld-22 git make patch ;;
  ci) echo clang-format-22 clang-tidy-22 shellcheck flake8 mypy chromium chromium-driver \
    fonts-dejavu-core python3-jsonschema zsh groff-base dpkg-dev file pre-commit python3-venv \
    neovim ;;
  esac
}
conda_packages() {
  case $1 in
  build) echo cxx-compiler c-compiler binutils cmake ninja llvmdev=22 cli11 fmt doctest zlib \
    zstd libarchive libxml2-devel python ;;
  test) echo clang=22 clang-tools=22 lld=22 llvm-tools=22 git make patch ;;
  ci) echo shellcheck flake8 mypy pre-commit ;;
  # The sysroot sets the oldest C library that the program runs with. GCC has to be no older than
  # the one that built conda-forge's LLVM.
  portable) echo gcc_linux-64=14 gxx_linux-64=14 sysroot_linux-64=2.28 cmake ninja llvmdev=22 cli11 \
    fmt zlib zstd-static liblzma-static bzip2 libarchive libopenssl-static libxml2-devel python pip \
    scikit-build-core auditwheel patchelf ;;
  packaging) echo scikit-build-core actionlint ;; # Debian 12 has neither.
  esac
}

say() { echo "gcnregs: $*" >&2; }

as_root() {
  if [[ $EUID -eq 0 ]]; then "$@"; else sudo "$@"; fi
}

apt_has_llvm() { [[ $(apt-cache policy llvm-22-dev) == *Candidate:\ [0-9]* ]]; }

# Fails if this is no Debian or Ubuntu, or one without LLVM 22.
install_with_apt() {
  command -v apt-get >/dev/null || return 1
  local package missing=()
  for package in $(apt_packages "$1"); do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  say "installing with apt-get: ${missing[*]}"
  as_root apt-get update -qq >&2 </dev/null || return 1
  apt_has_llvm || {
    say "apt has no LLVM 22 here; Debian 12 has it in the suite bookworm-security"
    return 1
  }
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    "${missing[@]}" >&2 </dev/null
}

# Takes a purpose, and the folder to install in.
install_from_conda_forge() {
  local conda action=install packages
  [[ ! -e $2/.has-$1 ]] || return 0
  conda=$(command -v micromamba || command -v mamba || command -v conda) || return 1
  read -ra packages <<<"$(conda_packages "$1")"
  say "installing from conda-forge into $2: ${packages[*]}"
  [[ -d $2 ]] || action=create
  "$conda" "$action" -y -q -p "$2" --override-channels -c conda-forge \
    "${packages[@]}" >&2 </dev/null || return 1
  touch "$2/.has-$1"
}

install_with_conda() {
  install_from_conda_forge "$1" "$conda_prefix" || return 1
  export PATH=$conda_prefix/bin:$PATH CMAKE_PREFIX_PATH=$conda_prefix
}

# Takes purposes: build, test, ci. Once conda-forge has been used, it is used for all of them.
install_for() {
  local purpose
  for purpose in "$@"; do
    [[ ! -d $conda_prefix ]] && install_with_apt "$purpose" && continue
    install_with_conda "$purpose" && continue
    say "could not install what is needed. Install these yourself, and use cmake directly:"
    say "  Debian's names: $(apt_packages "$purpose")"
    say "  conda-forge's:  $(conda_packages "$purpose")"
    exit 2
  done
}

# Takes a preset, its folder, and arguments for the build. It is quiet if there is nothing to do.
build() {
  local preset=$1 folder=$root/$2
  shift 2
  if [[ ! -e $folder/build.ninja && ! -e $folder/Makefile ]]; then
    say "building in $folder; the first time takes about three minutes on two cores"
    cmake -S "$root" --preset "$preset" -G Ninja --log-level=WARNING >&2
  fi
  cmake --build "$folder" "$@" </dev/null |
    { grep --line-buffered -v -e 'no work to do' -e 'Re-checking globbed' || true; } >&2
}
