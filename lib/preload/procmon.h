/* Named blocks, and the memory that is left. A program that is linked with this library records
 * what it uses, whether it calls these functions or not: see procmon(3).
 *
 * Any thread may call them. They leave errno alone. */
#ifndef PROCMON_H
#define PROCMON_H

#ifdef __cplusplus
extern "C" {
#endif

/* Starts a block in this thread. The first 255 bytes of the name are copied. */
void procmon_start(const char *name);

/* Ends this thread's latest open block of that name, if there is one. */
void procmon_stop(const char *name);

/* The MiB that the process can still get, by the machine, its cgroups and its own limits. NaN if
 * that is not known. */
double procmon_available_mib(void);

#ifdef __cplusplus
}

/* A block that lasts as long as this object. So must the name. */
class procmon_block
{
  public:
    explicit procmon_block(const char *name) : name_(name)
    {
        procmon_start(name_);
    }
    ~procmon_block()
    {
        procmon_stop(name_);
    }

  private:
    procmon_block(const procmon_block &);
    procmon_block &operator=(const procmon_block &);
    const char *name_;
};
#endif

#endif
