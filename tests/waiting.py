"""Waiting for other threads and processes. A test's time limit ends a wait that is in vain."""

import contextlib
import time

import psutil


def eventually(condition):
    while not (outcome := condition()):
        time.sleep(0.01)
    return outcome


def workers_of(pid):
    workers = []
    for child in psutil.Process(pid).children():
        with contextlib.suppress(psutil.NoSuchProcess):
            workers += [child] * ("lodemap.index.analysis.worker" in child.cmdline())
    return workers


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
