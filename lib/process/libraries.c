#include "process/libraries.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/memory.h"

struct mapping {
    uint64_t start, end, offset;
    enum library library;
    char *path; /* of a LIBRARY_SYSTEM */
};

/* How the names of their files begin. A library that `serves` is MPI's only beside one that is. */
static const struct {
    const char *prefixes;
    enum library library;
    bool serves;
} known[] = {
    {"libmpi. libmpi_ libmpi- libmpich libmpifort libmpicxx libmpiwrapper", LIBRARY_MPI, false},
    {"libopen-pal libopen-rte mca_ libmca_ libpmi libevent libucp libuct libucs libucc libfabric "
     "libpsm libibverbs libmlx libefa libcxi libhcoll libxpmem libshm-fi libtcp-fi libverbs "
     "librxm-fi",
     LIBRARY_MPI, true},
    {"libgomp libomp libiomp libnvomp", LIBRARY_OPENMP, false},
    {"libcuda. libhsa-runtime libze_intel_gpu", LIBRARY_GPU, false},
    {"libc. libc- libpthread librt. librt- ld-musl [vdso]", LIBRARY_SYSTEM, false},
};

static uint64_t hexadecimal(struct text word)
{
    return word.length ? strtoull(word.at, NULL, 16) : 0;
}

static void name_mapping(struct libraries *libraries, struct mapping *mapping, struct text path)
{
    const char *slash = memrchr(path.at, '/', path.length);
    struct text name = slash ? text_between(slash + 1, text_end(path)) : path;

    for (size_t i = 0; i < COUNT(known); i++) {
        for (struct text rest = text_of(known[i].prefixes), prefix;
             (prefix = text_word(&rest)).length;) {
            if (name.length < prefix.length || memcmp(name.at, prefix.at, prefix.length) != 0)
                continue;
            mapping->library = known[i].library;
            mapping->path = slash && mapping->library == LIBRARY_SYSTEM ? text_copy(path) : NULL;
            libraries->present |= known[i].serves ? 0 : 1U << mapping->library;
            return;
        }
    }
}

/* A line is "start-end permissions offset device inode path". */
static bool take_mapping(struct text line, void *context)
{
    struct libraries *libraries = context;
    struct text end = text_word(&line), permissions = text_word(&line), start;

    if (permissions.length < 3 || permissions.at[2] != 'x' || !text_split(&end, '-', &start))
        return true;
    struct mapping *mapping = APPEND(libraries->mappings, libraries->count);

    *mapping = (struct mapping){hexadecimal(start), hexadecimal(end),
                                .offset = hexadecimal(text_word(&line))};
    text_word(&line);
    text_word(&line);
    name_mapping(libraries, mapping, text_trim(line));
    return true;
}

bool libraries_update(struct libraries *libraries, const struct process *process)
{
    if (!(process->memory.code > 0) || process->memory.code == libraries->code)
        return false;
    libraries_close(libraries);
    libraries->code = process->memory.code;
    proc_each((struct proc_file){"maps", .pid = process->pid}, '\n', take_mapping, libraries);
    return true;
}

static int compare_address(const void *key, const void *item)
{
    uint64_t address = *(const uint64_t *)key;
    const struct mapping *mapping = item;

    return (address >= mapping->end) - (address < mapping->start);
}

static const struct mapping *mapping_at(const struct libraries *libraries, uint64_t address)
{
    return libraries->count ? bsearch(&address, libraries->mappings, libraries->count,
                                      sizeof(struct mapping), compare_address)
                            : NULL;
}

enum library libraries_find(const struct libraries *libraries, uint64_t address)
{
    const struct mapping *mapping = mapping_at(libraries, address);

    if (!mapping)
        return LIBRARY_NONE;
    return mapping->library == LIBRARY_MPI && !libraries_have(libraries, LIBRARY_MPI)
               ? LIBRARY_OWN
               : mapping->library;
}

/* The instruction is read from the file, as Yama lets only an ancestor read a process's memory. */
bool libraries_follows_call(const struct libraries *libraries, pid_t pid, uint64_t address)
{
#ifdef __aarch64__
    static const unsigned char call[] = {0x01, 0x00, 0x00, 0xd4}; /* svc #0 */
#else
    static const unsigned char call[] = {0x0f, 0x05}; /* syscall */
#endif
    const struct mapping *mapping = mapping_at(libraries, address);
    unsigned char found[sizeof call];

    if (!mapping || !mapping->path)
        return false;
    AUTO_FREE char *path = memory_format("/proc/%d/root%s", pid, mapping->path);
    off_t offset = (off_t)(address - mapping->start + mapping->offset - sizeof call);
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);

    if (file < 0)
        return false;
    bool follows = pread(file, found, sizeof found, offset) == sizeof found &&
                   memcmp(found, call, sizeof call) == 0;

    close(file);
    return follows;
}

void libraries_close(struct libraries *libraries)
{
    FOR_EACH (mapping, libraries->mappings, libraries->count)
        free(mapping->path);
    free(libraries->mappings);
    *libraries = (struct libraries){0};
}
