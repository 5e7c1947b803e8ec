#!/bin/sh
# Installs what is missing from the given groups (build, test, ci), and nothing else.
set -eu

# Each row has a group, the thing to look for (a command, a header or another file), and then its
# packages under apt, dnf, pacman, apk and brew. Commas separate packages, and "-" means none.
needs() {
    cat <<TABLE
build compiler     gcc,libc6-dev  gcc                gcc           gcc,musl-dev      -
build pkg-config   pkg-config     pkgconf-pkg-config pkgconf       pkgconf           pkgconf
build curses       libncurses-dev ncurses-devel      ncurses       ncurses-dev       ncurses
test  cmocka.h     libcmocka-dev  libcmocka-devel    cmocka        cmocka-dev        cmocka
test  python3      python3        python3            python        python3           python
test  tmux         tmux           tmux               tmux          tmux              tmux
test  prove        perl           perl-Test-Harness  perl          perl-utils        perl
test  screen       screen         screen             screen        screen            screen
test  bash         bash           bash               bash          bash              bash
ci    zsh          zsh            zsh                zsh           zsh               zsh
ci    fish         fish           fish               fish          fish              fish
ci    mandoc       mandoc         mandoc             -             mandoc            mandoc
ci    gcc          gcc            gcc                gcc           gcc               gcc
ci    clang        clang          clang              clang         clang             llvm
ci    clang-format clang-format   clang-tools-extra  clang         clang-extra-tools clang-format
ci    clang-tidy   clang-tidy     clang-tools-extra  clang         clang-extra-tools llvm
ci    flake8       flake8         python3-flake8     flake8        py3-flake8        flake8
ci    mypy         mypy           python3-mypy       mypy          py3-mypy          mypy
ci    node         nodejs         nodejs             nodejs        nodejs            node
ci    eslint       eslint         -                  eslint        -                 eslint
ci    luacheck     lua-check      -                  luacheck      luacheck          luacheck
ci    lua          lua5.1         lua                lua           lua5.1            lua
ci    love         love           love               love          love              -
ci    egl          libegl1,libgl1,libgl1-mesa-dri mesa-libEGL,mesa-dri-drivers mesa - -
ci    pygame       python3-pygame python3-pygame     python-pygame py3-pygame        -
ci    sshd         openssh-server openssh-server     openssh       openssh-server    openssh
ci    ssh          openssh-client openssh-clients    openssh       openssh-client    openssh
ci    qemu-aarch64 qemu-user      qemu-user          qemu-user     qemu-aarch64      -
ci    aarch64-linux-gnu-gcc gcc-aarch64-linux-gnu gcc-aarch64-linux-gnu aarch64-linux-gnu-gcc - -
ci    /usr/aarch64-linux-gnu/include/stdio.h libc6-dev-arm64-cross - aarch64-linux-gnu-glibc - -
TABLE
}

has_command() {
    PATH="$PATH:/usr/sbin:/sbin" command -v "$1" > /dev/null 2>&1
}

has_header() {
    # shellcheck disable=SC2086 # CC and CPPFLAGS may hold several words
    printf '#include <%s>\n' "$1" | ${CC:-cc} ${CPPFLAGS:-} -E - > /dev/null 2>&1
}

is_present() {
    case $1 in
    compiler) has_header stdio.h ;;
    # The curses that comes with macOS is too old.
    curses) if [ "$manager" = brew ]; then brew list ncurses > /dev/null 2>&1; else has_header curses.h; fi ;;
    egl) PATH="$PATH:/usr/sbin:/sbin" ldconfig -p 2> /dev/null | grep -q libEGL_mesa ;;
    pygame) python3 -c 'import pygame' > /dev/null 2>&1 || /usr/bin/python3 -c 'import pygame' > /dev/null 2>&1 ;;
    /*) [ -e "$1" ] ;;
    *.h) has_header "$1" || pkg-config --exists "${1%.h}" 2> /dev/null ;;
    *) has_command "$1" ;;
    esac
}

# Prints a line for each thing that the groups lack: its name, then its packages.
missing() {
    needs | while read -r group need apt dnf pacman apk brew; do
        case " $* " in *" $group "*) ;; *) continue ;; esac
        if is_present "$need" < /dev/null; then continue; fi
        case $manager in
        apt-get) echo "$need $apt" ;;
        dnf) echo "$need $dnf" ;;
        pacman) echo "$need $pacman" ;;
        apk) echo "$need $apk" ;;
        brew) echo "$need $brew" ;;
        *) echo "$need -" ;;
        esac
    done
}

fail() {
    echo "deps: $*" >&2
    exit 1
}

as_root() {
    if [ "$(id -u)" = 0 ]; then
        "$@"
    elif has_command sudo; then
        sudo "$@"
    elif has_command doas; then
        doas "$@"
    else
        fail "neither sudo nor doas is installed; ask root to run: $*"
    fi
}

install_packages() {
    echo "deps: installing $*"
    case $manager in
    apt-get)
        # The lists may be stale or absent; one broken source among them is no reason to stop.
        set -- env DEBIAN_FRONTEND=noninteractive apt-get install -y -q --no-install-recommends "$@"
        (as_root apt-get update -q) 2> /dev/null || true
        as_root "$@"
        ;;
    dnf) as_root dnf install -y "$@" ;;
    pacman) as_root pacman -S --needed --noconfirm "$@" ;;
    apk) as_root apk add --update-cache "$@" ;;
    brew) brew install "$@" ;;
    esac
}

# A system may have several. The last one that is found is used.
manager=
for candidate in brew apk pacman dnf apt-get; do
    if has_command $candidate; then manager=$candidate; fi
done

packages=$(missing "$@" | cut -d ' ' -f 2 | tr ',' '\n' | sed '/^-$/d' | sort -u)
if [ -n "$packages" ]; then
    # shellcheck disable=SC2086 # one word for each package
    install_packages $packages
fi

lacking=$(missing "$@" | cut -d ' ' -f 1 | tr '\n' ' ')
[ -z "$lacking" ] || fail "please install these by hand: ${lacking% }"
