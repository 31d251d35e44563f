package io.penstock.spi.bytes;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** A growing byte array that can be cut back and patched. Numbers go in big-endian. */
public final class ByteSink {
  private static final VarHandle SHORT =
      MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.BIG_ENDIAN);
  private static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  private byte[] bytes;
  private int size;

  public ByteSink(int capacity) {
    bytes = new byte[capacity];
  }

  /** The backing array, of which the first {@link #size} bytes count. */
  public byte[] array() {
    return bytes;
  }

  public int size() {
    return size;
  }

  public void truncate(int newSize) {
    size = newSize;
  }

  /** Returns a copy of the bytes, and empties the sink. */
  public byte[] drain() {
    byte[] copy = Arrays.copyOf(bytes, size);
    size = 0;
    return copy;
  }

  /** The bytes as UTF-8. */
  public String text() {
    return new String(bytes, 0, size, StandardCharsets.UTF_8);
  }

  public void putByte(int value) {
    int at = reserve(1);
    bytes[at] = (byte) value;
  }

  public void putShort(int value) {
    int at = reserve(Short.BYTES);
    SHORT.set(bytes, at, (short) value);
  }

  public void putInt(int value) {
    int at = reserve(Integer.BYTES);
    INT.set(bytes, at, value);
  }

  public void putLong(long value) {
    int at = reserve(Long.BYTES);
    LONG.set(bytes, at, value);
  }

  public void put(byte[] source, int from, int count) {
    int at = reserve(count);
    System.arraycopy(source, from, bytes, at, count);
  }

  public void put(byte[] source) {
    put(source, 0, source.length);
  }

  /** Overwrites an int written earlier, such as a length that was not known then. */
  public void patchInt(int at, int value) {
    INT.set(bytes, at, value);
  }

  /** Appends room for {@code count} bytes and returns where it starts. It may replace the array. */
  public int reserve(int count) {
    int at = size;
    if (count > bytes.length - at) {
      grow(count);
    }
    size = at + count;
    return at;
  }

  private void grow(int count) {
    bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(size, count), size + (size >> 1) + 64));
  }
}
