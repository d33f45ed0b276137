# Installing, and the source tarball. Nothing that is installed knows PREFIX, so that can be moved.

ROOT = "$(DESTDIR)$(PREFIX)"
DOCS = share/doc/telemetry
COMPLETIONS = share/bash-completion/completions

# The build folder is laid out as the prefix is.
BUILT = $(patsubst $(BUILD)/%,%,$(COMMANDS) $(INTERNAL) $(PRELOAD) $(PROCMON_FILES) $(TELEMETRY_FILES))
PAGES = $(notdir $(wildcard man/*.[1357]))
page_place = share/man/man$(subst .,,$(suffix $(1)))/$(1)

install: all
	@echo Installing in $(ROOT)
	@for file in $(filter-out lib/libtelemetry.so,$(BUILT)); do \
		case $$file in bin/* | libexec/telemetry/run*) mode=755 ;; *) mode=644 ;; esac; \
		install -D -m $$mode $(BUILD)/$$file $(ROOT)/$$file || exit; \
	done
	@ln -sf $(SONAME) $(ROOT)/lib/libtelemetry.so
	@$(foreach page,$(PAGES),install -D -m 644 man/$(page) $(ROOT)/$(call page_place,$(page)) &&) :
	@install -D -m 644 -t $(ROOT)/$(DOCS) README.md LICENSE NOTICE
	@install -D -m 644 lib/shell/completion.bash $(ROOT)/libexec/telemetry/completion.bash
	@install -d $(ROOT)/$(COMPLETIONS)
	@for command in $(notdir $(COMMANDS)); do \
		ln -sf ../../../libexec/telemetry/completion.bash $(ROOT)/$(COMPLETIONS)/$$command || exit; \
	done

uninstall:
	@echo Removing from $(ROOT)
	@for file in $(BUILT) include/procmon.mod $(foreach page,$(PAGES),$(call page_place,$(page))) \
		$(addprefix $(COMPLETIONS)/,$(notdir $(COMMANDS))); do rm -f $(ROOT)/$$file || exit; done
	@rm -rf $(ROOT)/$(DOCS) $(ROOT)/libexec/telemetry

# The last commit, which gives the same bytes whoever packs it and whenever.
NAME = telemetry-$(VERSION)
dist:
	@mkdir -p $(BUILD)
	@git diff --quiet HEAD || echo 'What is not committed is left out.' >&2
	git -c tar.umask=022 -c core.autocrlf=false archive --prefix=$(NAME)/ -o $(BUILD)/$(NAME).tar HEAD
	GZIP= gzip -9nf $(BUILD)/$(NAME).tar

.PHONY: install uninstall dist
