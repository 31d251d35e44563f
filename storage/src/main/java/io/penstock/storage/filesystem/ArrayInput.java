package io.penstock.storage.filesystem;

import java.io.IOException;
import java.io.InputStream;

/** A stream that is only good at reading arrays. */
public abstract class ArrayInput extends InputStream {
  @Override
  public abstract int read(byte[] into, int at, int count) throws IOException;

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return readNBytes(one, 0, 1) == 0 ? -1 : one[0] & 0xFF;
  }
}
