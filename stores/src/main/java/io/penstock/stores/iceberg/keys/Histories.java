package io.penstock.stores.iceberg.keys;

import java.util.Arrays;
import org.apache.commons.codec.digest.MurmurHash3;

/**
 * A batch's changes, grouped by key. Keys and changes are known by their numbers, which count from
 * 0 in the order in which they first came. It holds millions, so it has no object for either.
 */
final class Histories {
  static final int NONE = -1;

  private final KeyList keys = new KeyList();

  /** A hash table. A slot is 0, or a key's hash and then one more than its number. */
  private long[] slots = new long[64];

  private int[] lastOfKey = new int[16];
  private int[] keyOfChange = new int[16];
  private int[] previousOfChange = new int[16];
  private int changes;

  /** Adds the next change, whose key has its length at this place. */
  void add(byte[] source, int at) {
    int hash = hashOf(source, at);
    int slot = slotOf(hash, source, at);
    int key = keyIn(slots[slot]);
    if (key == NONE) {
      key = keys.size();
      keys.add(source, at);
      slots[slot] = ((long) hash << Integer.SIZE) | (key + 1);
      lastOfKey = withRoom(lastOfKey, key);
      lastOfKey[key] = NONE;
      if (keys.size() > slots.length / 4 * 3) {
        grow();
      }
    }
    keyOfChange = withRoom(keyOfChange, changes);
    previousOfChange = withRoom(previousOfChange, changes);
    keyOfChange[changes] = key;
    previousOfChange[changes] = lastOfKey[key];
    lastOfKey[key] = changes++;
  }

  /** Forgets the later changes. Their keys stay, perhaps with no change. */
  void truncate(int keptChanges) {
    for (; changes > keptChanges; changes--) {
      lastOfKey[keyOfChange[changes - 1]] = previousOfChange[changes - 1];
    }
  }

  KeyList keys() {
    return keys;
  }

  /** The number of the key whose length is at this place, or {@link #NONE}. */
  int find(byte[] source, int at) {
    return keyIn(slots[slotOf(hashOf(source, at), source, at)]);
  }

  int keyOf(int change) {
    return keyOfChange[change];
  }

  /** This and the next give {@link #NONE} if there is no such change. */
  int lastOf(int key) {
    return lastOfKey[key];
  }

  int previousOf(int change) {
    return previousOfChange[change];
  }

  long heldBytes() {
    return keys.heldBytes()
        + (long) Long.BYTES * slots.length
        + (long) Integer.BYTES * (lastOfKey.length + 2L * keyOfChange.length);
  }

  private int slotOf(int hash, byte[] source, int at) {
    int mask = slots.length - 1;
    int slot = hash & mask;
    while (slots[slot] != 0
        && (hashIn(slots[slot]) != hash
            || keys.compare(keyIn(slots[slot]), source, at + 1, at + 1 + source[at]) != 0)) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  private void grow() {
    long[] old = slots;
    slots = new long[2 * old.length];
    int mask = slots.length - 1;
    for (long taken : old) {
      if (taken != 0) {
        int slot = hashIn(taken) & mask;
        while (slots[slot] != 0) {
          slot = (slot + 1) & mask;
        }
        slots[slot] = taken;
      }
    }
  }

  private static int hashOf(byte[] source, int at) {
    return MurmurHash3.hash32x86(source, at + 1, source[at], 0);
  }

  private static int hashIn(long slot) {
    return (int) (slot >>> Integer.SIZE);
  }

  private static int keyIn(long slot) {
    return (int) slot - 1;
  }

  private static int[] withRoom(int[] array, int index) {
    return index < array.length ? array : Arrays.copyOf(array, index + index / 2);
  }
}
