# What goes into other people's programs: libtelemetry, libprocmon, and what trun preloads.

# By default the commands are made of the same objects. Other CFLAGS, which may have sanitizers,
# stay out of these.
PIC_CFLAGS = -O2
PIC = $(BUILD)/$(if $(filter file,$(origin CFLAGS)),lib,pic)
FC = gfortran
pic_objects = $(patsubst lib/%.c,$(PIC)/%.o,$(call sources,$(1)))

$(PIC)/%.o: lib/%.c Makefile mk/libraries.mk | $(BUILD)/has-needs
	@mkdir -p $(@D)
	$(CC) $(SOURCE_FLAGS) $(WARNINGS) $(PIC_CFLAGS) -fPIC -fvisibility=hidden -ffunction-sections \
		-fdata-sections -MMD -MP -c -o $@ $<

# A library is one object. It has only the functions that its public ones call, none of which prints
# or exits, and its inner names cannot clash with a program's.
$(PIC)/libtelemetry.o $(PIC)/libprocmon.o:
	$(CC) -r -nostdlib -Wl,--gc-sections,--gc-keep-exported $(WRAPPED:%=-Wl,--wrap=%) -o $@ $^
	objcopy --localize-hidden --strip-unneeded $@

$(BUILD)/lib/%.a: $(PIC)/%.o
	@mkdir -p $(@D)
	rm -f $@ && $(AR) rcs $@ $<

vpath %.h lib/api lib/preload
vpath %.f90 lib/preload
$(BUILD)/include/%: %
	install -D -m 644 $< $@

# libtelemetry. In place of base/error.c it has api/call.c, and it allocates through api/allocation_tracker.c.

SONAME = libtelemetry.so.0
TELEMETRY_LIBS = $(PLOT_LIBS) $(filter-out -lpcre2-8,$(LIBS))
TELEMETRY_FILES = $(addprefix $(BUILD)/,include/telemetry.h lib/libtelemetry.a lib/$(SONAME) \
	lib/libtelemetry.so lib/pkgconfig/telemetry.pc)

COMMAND_ONLY = error.o display.o follow.o follow_run.o gallery.o illustrator.o operands.o size.o trace_events.o
$(PIC)/libtelemetry.o: WRAPPED = calloc aligned_alloc reallocarray free
$(PIC)/libtelemetry.o: $(filter-out $(addprefix %/,$(COMMAND_ONLY)),$(call pic_objects,base series formats plot api)) \
	$(addprefix $(PIC)/analysis/,humanize.o log_spans.o)

$(BUILD)/lib/$(SONAME): $(PIC)/libtelemetry.o lib/api/telemetry.map
	@mkdir -p $(@D)
	$(CC) -shared $(LDFLAGS) -Wl,-soname,$(@F),-z,defs,--version-script=lib/api/telemetry.map \
		-o $@ $< $(TELEMETRY_LIBS)

$(BUILD)/lib/libtelemetry.so: $(BUILD)/lib/$(SONAME)
	ln -sf $(<F) $@

$(BUILD)/lib/pkgconfig/telemetry.pc: lib/api/telemetry.pc.in Makefile
	@mkdir -p $(@D)
	sed 's|@VERSION@|$(VERSION)|; s|@LIBS@|$(TELEMETRY_LIBS)|' $< >$@

# libprocmon. Only the shared one stands in for functions of the C library.

PROCMON_FILES = $(addprefix $(BUILD)/,include/procmon.h include/procmon.f90 lib/libprocmon.a \
	lib/libprocmon.so $(if $(shell command -v $(FC)),include/procmon.mod))
PROCMON_OBJECTS = $(patsubst %,$(PIC)/%.o,$(addprefix base/,clock number output text) \
	$(addprefix process/,cgroup machine proc process row) \
	$(addprefix preload/,blocks output_files interface monitor resident settings))

$(PIC)/libprocmon.o: $(PROCMON_OBJECTS)

$(BUILD)/lib/libprocmon.so: $(PROCMON_OBJECTS) $(patsubst %,$(PIC)/preload/%.o,credentials exec_and_exit namespaces)
	@mkdir -p $(@D)
	$(CC) -shared $(LDFLAGS) -Wl,-soname,$(@F),--gc-sections,-z,nodelete,-z,now,-z,defs -o $@ $^ -pthread -ldl

$(BUILD)/include/procmon.mod: $(BUILD)/include/procmon.f90
	cd $(@D) && $(FC) -fsyntax-only $(<F) && touch $(@F)

# What trun --flush gives to the job. On x86-64 the loader chooses a folder by $PLATFORM, and 32-bit
# programs get an empty library: see record/output/flush.c.

FLUSH = $(LIBEXEC)/flush
ifneq ($(filter x86_64%,$(shell $(CC) -dumpmachine 2>/dev/null || uname -m)),)
PLATFORMS_64 = $(patsubst %,$(FLUSH)/%/line_buffer.so,x86_64 haswell xeon_phi)
PLATFORMS_32 = $(patsubst %,$(FLUSH)/%/line_buffer.so,i586 i686)
endif
PRELOAD = $(FLUSH)/line_buffer.so $(PLATFORMS_64) $(PLATFORMS_32) $(FLUSH)/python/sitecustomize.py

$(FLUSH)/line_buffer.so: lib/preload/line_buffer.c | $(BUILD)/has-needs
	@mkdir -p $(@D)
	$(CC) $(SOURCE_FLAGS) $(WARNINGS) $(PIC_CFLAGS) -fno-stack-protector -nostdlib -shared -fPIC $(LDFLAGS) -o $@ $<

$(PLATFORMS_64): $(FLUSH)/line_buffer.so
	install -D -m 644 $< $@

$(PLATFORMS_32): | $(BUILD)/has-needs
	@mkdir -p $(@D)
	$(CC) -m32 -shared -nostdlib -o $@ -x c /dev/null

$(FLUSH)/python/sitecustomize.py: lib/preload/sitecustomize.py
	install -D -m 644 $< $@
