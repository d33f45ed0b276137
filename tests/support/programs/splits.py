"""splits.py JOB: jobs whose time goes where their names say."""
import multiprocessing
import os
import socket
import subprocess
import sys
import threading
import time


def compute(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end:
        sum(range(20000))


def later(action):
    threading.Timer(2, action).start()


def each_state():
    """Two seconds in each, beside threads that only idle."""
    for _ in range(20):
        threading.Thread(target=time.sleep, args=(99,), daemon=True).start()
    reader, writer = os.pipe()
    server = socket.create_server(("127.0.0.1", 0))
    client, (peer, _) = socket.create_connection(server.getsockname()), server.accept()
    event = threading.Event()

    def read_zeros():
        with open("/dev/zero", "rb", buffering=0) as zeros:
            end, room = time.time() + 2, bytearray(1 << 24)
            while time.time() < end:
                zeros.readinto(room)

    for name, job in {
        "computing": lambda: compute(2),
        "sleeping": lambda: time.sleep(2),
        "pipe_wait": lambda: (later(lambda: os.write(writer, b"x")), os.read(reader, 1)),
        "kernel": read_zeros,
        "network_wait": lambda: (later(lambda: peer.send(b"x")), client.recv(1)),
        "lock_wait": lambda: (later(event.set), event.wait()),
        "child_wait": lambda: subprocess.run(["sleep", "2"], check=True),
    }.items():
        print("entering", name, name.upper(), flush=True)
        job()


def naps():
    """Computes and sleeps in turns that are shorter than a sample, and prints the share asleep."""
    start, asleep = time.time(), 0
    while time.time() < start + 8:
        compute(0.02)
        before = time.time()
        time.sleep(0.03)
        asleep += time.time() - before
    print(100 * asleep / (time.time() - start))


def load(queue):
    for batch in range(100):
        time.sleep(0.12)
        compute(0.003)
        queue.put(batch)


def starved():
    """Waits for a slow loader, and prints for what share of its time."""
    queue, start, waited = multiprocessing.Queue(), time.time(), 0
    multiprocessing.get_context("fork").Process(target=load, args=(queue,)).start()
    for _ in range(100):
        before = time.time()
        queue.get()
        waited += time.time() - before
        compute(0.04)
    print(100 * waited / (time.time() - start))


def pool():
    """A main process that only hands out work."""
    with multiprocessing.get_context("fork").Pool(2) as workers:
        workers.map(compute, [0.5] * 28)


def deadlock():
    subprocess.Popen(["seq", "1000000"], stdout=subprocess.PIPE).wait()


def grind():
    end = time.process_time() + 3.5
    while time.process_time() < end:
        for i in range(100000):
            i *= i


def polish():
    end = time.process_time() + 3.5
    while time.process_time() < end:
        for i in range(100000):
            i += i


def two_functions():
    for job in grind, polish:
        print("entering", job.__name__, flush=True)
        job()


globals()[sys.argv[1]]()
