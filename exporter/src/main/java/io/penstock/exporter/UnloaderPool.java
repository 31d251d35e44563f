package io.penstock.exporter;

import io.penstock.spi.export.Unloader;
import java.util.Deque;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.jspecify.annotations.Nullable;

/** Lends connections to the reading threads. There are never more of them than threads. */
final class UnloaderPool {
  private final ExportJob job;
  private final @Nullable String snapshot;
  private final Deque<Unloader> idle = new ConcurrentLinkedDeque<>();
  private final Set<Unloader> lent = ConcurrentHashMap.newKeySet();
  private boolean closed;

  UnloaderPool(ExportJob job, @Nullable String snapshot) {
    this.job = job;
    this.snapshot = snapshot;
  }

  Unloader borrow() throws InterruptedException {
    Unloader unloader = idle.pollFirst();
    if (unloader == null) {
      unloader = job.connect();
      if (snapshot != null) {
        unloader.joinSnapshot(snapshot);
      }
    }
    synchronized (this) {
      if (closed) {
        unloader.close();
        throw new InterruptedException();
      }
      lent.add(unloader);
    }
    return unloader;
  }

  /** It does nothing to one that has been discarded. */
  synchronized void giveBack(Unloader unloader) {
    if (closed) {
      discard(unloader);
    } else if (lent.remove(unloader)) {
      idle.addFirst(unloader);
    }
  }

  /** It does nothing to one that has been given back. */
  void discard(Unloader unloader) {
    if (lent.remove(unloader)) {
      unloader.close();
    }
  }

  /** Those that are lent fail soon, and their threads discard them. */
  synchronized void close() {
    closed = true;
    for (Unloader unloader; (unloader = idle.pollFirst()) != null; ) {
      unloader.close();
    }
    lent.forEach(Unloader::abort);
  }
}
