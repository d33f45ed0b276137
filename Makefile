# make             builds every command into build/bin, and the libraries into build/lib
# make nodes       builds all that does not draw, for a node without libplot
# make static      builds commands that need no libraries into build/static
# make setup       installs the packages that this needs (Debian, Ubuntu)
# make demo install uninstall dist clean
# make test test-sanitized test-install bench fuzz lint
#
# This file builds the commands; those in mk/ have a job each.

VERSION = 0.1.0

PREFIX = /usr/local
BUILD = build
FONT = /usr/share/fonts/truetype/dejavu/DejaVuSans.ttf
DYGRAPHS = /usr/share/javascript/dygraphs/dygraph.min.js
FREETYPE_FLAGS = -isystem /usr/include/freetype2

CFLAGS = $(PIC_CFLAGS)
WARNINGS = -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes \
	-Wmissing-prototypes -Wformat=2 -Wundef -Wvla
SOURCE_FLAGS = -std=gnu23 -D_GNU_SOURCE -DVERSION='"$(VERSION)"' -DFONT='"$(FONT)"' \
	-DDYGRAPHS='"$(DYGRAPHS)"' -Ilib $(FREETYPE_FLAGS) $(CPPFLAGS)
COMPILE = $(CC) $(SOURCE_FLAGS) $(WARNINGS) $(CFLAGS)
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -Wl,--as-needed

LIBS = -lpcre2-8 -lyajl -lz -lm -pthread
PLOT_LIBS = -lplot -lfreetype -lpng

BIN = $(BUILD)/bin
LIBEXEC = $(BUILD)/libexec/telemetry
sources = $(wildcard $(1:%=lib/%/*.c) $(1:%=lib/%/*/*.c))
objects = $(patsubst %.c,$(BUILD)/%.o,$(call sources,$(1)))
CORE = $(BUILD)/core.a
PLOT_OBJECTS = $(call objects,plot)
INTERNAL = $(addprefix $(LIBEXEC)/,run2series runplot runreport runreport-text)
DRAWING = $(BIN)/tplot $(LIBEXEC)/runplot $(LIBEXEC)/runreport
PROGRAMS = $(filter-out $(INTERNAL:$(LIBEXEC)/%=$(BIN)/%),$(patsubst cmd/%.c,$(BIN)/%,$(wildcard cmd/*.c)))
SCRIPTS = $(patsubst cmd/%,$(BIN)/%,$(wildcard cmd/*.sh))
COMMANDS = $(PROGRAMS) $(SCRIPTS)

.DEFAULT_GOAL = all
include mk/libraries.mk mk/needs.mk mk/static.mk mk/install.mk mk/checks.mk

all: nodes $(DRAWING) $(TELEMETRY_FILES)
nodes: $(filter-out $(DRAWING),$(COMMANDS) $(INTERNAL)) $(PRELOAD) $(PROCMON_FILES)

$(BUILD)/%.o: %.c Makefile | $(BUILD)/has-needs
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c -o $@ $<

$(CORE): $(call objects,base series formats marks profiles traces runs analysis rules report process activity record)
	rm -f $@ && $(AR) rcs $@ $^

$(DRAWING): $(PLOT_OBJECTS)
$(DRAWING): LIBS := $(PLOT_LIBS) $(LIBS)

# The same program, for nodes: it is linked without the plotter.
$(BUILD)/cmd/runreport-text.o: $(BUILD)/cmd/runreport.o
	cp $< $@

$(BIN)/%: $(BUILD)/cmd/%.o $(CORE)
	@mkdir -p $(@D)
	$(LINK) -o $@ $(filter %.o,$^) $(CORE) $(LIBS)

$(LIBEXEC)/%: $(BUILD)/cmd/%.o $(CORE)
	@mkdir -p $(@D)
	$(LINK) -o $@ $(filter %.o,$^) $(CORE) $(LIBS)

$(BIN)/%.sh: cmd/%.sh Makefile
	@mkdir -p $(@D)
	sed "s/@VERSION@/$(VERSION)/; s/@SEPARATOR@/$$(printf '\037')/" $< >$@ && chmod +x $@

clean:
	rm -rf $(BUILD)

.PHONY: all nodes clean
.SECONDARY:
.DELETE_ON_ERROR:
-include $(wildcard $(C_FILES:%.c=$(BUILD)/%.d) $(PIC)/*/*.d $(PIC)/*/*/*.d)
