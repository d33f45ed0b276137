"""needs.py JOB: jobs whose memory, CPU time and phases are known without the recorder."""
import os
import signal
import sys
import threading
import time

MIB = 1 << 20


def fill(mib):
    return bytearray(b"x") * (mib * MIB)


def burn(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end:
        pass


def fork(work):
    pid = os.fork()
    if not pid:
        work()
        os._exit(0)
    return pid


def wait_for(pids):
    if any(os.waitpid(pid, 0)[1] for pid in pids):
        sys.exit(1)


def note_pss(pids):
    """Writes the MiB of PSS, without mapped files."""
    kib = 0
    for pid in pids:
        with open(f"/proc/{pid}/smaps_rollup") as rollup:
            kib += sum(int(line.split()[1]) for line in rollup if line.startswith(("Pss_Anon:", "Pss_Shmem:")))
    with open("pss", "w") as file:
        print(kib / 1024, file=file)


def workers():
    """Four workers share 300 MiB and have 20 of their own, and then four others do."""
    shared = fill(300)
    for _ in range(2):
        ready, done = os.pipe(), os.pipe()

        def work():
            own = fill(20)
            os.write(ready[1], b".")
            os.read(done[0], 1)

        pids = [fork(work) for _ in range(4)]
        for _ in pids:
            os.read(ready[0], 1)
        time.sleep(2.6)
        note_pss(pids + [os.getpid()])
        os.write(done[1], b"....")
        wait_for(pids)


def unsharing():
    """Two workers write to more and more of what they share, so their RSS stays as it is."""
    shared = fill(200)

    def work():
        start = time.time()
        for mib in range(200):
            shared[mib * MIB:(mib + 1) * MIB:4096] = bytes(256)
            time.sleep(max(start + mib * 0.06 - time.time(), 0))
        time.sleep(1.2)

    pids = [fork(work) for _ in range(2)]
    time.sleep(12.5)
    note_pss(pids + [os.getpid()])
    wait_for(pids)


def copying():
    """Four workers copy all that they share within a second, and end soon after."""
    shared = fill(250)
    time.sleep(5.2)

    def work():
        time.sleep(0.3)
        shared[::4096] = bytes(250 * 256)
        open(f"copied{os.getpid()}", "w").close()
        while sum(name.startswith("copied") for name in os.listdir()) < 4:
            time.sleep(0.02)
        time.sleep(0.3)

    wait_for([fork(work) for _ in range(4)])


def spike():
    """A worker that lives on has 400 MiB for a moment."""
    def work():
        time.sleep(5.3)
        fill(400)
        time.sleep(1.5)

    wait_for([fork(work)])


def spikes():
    """Four workers that live on have 100 MiB each, all for the same moment."""
    ready, done = os.pipe(), os.pipe()

    def work():
        time.sleep(5.2)
        held = fill(100)
        os.write(ready[1], b".")
        os.read(done[0], 1)
        del held
        time.sleep(1.5)

    pids = [fork(work) for _ in range(4)]
    for _ in pids:
        os.read(ready[0], 1)
    os.write(done[1], b"....")
    wait_for(pids)


def staggered():
    """One worker has 100 MiB for two seconds. Another has 100 for the last moment of those."""
    done = os.pipe()

    def hold():
        time.sleep(5.2)
        held = fill(100)
        os.read(done[0], 1)
        del held
        time.sleep(1.5)

    def spike():
        time.sleep(7.2)
        held = fill(100)
        os.write(done[1], b".")
        del held
        time.sleep(1.5)

    wait_for([fork(hold), fork(spike)])


def files():
    """Writes 300 MiB to a file in a folder, and then allocates 200 for another."""
    with open(sys.argv[2] + "/written", "wb") as file:
        for part in range(30):
            file.write(bytes(10 * MIB))
            time.sleep(0.1)
            if part == 20:
                open("half", "w").close()
    with open(sys.argv[2] + "/allocated", "wb") as file:
        os.posix_fallocate(file.fileno(), 0, 200 * MIB)
        time.sleep(1.5)


def children():
    """Brief children, orphans, and with a second argument children that nobody waits for."""
    def work():
        burn(0.1)
        with open("cpu", "a") as file:
            print(time.process_time(), file=file)

    if sys.argv[2:]:
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        time.sleep(0.5)
        threading.Thread(target=burn, args=(0.3,)).start()
    ends = os.pipe()
    for number in range(20):
        pid = fork(work if number % 2 else lambda: fork(work))
        if not sys.argv[2:]:
            wait_for([pid])
        time.sleep(0.1)
    os.close(ends[1])
    os.read(ends[0], 1)
    time.sleep(0.3)
    with open("cpu", "a") as file:
        print(time.process_time(), file=file)
    os._exit(0)


def phases():
    """Writes each phase's seconds and cores, by its own clocks. None ends on a whole second."""
    def big():
        held = fill(200)
        time.sleep(1.3)

    with open("phases", "w") as file:
        for name, work in (("rest", lambda: time.sleep(5.4)), ("busy", lambda: burn(1.3)),
                           ("idle", lambda: time.sleep(1.7)), ("big", big), ("small", lambda: time.sleep(1.4))):
            print("==", name)
            start, cpu = time.time(), time.process_time()
            work()
            seconds = time.time() - start
            print(name, seconds, (time.process_time() - cpu) / seconds, file=file)
    print("done")


globals()[sys.argv[1]]()
