"""Lets the app save its work when a signal tells it to end."""

import signal
import socket
import sys
from collections.abc import Callable

from PySide6.QtCore import QObject, QSocketNotifier


def before_ending(owner: QObject, save_work: Callable[[], None]) -> None:
    """On a signal to end, runs `save_work` from the event loop, then raises the signal again."""
    if sys.platform == "win32":
        return
    # Python handles no signal while Qt is idle, but it does write the signal's number here.
    receiver, sender = socket.socketpair()
    sender.setblocking(False)
    signal.set_wakeup_fd(sender.detach())
    wanted = signal.SIGTERM, signal.SIGHUP, signal.SIGINT
    caught = [number for number in wanted if signal.getsignal(number) != signal.SIG_IGN]
    for number in caught:
        signal.signal(number, lambda _number, _frame: None)
    notifier = QSocketNotifier(receiver.fileno(), QSocketNotifier.Type.Read, owner)

    def end() -> None:
        if (number := receiver.recv(1)[0]) in caught:
            try:
                save_work()
            finally:
                signal.signal(number, signal.SIG_DFL)
                signal.raise_signal(number)

    notifier.activated.connect(end)
