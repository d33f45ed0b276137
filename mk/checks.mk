# The demo, the tests, the benchmarks and the linters.

UNIT_TESTS = $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*.c))
TEST_TOOLS = $(patsubst %.c,$(BUILD)/%,$(wildcard tests/support/tools/*.c))
C_FILES = $(wildcard cmd/*.c lib/*/*.c lib/*/*/*.c tests/*/*.c tests/*/*/*.c examples/*.c)
MPI_FILES = $(wildcard tests/support/programs/mpi/*.c)
NVML_FILE = tests/support/programs/nvml/stand_in.c
SHELL_FILES = $(wildcard cmd/*.sh lib/shell/* tests/*/*.sh tests/*/*/*.sh tests/run tests/*/run) \
	tests/install-packages tests/fresh-root tests/layers tests/cluster/boot tests/cluster/with-slurm \
	tests/support/record-workloads $(wildcard tests/support/stand-in/*) examples/job.sbatch .ci/run
CLANG = 22
SANITIZE = -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all

$(UNIT_TESTS) $(TEST_TOOLS) $(BUILD)/examples/workload: %: %.o $(PLOT_OBJECTS) $(CORE)
	$(LINK) -o $@ $^ $(PLOT_LIBS) $(LIBS)

demo: all $(BUILD)/examples/workload
	$(BIN)/start_telemetry_run.sh --out $(BUILD)/demo --phase '^(loading|solving|waiting|saving)' --step iteration \
		-- $(BUILD)/examples/workload
	@ls "$(abspath $(BUILD))"/demo/latest/plots/*.png "$(abspath $(BUILD))"/demo/latest/report.html

test: all $(UNIT_TESTS) $(TEST_TOOLS)
	@PIC=$(PIC) tests/run $(BUILD) '$(TESTS)'

# The libraries have no sanitizers, so their objects are shared with the ordinary build.
test-sanitized:
	$(MAKE) BUILD=$(BUILD)/sanitized PIC=$(PIC) CFLAGS='$(SANITIZE)' test

# Builds and installs the last commit as a user would, and tries what is installed.
test-install: dist
	@tests/install-packages clang-$(CLANG) git pkgconf busybox-static
	@CLANG=clang-$(CLANG) tests/install/run $(BUILD)/$(NAME).tar.gz

bench: all $(TEST_TOOLS)
	@tests/install-packages hyperfine time linux-perf mawk ripgrep gnuplot-nox python3-pandas python3-matplotlib
	@tests/bench/run $(BUILD) $(PARTS)

# Each fuzzer runs for FUZZ_SECONDS. READERS names some, as the folders of tests/fixtures do.
FUZZ_SECONDS = 120
fuzz:
	@tests/install-packages clang-$(CLANG) libclang-rt-$(CLANG)-dev
	$(MAKE) BUILD=$(BUILD)/fuzz CC=clang-$(CLANG) CFLAGS='$(SANITIZE) -fsanitize=fuzzer-no-link' \
		CPPFLAGS=-DLARGE_BUFFER=8192 $(BUILD)/fuzz/fuzzer
	@tests/fuzz/run $(BUILD)/fuzz $(FUZZ_SECONDS) $(READERS)

$(BUILD)/fuzzer: $(BUILD)/tests/fuzz/readers.o $(PLOT_OBJECTS) $(CORE)
	$(LINK) -fsanitize=fuzzer -o $@ $^ $(PLOT_LIBS) $(LIBS)

# The examples include the public headers as users do.
lint: SOURCE_FLAGS += -Ilib/api -Ilib/preload
lint:
	@clang-format-$(CLANG) --dry-run --Werror $(C_FILES) $(wildcard lib/*/*.h lib/*/*/*.h tests/*/*.h) $(MPI_FILES) $(NVML_FILE)
	@$(CC) -fsyntax-only $(SOURCE_FLAGS) $(WARNINGS) -Werror $(C_FILES)
	@printf '%s\n' $(C_FILES) | xargs -P "$$(nproc)" -I FILE clang-tidy-$(CLANG) --quiet FILE -- $(SOURCE_FLAGS) $(WARNINGS)
	clang-tidy-$(CLANG) --quiet $(MPI_FILES) -- $(SOURCE_FLAGS) $(WARNINGS) $$(mpicc.openmpi --showme:compile | sed 's/-I/-isystem /g')
	$(if $(NVML_INCLUDE),clang-tidy-$(CLANG) --quiet $(NVML_FILE) -- $(SOURCE_FLAGS) $(WARNINGS) -isystem $(NVML_INCLUDE))
	tests/layers
	@printf '%s\n' lib/*/*.js lib/*/*/*.js tests/support/*.mjs | xargs -n 1 node --check
	shellcheck $(SHELL_FILES)
	awk -f tests/support/unchecked.awk tests/script/*.sh tests/support/*.sh tests/install/run
	mandoc -Tlint -Wwarning man/*

.PHONY: demo test test-sanitized test-install bench fuzz lint
