# A folder whose commands each run alone, on a machine with no libraries.

STATIC = $(BUILD)/static
STATIC_LINK = $(LINK) -static -s
STATIC_LIBS = $(LIBS:-lyajl=-lyajl_s)
# libplot's two drivers for X would bring in all of X, and tplot never asks for them.
STATIC_PLOT_LIBS = -Wl,--defsym=_pl_x_default_plotter=0,--defsym=_pl_y_default_plotter=0 \
	$(PLOT_LIBS) $(shell pkg-config --static --libs freetype2)
# The Debian packages whose code is then in the commands. Their licences go with them.
LINKED_PACKAGES = libc6 libpcre2-8-0 libyajl2 zlib1g libplot2c2 libfreetype6 libbrotli1 libpng-dev libjs-dygraphs

# The programs behind the scripts go into bin/ too, so that a copy of that folder works.
static: $(patsubst $(BUILD)/%,$(STATIC)/%,$(COMMANDS) $(INTERNAL:$(LIBEXEC)/%=$(BIN)/%) $(PRELOAD)) $(STATIC)/licences

STATIC_DRAWING = $(addprefix $(STATIC)/bin/,$(notdir $(DRAWING)))
$(STATIC_DRAWING): $(PLOT_OBJECTS)
$(STATIC_DRAWING): STATIC_LIBS := $(STATIC_PLOT_LIBS) $(STATIC_LIBS)

# gpupoll knows that it is static, and never calls dlopen, of which the linker would warn.
$(STATIC)/bin/gpupoll: STATIC_LIBS += -Wl,--wrap=dlopen,--defsym=__wrap_dlopen=0

$(STATIC)/bin/%: $(BUILD)/cmd/%.o $(CORE)
	@mkdir -p $(@D)
	$(STATIC_LINK) -o $@ $(filter %.o,$^) $(CORE) $(STATIC_LIBS)

$(STATIC)/bin/%.sh: $(BIN)/%.sh
	install -D $< $@

$(STATIC)/libexec/%: $(BUILD)/libexec/%
	install -D -m 644 $< $@

$(STATIC)/licences: LICENSE NOTICE mk/static.mk
	install -D -m 644 -t $@ LICENSE NOTICE
	@for package in $(LINKED_PACKAGES); do \
		cp /usr/share/doc/$$package/copyright $@/$$package 2>/dev/null || \
			echo "Before you pass these commands on, add the licence of $$package to $@." >&2; \
	done
	@cp /usr/share/common-licenses/GPL-2 /usr/share/common-licenses/LGPL-2.1 $@ 2>/dev/null; touch $@

.PHONY: static
