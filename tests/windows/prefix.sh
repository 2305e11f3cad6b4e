# Sourced: a Wine prefix in $work, for a Chinese user on a Chinese system. `windows COMMAND` runs there.
for tool in wine micromamba localedef ld; do
    command -v $tool >/dev/null || {
        echo "$tool is missing. This needs micromamba, and Debian's wine, wine64, locales and binutils." >&2
        exit 1
    }
done

# Wine takes its code page and display language from the locale, and the user's name from USER.
mkdir -p "$work/locales"
[ -d "$work/locales/zh_CN.UTF-8" ] || localedef -i zh_CN -f UTF-8 "$work/locales/zh_CN.UTF-8"
export WINEPREFIX=$work/prefix WINEDEBUG=-all WINEDLLOVERRIDES="ucrtbase=n,b;mscoree,mshtml="
windows() {
    env -u PYTHONPATH -u PYTEST_PLUGINS -u CLSI_CACHE -u CLSI_LANG \
        PYTHONIOENCODING=utf-8 USER=张老师 LOCPATH="$work/locales" LC_ALL=zh_CN.UTF-8 wine "$@" </dev/null 2>&1 | cat
}
[ -d "$WINEPREFIX" ] || windows winecfg -v win10

# Wine 8 lacks this library, from which Rust's extensions take random bytes. An older one has the same function.
library=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
if [ ! -e "$library" ]; then
    printf 'EXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$work/forward.def"
    ld -m i386pep --shared --entry 0 "$work/forward.def" -o "$library"
fi
