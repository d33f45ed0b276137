# make             builds every command into build/bin
# make nodes       builds all but tplot, for a node without libplot
# make setup       installs the packages that this needs (Debian, Ubuntu)
# make demo test test-sanitized bench fuzz lint install uninstall clean

VERSION = 0.1.0

PREFIX = /usr/local
BUILD = build
FONT = /usr/share/fonts/truetype/dejavu/DejaVuSans.ttf
FREETYPE_FLAGS = -isystem /usr/include/freetype2

FC = gfortran
CFLAGS = -O2 -g -flto=auto
WARNINGS = -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes \
	-Wmissing-prototypes -Wformat=2 -Wundef -Wvla
SOURCE_FLAGS = -std=gnu11 -D_GNU_SOURCE -DVERSION='"$(VERSION)"' -DFONT='"$(FONT)"' -Ilib \
	$(FREETYPE_FLAGS) $(CPPFLAGS)
COMPILE = $(CC) $(SOURCE_FLAGS) $(WARNINGS) $(CFLAGS)
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -Wl,--as-needed

SANITIZE = -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all

LIBS = -lpcre2-8 -lyajl -lz -lm -pthread
PLOT_LIBS = -lplot -lfreetype -lpng

# What the build needs: a header, and the package that has it.
NEEDS = stdio.h:libc6-dev zlib.h:zlib1g-dev pcre2.h:libpcre2-dev yajl/yajl_parse.h:libyajl-dev
PLOT_NEEDS = plot.h:libplot-dev png.h:libpng-dev ft2build.h:libfreetype-dev $(FONT):fonts-dejavu-core
PACKAGES = gcc sysstat tzdata locales procps $(foreach need,$(NEEDS) $(PLOT_NEEDS),$(lastword $(subst :, ,$(need))))

BIN = $(BUILD)/bin
objects = $(patsubst %.c,$(BUILD)/%.o,$(wildcard $(1:%=lib/%/*.c)))
LIBRARY = $(BUILD)/libtelemetry.a
PLOT_OBJECTS = $(call objects,plot)
COMMANDS = $(patsubst cmd/%.c,$(BIN)/%,$(wildcard cmd/*.c)) $(patsubst cmd/%,$(BIN)/%,$(wildcard cmd/*.sh))
PRELOAD = $(BUILD)/libexec/telemetry/line_buffer.so
PROCMON_LIBRARIES = $(BUILD)/lib/libprocmon.so $(BUILD)/lib/libprocmon.a
PROCMON_INCLUDES = $(addprefix $(BUILD)/include/procmon.,h f90 $(if $(shell command -v $(FC)),mod))
FOR_JOBS = $(PRELOAD) $(PROCMON_LIBRARIES) $(PROCMON_INCLUDES)
SHELL_PARTS = $(patsubst lib/shell/%,$(BUILD)/libexec/telemetry/%,$(wildcard lib/shell/*.sh))
UNIT_TESTS = $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*.c))
HELPERS = $(patsubst %.c,$(BUILD)/%,$(wildcard tests/helpers/*.c))

all: $(COMMANDS) $(SHELL_PARTS) $(FOR_JOBS)
nodes: $(filter-out %/tplot,$(COMMANDS)) $(SHELL_PARTS) $(FOR_JOBS)

require = for need in $(1); do \
		{ [ -f $${need%:*} ] || $(CC) $(SOURCE_FLAGS) -DPCRE2_CODE_UNIT_WIDTH=8 -E -include $${need%:*} -x c /dev/null; } >/dev/null 2>&1 || \
		{ echo "$${need%:*} is missing: install $${need\#*:}, or run 'make setup'" >&2; exit 1; }; \
	done; mkdir -p $(@D); touch $@

# With "make -j setup demo", nothing is built before the packages are there.
$(BUILD)/has-needs: | $(filter setup,$(MAKECMDGOALS))
	@command -v $(firstword $(CC)) >/dev/null || { echo "$(CC) is missing: install gcc, or run 'make setup'" >&2; exit 1; }
	@$(call require,$(NEEDS))
$(BUILD)/has-plot-needs: | $(BUILD)/has-needs
	@$(call require,$(PLOT_NEEDS))
$(PLOT_OBJECTS) $(BUILD)/cmd/tplot.o: | $(BUILD)/has-plot-needs

$(BUILD)/%.o: %.c Makefile | $(BUILD)/has-needs
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c -o $@ $<

# Link-time optimization would move the font away from the code that names it.
$(BUILD)/lib/plot/font.o: COMPILE += -fno-lto

$(LIBRARY): $(call objects,base series formats analysis process collect)
	rm -f $@ && $(AR) rcs $@ $^

$(BIN)/tplot: $(BUILD)/cmd/tplot.o $(PLOT_OBJECTS) $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(PLOT_LIBS) $(LIBS)

# These go into other people's programs, so CFLAGS, which may have sanitizers, stay out of them.
$(BUILD)/pic/%.o: lib/%.c Makefile | $(BUILD)/has-needs
	@mkdir -p $(@D)
	$(CC) $(SOURCE_FLAGS) $(WARNINGS) -O2 -fPIC -fvisibility=hidden -ffunction-sections -fdata-sections \
		-MMD -MP -c -o $@ $<

$(PRELOAD): lib/preload/line_buffer.c | $(BUILD)/has-needs
	@mkdir -p $(@D)
	$(CC) $(WARNINGS) -O2 -shared -fPIC $(LDFLAGS) -o $@ $<

# Of base, only the functions that are called go in: none of those prints or exits.
PROCMON_OBJECTS = $(patsubst %,$(BUILD)/pic/%.o,$(addprefix base/,clock number output text) \
	$(addprefix process/,cgroup machine proc process row) \
	$(addprefix preload/,blocks diary interface monitor resident settings))

$(BUILD)/lib/libprocmon.so: $(PROCMON_OBJECTS) $(BUILD)/pic/preload/endings.o $(BUILD)/pic/preload/namespaces.o
	@mkdir -p $(@D)
	$(CC) -shared $(LDFLAGS) -Wl,-soname,$(@F),--gc-sections,-z,nodelete,-z,now,-z,defs -o $@ $^ -pthread -ldl

# As one object, whose inner names cannot clash with a program's.
$(BUILD)/lib/libprocmon.a: $(PROCMON_OBJECTS)
	@mkdir -p $(@D)
	$(CC) -r -nostdlib -Wl,--gc-sections,--gc-keep-exported -o $(BUILD)/pic/procmon.o $^
	objcopy --localize-hidden --strip-unneeded $(BUILD)/pic/procmon.o
	rm -f $@ && $(AR) rcs $@ $(BUILD)/pic/procmon.o

$(BUILD)/include/%: lib/preload/%
	install -D -m 644 $< $@

$(BUILD)/include/procmon.mod: $(BUILD)/include/procmon.f90
	cd $(@D) && $(FC) -fsyntax-only $(<F) && touch $(@F)

$(BUILD)/libexec/telemetry/%.sh: lib/shell/%.sh
	install -D -m 644 $< $@

$(BUILD)/lib/analysis/page.o: lib/analysis/page.css

$(BIN)/%.sh: cmd/%.sh Makefile
	@mkdir -p $(@D)
	sed 's/@VERSION@/$(VERSION)/' $< >$@ && chmod +x $@

$(BIN)/%: $(BUILD)/cmd/%.o $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(LIBS)

$(UNIT_TESTS) $(HELPERS) $(BUILD)/examples/workload: %: %.o $(PLOT_OBJECTS) $(LIBRARY)
	$(LINK) -o $@ $^ $(PLOT_LIBS) $(LIBS)

setup:
	@tests/install-packages $(PACKAGES)

demo: all $(BUILD)/examples/workload
	$(BIN)/start_telemetry_run.sh --out $(BUILD)/demo --phase '^(loading|solving|waiting|saving)' --step iteration \
		-- $(BUILD)/examples/workload
	@set -- $(abspath $(BUILD))/demo/*; shift $$(($$# - 1)); ls "$$1"/plots/*.png "$$1"/report.html

test: all $(UNIT_TESTS) $(HELPERS)
	@tests/run $(BUILD) '$(TESTS)'

bench: all $(HELPERS)
	@tests/install-packages hyperfine time linux-perf mawk ripgrep gnuplot-nox python3-pandas python3-matplotlib
	@tests/bench/run $(BUILD) $(PARTS)

# Each fuzzer runs for FUZZ_SECONDS. READERS names some, as the folders of tests/fixtures do.
FUZZ_SECONDS = 120
fuzz:
	@tests/install-packages clang libclang-rt-dev
	$(MAKE) BUILD=$(BUILD)/fuzz CC=clang CFLAGS='$(SANITIZE) -fsanitize=fuzzer-no-link' \
		CPPFLAGS=-DLARGE_BUFFER=8192 $(BUILD)/fuzz/fuzzer
	@tests/fuzz/run $(BUILD)/fuzz $(FUZZ_SECONDS) $(READERS)

$(BUILD)/fuzzer: $(BUILD)/tests/fuzz/readers.o $(PLOT_OBJECTS) $(LIBRARY)
	$(LINK) -fsanitize=fuzzer -o $@ $^ $(PLOT_LIBS) $(LIBS)

test-sanitized:
	$(MAKE) BUILD=$(BUILD)/sanitized CFLAGS='$(SANITIZE)' test

# The examples include procmon.h as users do.
lint: SOURCE_FLAGS += -Ilib/preload
C_FILES = $(wildcard cmd/*.c lib/*/*.c tests/*/*.c examples/*.c)
lint:
	@clang-format --dry-run --Werror $(C_FILES) $(wildcard lib/*/*.h tests/*/*.h)
	@$(CC) -fsyntax-only $(SOURCE_FLAGS) $(WARNINGS) -Werror $(C_FILES)
	@printf '%s\n' $(C_FILES) | xargs -P "$$(nproc)" -I FILE clang-tidy --quiet FILE -- $(SOURCE_FLAGS) $(WARNINGS)
	shellcheck cmd/*.sh lib/shell/*.sh tests/*.sh tests/script/*.sh tests/bench/parts/*.sh tests/run tests/*/run tests/install-packages \
		tests/stand-in/* .ci/run
	mandoc -Tlint -Wwarning man/*

install: all
	install -d "$(DESTDIR)$(PREFIX)/bin" "$(DESTDIR)$(PREFIX)/share/doc/telemetry"
	install -m 755 $(COMMANDS) "$(DESTDIR)$(PREFIX)/bin"
	install -D -m 644 -t "$(DESTDIR)$(PREFIX)/libexec/telemetry" $(PRELOAD) $(SHELL_PARTS)
	install -D -m 644 -t "$(DESTDIR)$(PREFIX)/lib" $(PROCMON_LIBRARIES)
	install -D -m 644 -t "$(DESTDIR)$(PREFIX)/include" $(PROCMON_INCLUDES)
	install -m 644 README.md LICENSE NOTICE "$(DESTDIR)$(PREFIX)/share/doc/telemetry"
	for page in man/*.[1357]; do \
		install -D -m 644 $$page "$(DESTDIR)$(PREFIX)/share/man/man$${page##*.}/$${page#man/}" || exit; \
	done

uninstall:
	for command in $(notdir $(COMMANDS)); do rm -f "$(DESTDIR)$(PREFIX)/bin/$$command"; done
	for page in man/*.[1357]; do rm -f "$(DESTDIR)$(PREFIX)/share/man/man$${page##*.}/$${page#man/}"; done
	for file in lib/libprocmon.so lib/libprocmon.a include/procmon.h include/procmon.f90 include/procmon.mod; do \
		rm -f "$(DESTDIR)$(PREFIX)/$$file"; \
	done
	rm -rf "$(DESTDIR)$(PREFIX)/share/doc/telemetry" "$(DESTDIR)$(PREFIX)/libexec/telemetry"

clean:
	rm -rf $(BUILD)

.PHONY: all nodes setup demo test test-sanitized bench fuzz lint install uninstall clean
.SECONDARY:
.DELETE_ON_ERROR:
-include $(wildcard $(C_FILES:%.c=$(BUILD)/%.d) $(BUILD)/pic/*/*.d)
