VERSION = 0.1.0

PREFIX = /usr/local
BUILD = build
FONT = /usr/share/fonts/truetype/dejavu/DejaVuSans.ttf

CFLAGS = -O2 -g -flto=auto
WARNINGS = -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes \
	-Wmissing-prototypes -Wformat=2 -Wundef -Wvla
PROJECT_FLAGS = -std=gnu11 -D_GNU_SOURCE -DVERSION='"$(VERSION)"' -DFONT='"$(FONT)"' -Ilib \
	-isystem /usr/include/freetype2
COMPILE = $(CC) $(PROJECT_FLAGS) $(WARNINGS) $(CPPFLAGS) $(CFLAGS)
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -Wl,--as-needed

LIBS = -lyajl -lz -lm
PLOT_LIBS = -lplot -lfreetype -lpng -pthread

FILTERS = mpstat2parsed gpumemfilter meminfo2used smi2series
BIN = $(BUILD)/bin
CORE_OBJECTS = $(patsubst %.c,$(BUILD)/%.o,$(wildcard lib/base/*.c lib/series/*.c lib/formats/*.c lib/collect/*.c))

all: $(FILTERS:%=$(BIN)/%)

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c -o $@ $<

$(BUILD)/libtelemetry.a: $(CORE_OBJECTS)
	rm -f $@ && $(AR) rcs $@ $^

$(BIN)/%: $(BUILD)/cmd/%.o $(BUILD)/libtelemetry.a
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(LIBS) -lpcre2-8

.SECONDARY:
-include $(wildcard $(BUILD)/*/*.d $(BUILD)/*/*/*.d)
$(BIN)/tplot: $(BUILD)/cmd/tplot.o $(patsubst %.c,$(BUILD)/%.o,$(wildcard lib/plot/*.c)) $(BUILD)/libtelemetry.a
	$(LINK) -o $@ $^ $(PLOT_LIBS) $(LIBS)
all: $(BIN)/tplot
