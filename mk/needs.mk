# What the build needs, and a plain message where that is missing.

# A header or a file, and the package that has it.
NEEDS = stdio.h:libc6-dev zlib.h:zlib1g-dev pcre2.h:libpcre2-dev yajl/yajl_parse.h:libyajl-dev
PLOT_NEEDS = plot.h:libplot-dev png.h:libpng-dev ft2build.h:libfreetype-dev $(FONT):fonts-dejavu-core \
	$(DYGRAPHS):libjs-dygraphs
PACKAGES = gcc g++ sysstat tzdata locales procps pkgconf jq time \
	$(foreach need,$(NEEDS) $(PLOT_NEEDS),$(lastword $(subst :, ,$(need))))

require = for need in $(1); do \
		{ [ -f $${need%:*} ] || $(CC) $(SOURCE_FLAGS) -DPCRE2_CODE_UNIT_WIDTH=8 -E -include $${need%:*} -x c /dev/null; } >/dev/null 2>&1 || \
		{ echo "$${need%:*} is missing: install $${need\#*:}, or run 'make setup'" >&2; exit 1; }; \
	done; mkdir -p $(@D); touch $@

# With "make -j setup demo", nothing is built before the packages are there.
$(BUILD)/has-needs: | $(filter setup,$(MAKECMDGOALS))
	@command -v $(firstword $(CC)) >/dev/null || { echo "$(CC) is missing: install gcc, or run 'make setup'" >&2; exit 1; }
	@printf '#if __GNUC__ < 16 && __clang_major__ < 22\n#error\n#endif\n' | $(CC) -E - >/dev/null 2>&1 || \
		{ echo "$(CC) is too old: this needs GCC 16 or Clang 22; name one with CC=" >&2; exit 1; }
	@$(call require,$(NEEDS))

$(BUILD)/has-plot-needs: | $(BUILD)/has-needs
	@$(call require,$(PLOT_NEEDS))

$(PLOT_OBJECTS) $(BUILD)/cmd/tplot.o $(BUILD)/cmd/runplot.o $(call pic_objects,plot api): | $(BUILD)/has-plot-needs

setup:
	@tests/install-packages $(PACKAGES)

.PHONY: setup
