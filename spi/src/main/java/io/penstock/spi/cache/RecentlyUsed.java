package io.penstock.spi.cache;

import java.util.LinkedHashMap;
import java.util.Map;

/** A cache that forgets the least recently used, so that no input can make it grow for ever. */
public final class RecentlyUsed<K, V> extends LinkedHashMap<K, V> {
  private static final int SCHEMAS = 256;
  private static final boolean BY_ACCESS = true;

  private final int capacity;

  /** For what is worked out once for a schema. */
  public RecentlyUsed() {
    this(SCHEMAS);
  }

  public RecentlyUsed(int capacity) {
    super(16, 0.75f, BY_ACCESS);
    this.capacity = capacity;
  }

  @Override
  protected boolean removeEldestEntry(Map.Entry<K, V> eldest) {
    return size() > capacity;
  }
}
