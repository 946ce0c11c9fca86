"""The process that does one attempt of one job: `python -m planning.jobs.child JOB ATTEMPT`."""

import os
import signal
import sys
import threading

import django


def die_with_supervisor() -> None:
    # The supervisor holds the other end of stdin and never writes: the read returns when it dies.
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=die_with_supervisor, daemon=True).start()
    django.setup()
    from planning.jobs.models import Job, State
    from planning.jobs.work import perform

    if job := Job.objects.filter(pk=sys.argv[1], attempt=sys.argv[2], state=State.RUNNING).first():
        perform(job)


if __name__ == "__main__":
    main()
