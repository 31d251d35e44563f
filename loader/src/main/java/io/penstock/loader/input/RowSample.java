package io.penstock.loader.input;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.zip.CRC32;

/**
 * The hashes of a few of a file's records: those with the lowest checksums, which is a random
 * choice that does not depend on their order. How many of them another file has tells how much of
 * this one it repeats. Its text is stored in positions.
 */
final class RowSample {
  private static final int SIZE = 128;

  /** Spreads the checksums of records that differ little. */
  private static final int SCRAMBLER = 0x9E3779B1;

  /** In ascending order. */
  private final int[] ranks = new int[SIZE];

  /** A checksum alone would match by chance in a large file. */
  private final int[] hashes = new int[SIZE];

  private int size;

  static RowSample parse(String text) {
    RowSample sample = new RowSample();
    ByteBuffer bytes = ByteBuffer.wrap(Base64.getUrlDecoder().decode(text));
    for (; bytes.remaining() >= Long.BYTES && sample.size < SIZE; sample.size++) {
      sample.ranks[sample.size] = bytes.getInt();
      sample.hashes[sample.size] = bytes.getInt();
    }
    return sample;
  }

  int size() {
    return size;
  }

  void add(byte[] record, int from, int to, int checksum) {
    int rank = checksum * SCRAMBLER;
    if (size == SIZE && rank >= ranks[SIZE - 1]) {
      return;
    }
    int at = -Arrays.binarySearch(ranks, 0, size, rank) - 1;
    if (at >= 0) {
      size = Math.min(SIZE, size + 1);
      System.arraycopy(ranks, at, ranks, at + 1, size - at - 1);
      System.arraycopy(hashes, at, hashes, at + 1, size - at - 1);
      ranks[at] = rank;
      hashes[at] = hash(record, from, to);
    }
  }

  /** The record's place in the sample, or -1. */
  int indexOf(byte[] record, int from, int to, int checksum) {
    int at = Arrays.binarySearch(ranks, 0, size, checksum * SCRAMBLER);
    return at >= 0 && hashes[at] == hash(record, from, to) ? at : -1;
  }

  @Override
  public String toString() {
    ByteBuffer bytes = ByteBuffer.allocate(size * Long.BYTES);
    for (int i = 0; i < size; i++) {
      bytes.putInt(ranks[i]).putInt(hashes[i]);
    }
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes.array());
  }

  private static int hash(byte[] record, int from, int to) {
    CRC32 hash = new CRC32();
    hash.update(record, from, to - from);
    return (int) hash.getValue();
  }
}
